"""What a Rust file refers to, outside the arguments of macros."""

from collections.abc import Iterator

from tree_sitter import Node

from vglint.languages.rust.resolution.known import PRELUDE
from vglint.languages.rust.resolution.scopes import bodies, layout
from vglint.languages.rust.types.items import attributed
from vglint.languages.rust.types.lowering import Lowering, lowering_of
from vglint.languages.rust.types.scopes import bindings
from vglint.semantic.references import Arguments, Redefinition, References, ReferenceTable
from vglint.semantic.terms import UNKNOWN
from vglint.syntax.dialects import RUST
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

_NOT_CODE = (
    *("macro_invocation", "macro_definition", "attribute_item", "inner_attribute_item"),
    *("use_declaration", "extern_crate_declaration"),
)
_USES_ITS_NAME = ("struct_expression",)
_VALUES = ("function_item", "const_item", "static_item")
_TYPES = ("struct_item", "enum_item", "trait_item", "type_item", "union_item", "mod_item")
_MEMBER_LISTS = ("field_declaration_list", "enum_variant_list")


@fact(RUST, is_deferred=True, is_bulky=True)
def references(source: Source) -> References:
    if source.root.has_error:
        return References()
    table, lowering = ReferenceTable(), lowering_of(source)
    _add_names(table, lowering)
    called = _add_calls(table, lowering)
    for node in source.nodes("field_expression"):
        if field := node.child_by_field_name("field"):
            key = lowering.member_key(node, is_called=node.id in called)
            table.member(lowering.field(node, "value"), key, field.start_byte)
    _add_associated(table, lowering)
    _add_literals(table, lowering)
    table.redefinitions += _redefinitions(source)
    return table.finished()


def _code(source: Source, nodes: list[Node]) -> Iterator[Node]:
    skipped, covered = [one.byte_range for one in reversed(source.nodes(*_NOT_CODE))], 0
    for node in nodes:
        start = node.start_byte
        while skipped and skipped[-1][0] <= start:
            covered = max(covered, skipped.pop()[1])
        if start >= covered:
            yield node


def _add_names(table: ReferenceTable, lowering: Lowering) -> None:
    source = lowering.source
    data, local = source.data, bindings(source)
    bound = [{*scope.items, *(use.name for use in scope.uses)} for scope in layout(source)[0]]
    for node in _code(source, source.nodes("identifier", "type_identifier")):
        start, end = node.byte_range
        if start in local.declared or data.endswith((b"::", b"'"), 0, start):
            continue
        name = data[start:end].decode().removeprefix("r#")
        if name in PRELUDE or local.scopes.binding(name, start):
            continue
        # `Iterator<Item: Clone>` bounds an associated type.
        if data.startswith(b": ", end) and source.enclosing(node, "type_arguments"):
            continue
        position = lowering.position(start)
        # A path that starts with a module is an import.
        is_module = data.startswith(b"::", end) and not name[0].isupper()
        if name not in bound[position] and not is_module and _is_use(node):
            table.name(f"{position} {name}", start)


def _is_use(name: Node) -> bool:
    parent = name.parent or name
    if (
        parent.type in ("visibility_modifier", "parameters")
        or parent.child_by_field_name("pattern") == name
    ):
        return False
    return parent.type in _USES_ITS_NAME or parent.child_by_field_name("name") != name


def _add_calls(table: ReferenceTable, lowering: Lowering) -> set[int]:
    """Returns the nodes that are called."""
    called = set()
    for node in lowering.source.nodes("call_expression"):
        function, callee = lowering.callee(node)
        called.add(function.id)
        if callee is not UNKNOWN:
            given = [one.type for one in node.children[-1].named_children if not one.is_extra]
            name = function.child(function.child_count - 1) if function.child_count else function
            if name and "attribute_item" not in given:
                table.call(callee, Arguments(name.start_byte, len(given)))
    return called


def _add_associated(table: ReferenceTable, lowering: Lowering) -> None:
    source = lowering.source
    for node in _code(source, source.nodes("scoped_identifier")):
        owner, last = node.child_by_field_name("path"), node.child_by_field_name("name")
        if last and lowering.is_type(owner):
            name = lowering.word(last)
            # `phantom-symbol` reports a missing `Enum::Variant`, as it does in an import.
            if name.islower() or name.isupper() or source.text(owner) == "Self":
                table.member(lowering.term(owner), name, last.start_byte)


def _add_literals(table: ReferenceTable, lowering: Lowering) -> None:
    for node in lowering.source.nodes("struct_expression", "struct_pattern"):
        shape, *inside = node.named_children
        fields = inside[-1].named_children if node.type == "struct_expression" else inside
        # The grammar does not always give the `..` of a pattern a node.
        names, has_rest = [], lowering.source.text(node)[:-1].rstrip().endswith("..")
        for one in fields:
            key = one.child_by_field_name("field") or one.child_by_field_name("name")
            if one.type == "shorthand_field_initializer":
                key = one.named_children[-1]
            has_rest |= one.type in ("base_field_initializer", "remaining_field_pattern")
            names += [lowering.word(key)] if key else []
        offset = (shape.child_by_field_name("name") or shape).start_byte
        table.call(lowering.term(shape), Arguments(offset, 0, (*names,), False, has_rest, True))


def _redefinitions(source: Source) -> Iterator[Redefinition]:
    """The inherent impls of one type share their names."""
    groups: dict[object, list[Node | None]] = {body.id: [body] for body, _ in bodies(source)}
    for body, _ in bodies(source):
        for node, how in attributed(source, body):
            if node.type in ("impl_item", "trait_item"):
                is_shared = node.type == "impl_item" and not node.child_by_field_name("trait")
                is_shared &= not (how.is_conditional or node.child_by_field_name("type_parameters"))
                key = (body.id, source.field(node, "type")) if is_shared else node.id
                groups.setdefault(key, []).extend(
                    [] if how.is_rewritten else [node.child_by_field_name("body")]
                )
    groups.update((one.id, [one]) for one in source.nodes(*_MEMBER_LISTS))
    for group in groups.values():
        first: dict[tuple[str, bool], int] = {}
        for node, how in (pair for body in group for pair in attributed(source, body)):
            name = node.child_by_field_name("name")
            is_counted = node.type in (*_VALUES, *_TYPES, "field_declaration", "enum_variant")
            if name and is_counted and not (how.is_conditional or how.is_rewritten):
                word, at = source.text(name), name.start_byte
                if first.setdefault((word, node.type in _TYPES), at) != at and word != "_":
                    yield Redefinition(word, at, first[word, node.type in _TYPES])
