"""Empty branches for `Err(_)`."""

import re
from collections.abc import Iterator

from vglint.api import Node, Source

from .handler import Handler, comments_of, is_empty

# These report an ordinary outcome, such as "nothing yet" or "not set", as an `Err`.
_QUERY = r"\btry_\w+|timeout|recv|binary_search|compare_exchange|\bvar\(|parse|downcast|strip_"


def idle_handlers(source: Source) -> Iterator[Handler]:
    for match in re.finditer(
        rb"Err\((?:_\w*|e|err|\.\.)\) =(?:> (?:\{\s*[}/]|\(\))| )", source.data
    ):
        branch = source.node_at(match.start(), "match_arm", "if_expression")
        if branch is not None and _is_idle(source, branch, match.start()):
            yield Handler(
                branch.children[0],
                "this empty `Err` branch",
                "return or log the error; if ignoring it is right, say why in a comment",
                comments_of(source, branch, "line_comment", "block_comment"),
            )


def _is_idle(source: Source, branch: Node, pattern_start: int) -> bool:
    if branch.type == "match_arm":
        return (
            branch.start_byte == pattern_start
            and is_empty(branch.child_by_field_name("value"))
            and not _error_is_an_answer(source, branch)
        )
    return (
        source.data[branch.start_byte : pattern_start] == b"if let "
        and is_empty(branch.child_by_field_name("consequence"))
        and not branch.child_by_field_name("alternative")
    )


def _error_is_an_answer(source: Source, arm: Node) -> bool:
    """The match asks a question, handles other errors, or leaves on success and falls through."""
    match = source.enclosing(arm, "match_expression")
    if match is None or re.search(_QUERY, source.field(match, "value")):
        return True
    arms = source.field(match, "body")
    return arms.count("Err(") > 1 or bool(re.search(r"\b(?:return|break)\b", arms))
