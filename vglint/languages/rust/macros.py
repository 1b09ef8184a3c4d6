"""What becomes of the code in a macro's arguments."""

import re
from collections.abc import Iterable

from tree_sitter import Node

from vglint.languages.dialects import DIALECTS
from vglint.languages.respelling import Edit, Respellings, blanked, edited, respelled
from vglint.languages.rust.masking import code_only
from vglint.languages.source import Source

_RUST = DIALECTS["rs"]
_AS_CODE: Respellings = {
    blanked: (
        rb"(?<![\w:])((?!if\b|while\b)[\w:]++!)\s*+[(\[{]",
        # The sigils of `tracing`'s fields.
        rb"[=(,]\s*+([%?])",
    ),
}
_ARM_WORDS: Respellings = {blanked: (rb"\b(else|if(?=[^{;]*+;))\b(?<!\} else)", rb"\((mut) ")}
_QUOTING = re.compile(rb"(?:quote|quote_spanned|stringify)!\s*\Z")


def is_quoted(source: Source, token: Node) -> bool:
    """Whether a macro turns a token into data, so that it does not run here."""
    group = source.enclosing(token, "token_tree")
    while group is not None:
        if _QUOTING.search(source.data, max(0, group.start_byte - 20), group.start_byte):
            return True
        group = source.enclosing(group, "token_tree")
    return False


def with_macros_as_code(source: Source, calls: Iterable[Node]) -> Source:
    """The file with these macro calls' arguments parsed as expressions, where they can be.

    Offsets are kept. `m!(a, b)` becomes a tuple, `m![a]` an array and `m! { .. }` a block.
    """
    edits: list[Edit] = []
    for call in calls:
        text = source.data[call.start_byte : call.end_byte]
        plain = edited(text, respelled(code_only(text), _AS_CODE))
        for attempt in (plain, _arms_as_statements(call, plain)):
            if not Source(f"fn f() {{ {attempt.decode()}; }}", _RUST).root.has_error:
                edits.append((call.start_byte, attempt))
                break
    return Source(edited(source.data, edits).decode(), _RUST) if edits else source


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
    return edited(arms, respelled(code_only(arms), _ARM_WORDS))
