"""The attributes that a test replaces, with `mock.patch`, `mocker` or `monkeypatch`."""

import re
from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node

from vglint.languages.python.names.guards import surroundings
from vglint.model.span import Span
from vglint.syntax.dialects import PYTHON
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

_CALLS = (
    rb"patch(?:\.object|\.multiple|\.dict|\.setattr|\.delattr)?\(",
    rb"mocker\.spy\(",
)
_PATCHER = re.compile(
    r"(?:[\w.]*(?:mock|mocker)\.|mock_)?patch(?:\.(?:object|multiple|dict))?"
    r"|[\w.]*monkeypatch\.(?:set|del)attr|[\w.]*mocker\.spy"
)
_QUOTED_NAME = re.compile(r"""["']([^\W\d]\w*(?:\.\w+)*)["']""")
_DOTTED = re.compile(r"\w+(?:\.\w+)*")
_OWN_KEYWORDS = ("spec", "spec_set", "autospec", "new_callable", "create")


class Patch(Struct, frozen=True, array_like=True):
    target: str
    """A dotted name."""
    span: Span
    is_quoted: bool
    """It starts at a top-level module, and not at a name that the file has imported."""


@fact(PYTHON)
def patches(source: Source) -> list[Patch]:
    return [patch for _, patch in patch_nodes(source)]


def patch_nodes(source: Source) -> Iterator[tuple[Node, Patch]]:
    """Each with the argument that its target starts in."""
    data = source.data
    if not source.has(b"patch", b".spy(") or not source.has(b"mock", b"monkeypatch"):
        return
    for match in (one for pattern in _CALLS for one in re.finditer(pattern, data)):
        call = source.root.named_descendant_for_byte_range(match.start(), match.end())
        if call and call.type == "call" and _PATCHER.fullmatch(source.field(call, "function")):
            is_meant_to_fail = source.has(b"AttributeError") and (
                "AttributeError" in surroundings(source, call).caught
            )
            yield from () if is_meant_to_fail else _patched(source, call)


def _patched(source: Source, call: Node) -> Iterator[tuple[Node, Patch]]:
    listed = call.child_by_field_name("arguments")
    arguments = [one for one in (listed.named_children if listed else ()) if not one.is_extra]
    keywords = {
        source.field(one, "name"): one for one in arguments if one.type == "keyword_argument"
    }
    if not arguments or _may_create(source, arguments, keywords):
        return
    first, method = arguments[0], source.field(call, "function").rpartition(".")[2]
    quoted = _QUOTED_NAME.fullmatch(source.text(first))
    owner = quoted[1] if quoted else source.text(first)
    if not _DOTTED.fullmatch(owner):
        return
    if method == "multiple":
        for name in sorted(keywords.keys() - _OWN_KEYWORDS):
            yield first, Patch(f"{owner}.{name}", source.span(keywords[name]), bool(quoted))
    elif quoted:
        yield first, Patch(owner, source.span(first), True)
    elif method in ("object", "setattr", "delattr", "spy") and len(arguments) > 1:
        attribute = _QUOTED_NAME.fullmatch(source.text(arguments[1]))
        if attribute:
            yield first, Patch(f"{owner}.{attribute[1]}", source.span(arguments[1]), False)


def _may_create(source: Source, arguments: list[Node], keywords: dict[str, Node]) -> bool:
    harmless = ("create=False", "raising=True")
    said = (source.text(keywords[name]) for name in ("create", "raising") if name in keywords)
    is_spread = any(one.type in ("dictionary_splat", "list_splat") for one in arguments)
    return (
        is_spread or len(arguments) - len(keywords) > 3 or any(one not in harmless for one in said)
    )
