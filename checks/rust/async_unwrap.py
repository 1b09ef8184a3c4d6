import re
from collections.abc import Iterator
from itertools import islice

from vglint.api import RUST, Diagnostic, Node, Source, SourceFile, file_rule
from vglint.languages.rust.tokens import before

from ._unwraps import CLIPPY_MARKERS, unwraps

_SCOPES = ("function_item", "async_block", "closure_expression", "token_tree")
_NEW_THREAD = re.compile(rb"(?:spawn\w*|block_in_place|unblock)\s*\(\s*\Z")
_LONGEST_SIGNATURE = 100
_MOST_SCOPES = 40


def _unless_covered(diagnostic: Diagnostic, file: SourceFile) -> Diagnostic | None:
    return None if "unwrap-in-prod" in file.settings.enabled else diagnostic


@file_rule(
    "async-unwrap",
    group="rust",
    languages=(RUST,),
    aliases=("TASTE-ASYNC-UNWRAP",),
    markers=CLIPPY_MARKERS,
    refine=_unless_covered,
)
def async_unwrap(source: Source) -> Iterator[Diagnostic]:
    """`unwrap` or `expect` in async code.

    ## Why it matters
    A panic ends only its own task. Unless something awaits that task's handle, the program runs on
    without it.

    ## Bad
    ```rust
    pub async fn load(path: &str) -> String {
        tokio::fs::read_to_string(path).await.unwrap()
    }
    ```

    ## Good
    ```rust
    pub async fn load(path: &str) -> std::io::Result<String> {
        tokio::fs::read_to_string(path).await
    }
    ```

    ## Limits
    This is the async part of `unwrap-in-prod`, and is silent wherever that rule is enabled.
    A nested function, or a closure that is handed to another thread, is not async.
    """
    if source.has(b"async"):
        for unwrap in unwraps(source):
            if _is_async(source, unwrap.name):
                yield unwrap.diagnostic(source, "in an async task")


def _is_async(source: Source, node: Node) -> bool:
    scope = source.enclosing(node, *_SCOPES)
    for _ in range(_MOST_SCOPES):
        if scope is None:
            break
        start = scope.start_byte
        if scope.type == "function_item":
            modifiers = (one for one in scope.children if one.type == "function_modifiers")
            return any("async" in source.text(one) for one in modifiers)
        if scope.type == "token_tree":
            head = _head_of(source, scope)
            if "async" in head or "fn" in head:
                return "async" in head
        elif source.data.startswith(b"async", start):
            return True
        elif _NEW_THREAD.search(source.data, max(0, start - 100), start):
            return False
        scope = source.enclosing(scope, *_SCOPES)
    return False


def _head_of(source: Source, group: Node) -> list[str]:
    """In a macro, the tokens that lead up to a block."""
    outer = source.enclosing(group, "token_tree")
    if outer is None or not source.data.startswith(b"{", group.start_byte):
        return []
    head = []
    for token in islice(before(source, outer, group.start_byte), _LONGEST_SIGNATURE):
        if source.data.startswith((b";", b"{"), token.start_byte):
            break
        head.append(token.type)
    return head
