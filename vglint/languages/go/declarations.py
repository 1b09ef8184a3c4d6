"""What a file declares in its package."""

from msgspec import Struct
from tree_sitter import Node

from vglint.languages.go.definitions import receiver_type, top_level
from vglint.languages.go.lowering import DEFINED, RECORDS, Lowering
from vglint.languages.go.scopes import listed, type_parameters
from vglint.semantic.terms import UNKNOWN, Declaration, Form
from vglint.syntax.dialects import GO
from vglint.syntax.facts import fact
from vglint.syntax.source import Source


class Declarations(Struct, frozen=True, array_like=True):
    by_key: dict[str, Declaration]
    """By name; a method's key is `Type.Method`."""
    is_whole: bool
    """False if a syntax error may hide some."""


@fact(GO)
def declarations(source: Source) -> Declarations:
    found = {}
    plain = Lowering(source)
    for node in top_level(source):
        kind = node.type
        if kind in ("var_spec", "const_spec"):
            names = map(source.text, listed(node.children_by_field_name("name")))
            for position, name in enumerate(names):
                is_untyped = kind == "const_spec" and not node.child_by_field_name("type")
                term = UNKNOWN if is_untyped else plain.variable(node, position)
                found[name] = Declaration(name, term=term)
            continue
        parameters = type_parameters(source, node)
        lowering = Lowering(source, type_parameters=parameters) if parameters else plain
        name = source.field(node, "name")
        found[key_of(source, node, node.child_by_field_name("name"))] = _declaration(
            name, node, lowering
        )
    found.pop("", None)
    return Declarations(found, not source.root.has_error)


def _declaration(name: str, node: Node, lowering: Lowering) -> Declaration:
    if node.type not in ("type_spec", "type_alias"):
        return lowering.function(name, node)
    shape = node.child_by_field_name("type")
    if node.type == "type_alias":
        return Declaration(name, Form.ALIAS, lowering.term(shape))
    if shape and shape.type in RECORDS:
        return lowering.record(name, shape)
    return Declaration(name, Form.TYPE, lowering.term(shape), marks=(DEFINED,))


def key_of(source: Source, declaration: Node, name: Node | None) -> str:
    is_method = declaration.type == "method_declaration"
    owner = f"{receiver_type(source, declaration)}." if is_method else ""
    return owner + source.text(name)
