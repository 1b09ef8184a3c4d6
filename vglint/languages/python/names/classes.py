"""The members of a module's classes. Asked only if a mock seems to name one that is absent."""

import re

from msgspec import Struct
from tree_sitter import Node

from vglint.languages.python.names.namespace import names_in_scope
from vglint.languages.python.outline import base_names, module_statements
from vglint.syntax.dialects import PYTHON
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

_PLAIN_DECORATORS = ("@dataclass", "@dataclasses.", "@final", "@typing.", "@runtime_checkable")
_SIGNS_OF_MAGIC = ("metaclass", "__slots__", "locals()", "__init_subclass__", "setattr(cls")


class Class(Struct, frozen=True, array_like=True):
    members: list[str]
    bases: list[str]


@fact(PYTHON)
def plain_classes(source: Source) -> dict[str, Class]:
    """Those that are defined once, and to which no decorator or metaclass may add."""
    assigned: dict[str, list[str]] = {}
    for node in source.nodes("assignment"):
        owner, _, member = source.field(node, "left").rpartition(".")
        assigned.setdefault(owner, []).append(member)
    set_by_name = set(re.findall(r"setattr\(\s*(\w+)", source.content))
    found: dict[str, Class | None] = {}
    for statement in module_statements(source):
        node = statement.child_by_field_name("definition") or statement
        if node.type == "class_definition" and (body := node.child_by_field_name("body")):
            name = source.field(node, "name")
            is_plain = (
                name not in found and name not in set_by_name and _is_plain(source, statement)
            )
            members = {
                *names_in_scope(source, body),
                *assigned.get(name, ()),
                *assigned.get("cls", ()),
            }
            found[name] = Class(sorted(members), base_names(source, node)) if is_plain else None
    return {name: one for name, one in found.items() if one}


def _is_plain(source: Source, statement: Node) -> bool:
    decorators = (one for one in statement.named_children if one.type == "decorator")
    text = source.text(statement)
    return all(source.text(one).startswith(_PLAIN_DECORATORS) for one in decorators) and not any(
        sign in text for sign in _SIGNS_OF_MAGIC
    )
