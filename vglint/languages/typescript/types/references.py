"""What a TypeScript or JavaScript file refers to."""

from collections.abc import Iterator

from tree_sitter import Node

from vglint.languages.typescript.resolution.syntax import key_of, name_in, parts
from vglint.languages.typescript.scopes import FUNCTIONS, bindings
from vglint.languages.typescript.types import keys
from vglint.languages.typescript.types.lowering import Lowering, lowering_of, property_of
from vglint.languages.typescript.types.platform import globals_of
from vglint.languages.typescript.types.redefinitions import redefinitions
from vglint.semantic.references import Arguments, References, ReferenceTable
from vglint.semantic.terms import UNKNOWN, Op, Term, apply, select
from vglint.syntax.dialects import TYPESCRIPT
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

_VALUES = ("identifier", "shorthand_property_identifier")
_NAMES_NOTHING = (
    *("import_specifier", "namespace_export", "jsx_namespace_name", "index_signature"),
    *("required_parameter", "optional_parameter", "rest_pattern"),
)
_TAGS = ("jsx_opening_element", "jsx_self_closing_element")
_TAKEN_BY_REACT = ("key", "ref")
_DEEPEST = 8


@fact(TYPESCRIPT, is_deferred=True, is_bulky=True)
def references(source: Source) -> References:
    if source.root.has_error or source.dialect == "d.ts":
        return References()
    table, lowering = ReferenceTable(), lowering_of(source)
    _add_names(table, source)
    _add_members(table, lowering)
    if not lowering.is_untyped:
        _add_patterns(table, lowering)
        _add_calls(table, lowering)
        _add_elements(table, lowering)
        for literal, shape in _typed_literals(lowering):
            _add_literal(table, lowering, shape, literal)
    table.redefinitions += redefinitions(source)
    return table.finished()


def _add_names(table: ReferenceTable, source: Source) -> None:
    data, scopes, known = source.data, bindings(source), globals_of("standard")
    value, shape = scopes.values.binding, scopes.types.binding
    # The annotations of a JavaScript file are Flow's, which has globals of its own.
    for node in source.nodes(*_VALUES, *("type_identifier",) * (source.dialect != "js")):
        start, end = node.byte_range
        name = data[start:end].decode()
        if name in known or value(name, start) or shape(name, start):
            continue
        before = data[max(start - 2, 0) : start]
        is_tag = before == b"</" or (before[-1:] == b"<" and name[0].islower())
        if not is_tag and (
            (name in table.names and data[end : end + 1] == b"(") or _is_use(source, node)
        ):
            table.name(name, start)


def _is_use(source: Source, name: Node) -> bool:
    parent = name.parent or name
    if parent.type == "export_specifier":
        statement = (parent.parent or parent).parent or parent
        return parent.child(0) == name and not statement.child_by_field_name("source")
    if parent.type == "nested_type_identifier":
        return parent.child(0) == name
    if parent.type == "export_statement":
        return all(one.type != "namespace" for one in parent.children)
    if parent.type in _TAGS:
        return not source.text(name)[0].islower()
    return parent.type not in _NAMES_NOTHING or parent.child_by_field_name("value") == name


def _add_members(table: ReferenceTable, lowering: Lowering) -> None:
    """JavaScript may read what is not there, so only a use that would throw counts."""
    source = lowering.source
    for node in source.nodes("member_expression"):
        owner, end = node.child(0), node.end_byte
        if lowering.is_untyped:
            after = source.data[end : end + 1]
            if after != b"(" and not (after in b".[" and owner and owner.type == "this"):
                continue
        receiver = lowering.receiver(node)
        if receiver is not UNKNOWN and not source.data.startswith(b"import(", node.start_byte):
            name = property_of(node)
            table.member(receiver, source.text(name), name.start_byte)


