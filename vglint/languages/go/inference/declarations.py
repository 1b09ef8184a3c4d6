"""The type of each thing that a file declares in its package."""

import re

from msgspec import Struct
from tree_sitter import Node

from vglint.languages.go.definitions import receiver_type, top_level
from vglint.languages.go.inference.reader import Reader
from vglint.languages.go.inference.scopes import listed
from vglint.languages.go.inference.terms import UNKNOWN, Op, Term, compose
from vglint.syntax.dialects import GO
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

_TYPES = {"type_spec": Op.DEFINED, "type_alias": Op.ALIAS}


class Declarations(Struct, frozen=True, array_like=True):
    terms: dict[str, Term]
    """By name; a method's is `Type.Method`."""
    is_whole: bool
    """False if a syntax error may hide some."""


@fact(GO)
def declarations(source: Source) -> Declarations:
    terms = {}
    plain = Reader(source)
    for node in top_level(source):
        kind = node.type
        if kind in ("var_spec", "const_spec"):
            for position, name in enumerate(listed(node.children_by_field_name("name"))):
                is_constant = kind == "const_spec"
                terms[source.text(name)] = (
                    UNKNOWN if is_constant else plain.variable(node, position)
                )
            continue
        parameters = _type_parameters(source, node)
        reader = Reader(source, type_parameters=parameters) if parameters else plain
        key = source.field(node, "name")
        if kind == "method_declaration":
            key = f"{receiver_type(source, node)}.{key}"
        if kind in _TYPES:
            terms[key] = compose(_TYPES[kind], reader.field(node, "type"))
        else:
            terms[key] = reader.signature(node)
    terms.pop("", None)
    return Declarations(terms, not source.root.has_error)


def _type_parameters(source: Source, node: Node) -> list[str]:
    if node.type == "method_declaration":
        inside = source.field(node, "receiver").partition("[")[2]
        return re.findall(r"\w+", inside) if inside else []
    if parameters := node.child_by_field_name("type_parameters"):
        return [
            source.text(name)
            for one in parameters.named_children
            for name in listed(one.children_by_field_name("name"))
        ]
    return []
