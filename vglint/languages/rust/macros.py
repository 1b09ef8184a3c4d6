"""What becomes of the code in a macro's arguments."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from operator import itemgetter

from tree_sitter import Node

from vglint.languages.rust.masking import code_only
from vglint.languages.rust.tokens import group_at
from vglint.model.memo import once
from vglint.syntax.blanking import Edit, Rewrites, blanked, edited, rewritten
from vglint.syntax.source import Source

_AS_CODE: Rewrites = {
    blanked: (
        rb"(?<![\w:])((?!if\b|while\b)[\w:]++!)\s*+[(\[{]",
        # The sigils of `tracing`'s fields.
        rb"[=(,]\s*+([%?])",
    ),
}
_ARM_WORDS: Rewrites = {blanked: (rb"\b(else|if(?=[^{;]*+;))\b(?<!\} else)", rb"\((mut) ")}
_QUOTING = re.compile(rb"(?:quote|quote_spanned|stringify)!\s*[(\[{]")


def is_quoted(source: Source, token: Node) -> bool:
    """Whether a macro turns a token into data, so that it does not run here."""
    templates = _templates(source)
    at = bisect_right(templates, token.start_byte, key=itemgetter(0))
    return at > 0 and token.start_byte < templates[at - 1][1]


@once
def _templates(source: Source) -> list[tuple[int, int]]:
    """The bytes of the outermost ones, in order."""
    found: list[tuple[int, int]] = []
    for match in _QUOTING.finditer(source.data):
        group = group_at(source, match.end() - 1)
        if group.type == "token_tree" and not (found and group.start_byte < found[-1][1]):
            found.append(group.byte_range)
    return found


def with_macros_as_code(source: Source, calls: Iterable[Node]) -> Source:
    """The file with these macro calls' arguments parsed as expressions, where they can be.

    Offsets are kept. `m!(a, b)` becomes a tuple, `m![a]` an array and `m! { .. }` a block.
    """
    edits: list[Edit] = []
    for call in calls:
        text = source.data[call.start_byte : call.end_byte]
        plain = edited(text, rewritten(code_only(text), _AS_CODE))
        for attempt in (plain, _arms_as_statements(call, plain)):
            if not source.variant(f"fn f() {{ {attempt.decode()}; }}").root.has_error:
                edits.append((call.start_byte, attempt))
                break
    return source.variant(edited(source.data, edits).decode()) if edits else source


def _arms_as_statements(call: Node, text: bytes) -> bytes:
    """For `select! { a = b => c, }`, and for `json!({ "a": b, })`."""
    group = call.children[-1]
    if group.child_count == 3:
        group = group.children[1]
    edits = [
        (token.start_byte - call.start_byte, b";".ljust(len(token.type)))
        for token in group.children
        if token.type in ("=>", ",", ":")
    ]
    arms = edited(text, edits)
    return edited(arms, rewritten(code_only(arms), _ARM_WORDS))
