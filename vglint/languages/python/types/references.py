"""What a Python file refers to."""

import builtins
import re
from collections.abc import Iterator

from tree_sitter import Node

from vglint.languages.python.types.decorators import KEEP_SIGNATURE, PROPERTIES, short
from vglint.languages.python.types.lowering import NONE, Lowering, lowering_of
from vglint.languages.python.types.scopes import How
from vglint.semantic.references import Arguments, Redefinition, References, ReferenceTable
from vglint.semantic.terms import UNKNOWN
from vglint.syntax.dialects import PYTHON
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

# With those of other versions and platforms, of `site`, and of type checkers and IPython.
_OF_OTHERS = (
    "PythonFinalizationError WindowsError ImportCycleError frozendict sentinel copyright credits"
    " exit help license quit reveal_locals reveal_type display get_ipython"
)
BUILTINS = frozenset((*dir(builtins), *_OF_OTHERS.split())) - {"_"}
_IMPORTS = ("import_statement", "import_from_statement", "future_import_statement")
_NAMING = ("keyword_pattern", "global_statement", "nonlocal_statement", "type_conversion")
_PLAIN = (KEEP_SIGNATURE | PROPERTIES | {"dataclass", "pytest.fixture"}) - {"overload"}
_DOT, _EQUALS = b".="


@fact(PYTHON, is_deferred=True, is_bulky=True)
def references(source: Source) -> References:
    if source.root.has_error:
        return References()
    table, lowering = ReferenceTable(), lowering_of(source)
    _add_names(table, lowering)
    stored = {
        target.id for target, site in lowering.scopes.attributes if site.how is not How.UPDATED
    }
    for node in source.nodes("attribute"):
        receiver = lowering.term(node.child(0))
        if receiver is not UNKNOWN and receiver is not NONE and node.id not in stored:
            name = node.child_by_field_name("attribute") or node
            table.member(receiver, source.text(name), name.start_byte)
    for node in source.nodes("call"):
        function = node.child(0) or node
        if (callee := lowering.term(function)) is not UNKNOWN:
            name = function.child_by_field_name("attribute") or function
            table.call(callee, _arguments(source, node, name.start_byte))
    table.redefinitions += _redefinitions(lowering)
    return table.finished()


def _add_names(table: ReferenceTable, lowering: Lowering) -> None:
    source, scopes = lowering.source, lowering.scopes
    data, top, binders, binding = source.data, scopes.top, scopes.binders, scopes.local.binding
    for node in source.nodes("identifier"):
        start, end = node.byte_range
        if data[start - 1] == _DOT or start in binders:
            continue
        name = data[start:end].decode()
        if name in top or name in BUILTINS or binding(name, start):
            continue
        is_keyword = data[end : end + 1] == b"=" and data[end + 1 : end + 2] not in b"=}"
        if not is_keyword and not scopes.variable(name, node) and _is_read(source, node, name):
            table.name(name, start)


def _is_read(source: Source, node: Node, name: str) -> bool:
    if (name.startswith("__") and name.endswith("__")) or source.enclosing(node, *_IMPORTS):
        return False
    parent = node.parent or node
    if parent.type in ("attribute", "member_type"):
        return parent.child(0) == node
    return parent.type not in _NAMING and parent.child_by_field_name("name") != node


def _arguments(source: Source, call: Node, offset: int) -> Arguments:
    listing = call.child_by_field_name("arguments")
    if listing is None or listing.type != "argument_list":
        return Arguments(offset, 1)
    count, keywords, kinds = 0, [], set()
    for one in listing.named_children:
        if (kind := one.type) == "keyword_argument":
            keywords.append(source.text(one.child(0)))
        elif kind in ("list_splat", "dictionary_splat", "comment", "line_continuation"):
            kinds.add(kind)
        elif source.data[one.start_byte] == ord("*"):  # The grammar reads `*a.b` as `(*a).b`.
            kinds.add(
                "dictionary_splat" if source.data[one.start_byte + 1] == ord("*") else "list_splat"
            )
        else:
            count += 1
    return Arguments(
        offset, count, (*keywords,), "list_splat" in kinds, "dictionary_splat" in kinds
    )


def _redefinitions(lowering: Lowering) -> Iterator[Redefinition]:
    """A definition is lost if the same block makes another before anything has used it."""
    source, scopes = lowering.source, lowering.scopes
    for table in (scopes.top, *scopes.in_class.values()):
        for name, variable in table.items():
            if len(variable.sites) < 2 or name == "_":
                continue
            earlier: dict[int, Node] = {}
            defined = (site.node for site in variable.sites if site.how is How.DEFINED)
            for node in sorted(defined, key=lambda one: one.start_byte):
                marks = map(short, lowering.decorators(node))
                block = source.enclosing(node, "block") or source.root
                first = earlier.pop(block.id, None)
                if not all(mark in _PLAIN or mark.startswith("pytest.mark.") for mark in marks):
                    continue
                earlier[block.id] = node
                if first and not _is_used_between(
                    source, name, first, node, in_class=table is not scopes.top
                ):
                    yield Redefinition(name, _name_offset(node), _name_offset(first))


def _is_used_between(
    source: Source, name: str, first: Node, second: Node, *, in_class: bool
) -> bool:
    """A method's body does not see the class's names, so a use there is of something else."""
    start, end = first.end_byte, (second.child_by_field_name("body") or second).start_byte
    uses = re.compile(rb"(?<![\w.])%b\b" % name.encode()).finditer(source.data, start, end)
    offsets = (use.start() for use in uses if use.start() != _name_offset(second))
    # A use inside a function waits for a call, which only a statement before the second can make.
    calls = (one.start_byte for one in source.nodes("call") if start <= one.start_byte < end)
    has_call = not in_class and not all(_is_deferred(source, at) for at in calls)
    return any(has_call or not _is_deferred(source, at) for at in offsets)


def _is_deferred(source: Source, offset: int) -> bool:
    """A default value is worked out at once, and only a function's body waits."""
    function = source.node_at(offset, "function_definition")
    body = function and function.child_by_field_name("body")
    return body is not None and body.start_byte <= offset


def _name_offset(definition: Node) -> int:
    return (definition.child_by_field_name("name") or definition).start_byte
