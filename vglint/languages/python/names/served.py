"""The names that a module's `__getattr__` serves, where it spells them all out."""

import re

from tree_sitter import Node

from vglint.languages.python.outline import module_statements
from vglint.syntax.source import Source

_INERT = ("comment", "import_statement", "import_from_statement", "string")
_CONTAINERS = ("dictionary", "list", "set", "tuple")


def served_names(source: Source) -> list[str] | None:
    """None unless it tests its argument against literals, and otherwise raises."""
    statements = module_statements(source)
    found = [one for one in statements if source.field(one, "name") == "__getattr__"]
    body = found[0].child_by_field_name("body") if len(found) == 1 else None
    if body is None or not (
        argument := re.match(r"\(\s*(\w+)", source.field(found[0], "parameters"))
    ):
        return None
    names: list[str] = []
    for statement in body.named_children:
        if statement.type == "if_statement":
            for clause in (statement, *statement.children_by_field_name("alternative")):
                if (tested := _tested(source, clause, argument[1])) is None:
                    return None
                names += tested
        elif statement.type != "raise_statement" and statement.type not in _INERT:
            return None
    return names


def _tested(source: Source, clause: Node, argument: str) -> list[str] | None:
    if clause.type == "else_clause":
        return [] if source.field(clause, "body").startswith("raise ") else None
    test = clause.child_by_field_name("condition")
    parts = test.children if test and test.type == "comparison_operator" else []
    if len(parts) != 3 or source.text(parts[0]) != argument:
        return None
    if parts[1].type == "==":
        return _texts(source, parts[2:])
    container = _container(source, parts[2]) if parts[1].type == "in" else None
    if container is None:
        return None
    entries = (one for one in container.named_children if not one.is_extra)
    return _texts(source, [one.child_by_field_name("key") or one for one in entries])


def _container(source: Source, node: Node) -> Node | None:
    """A literal, or the one that a constant is bound to and that nothing adds to."""
    if node.type == "identifier":
        name = source.text(node)
        if re.search(
            rf"\b{name}(?:\[.*\] *=[^=]|\.(?:add|append|extend|update)| *[+|]=)", source.content
        ):
            return None
        bindings = [one for one in module_statements(source) if source.field(one, "left") == name]
        node = (bindings[0].child_by_field_name("right") if len(bindings) == 1 else None) or node
    return node if node.type in _CONTAINERS else None


def _texts(source: Source, nodes: list[Node]) -> list[str] | None:
    matches = [re.fullmatch(r"""["'](\w+)["']""", source.text(node)) for node in nodes]
    return [match[1] for match in matches if match] if all(matches) else None