def _add_patterns(table: ReferenceTable, lowering: Lowering) -> None:
    source = lowering.source
    for pattern in source.nodes("object_pattern"):
        holder = pattern.parent or pattern
        if holder.type not in ("variable_declarator", "required_parameter", "for_in_statement"):
            continue
        whole = lowering.whole(holder, source.enclosing(holder, *FUNCTIONS))
        for member in parts(pattern) if whole is not UNKNOWN else ():
            if key := key_of(member):
                table.member(whole, name_in(source, key), key.start_byte)


def _add_calls(table: ReferenceTable, lowering: Lowering) -> None:
    for node in lowering.source.nodes("call_expression", "new_expression"):
        is_new = node.type == "new_expression"
        function = node.child(is_new) or node
        callee = lowering.term(function)
        listing = None if callee is UNKNOWN else node.child_by_field_name("arguments")
        if listing is None or listing.type != "arguments" or function.type == "await_expression":
            continue
        callee, given = select(callee, keys.NEW) if is_new else callee, parts(listing)
        kinds = [one.type for one in given]
        count = kinds.index("spread_element") if "spread_element" in kinds else len(kinds)
        name = function.child_by_field_name("property") or function
        table.call(callee, Arguments(name.start_byte, count, has_spread=count < len(kinds)))
        for position in range(count) if "object" in kinds or "array" in kinds else ():
            shape = select(callee, f"{keys.PARAMETER}{position}")
            _add_literal(table, lowering, shape, given[position])


def _add_elements(table: ReferenceTable, lowering: Lowering) -> None:
    """The attributes of a component are the fields of its first parameter."""
    source = lowering.source
    for tag in source.nodes(*_TAGS):
        name = tag.child_by_field_name("name")
        if name is None or (name.type == "identifier" and source.text(name)[0].islower()):
            continue
        attributes = tag.children_by_field_name("attribute")
        named = [source.text(one.child(0)) for one in attributes if one.type == "jsx_attribute"]
        if len(named) < len(attributes):
            continue  # A spread of type `any` turns the compiler's check off.
        kept = tuple(one for one in named if one.isidentifier() and one not in _TAKEN_BY_REACT)
        # The content of an element is one more attribute.
        has_more = tag.type == _TAGS[0] or len(kept) < len(named) - ("key" in named)
        arguments = Arguments(name.start_byte, 0, kept, False, has_more, is_literal=True)
        table.call(select(lowering.term(name), f"{keys.PARAMETER}0"), arguments)


def _typed_literals(lowering: Lowering) -> Iterator[tuple[Node, Term]]:
    source = lowering.source
    for node in source.nodes("variable_declarator"):
        if (shape := node.child_by_field_name("type")) and (
            value := node.child_by_field_name("value")
        ):
            yield value, lowering.type(shape)
    for node in source.nodes("satisfies_expression"):
        # The grammar cuts off the last part of a type that has three.
        if not source.data.startswith(b".", node.end_byte):
            yield parts(node)[0], lowering.type(parts(node)[-1])
    for node in source.nodes("return_statement"):
        value = node.child(1) if node.child_count > 1 else None
        function = source.enclosing(node, *FUNCTIONS) if value and value.type == "object" else None
        if value and function and (shape := function.child_by_field_name("return_type")):
            yield value, apply(Op.AWAIT, lowering.type(shape))


def _add_literal(
    table: ReferenceTable, lowering: Lowering, shape: Term, node: Node | None, depth: int = 0
) -> None:
    if shape is UNKNOWN or node is None or depth > _DEEPEST:
        return
    if node.type == "array":
        element = apply(Op.ELEMENT, shape, position=keys.BUILT_IN_ONLY)
        for one in node.named_children:
            _add_literal(table, lowering, element, one, depth + 1)
    elif node.type == "object":
        entries, has_more = lowering.literal_keys(node)
        if has_more:
            return  # A spread of type `any` turns the compiler's check off.
        names = tuple(name for name, _ in entries)
        table.call(shape, Arguments(node.start_byte, 0, names, is_literal=True))
        for name, one in entries:
            value = one.child_by_field_name("value")
            if value and value.type in ("object", "array"):
                _add_literal(table, lowering, select(shape, name), value, depth + 1)
