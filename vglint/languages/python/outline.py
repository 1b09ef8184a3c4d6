"""What a module defines, and which of its rows are tests or a script."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from vglint.model.memo import once
from vglint.model.outline import Definition, Kind, Region
from vglint.model.roles import Role
from vglint.syntax.source import Source

# What these hold belongs to the scope around them.
_TRANSPARENT = frozenset(
    {
        "block",
        "case_clause",
        "elif_clause",
        "else_clause",
        "ERROR",
        "except_clause",
        "finally_clause",
        "if_statement",
        "match_statement",
        "try_statement",
        "with_statement",
    }
)
_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern")
_MAIN_TEST = re.compile(
    r"""\(?(?:__name__(?:==|in[(\[{])["']__main__|["']__main__["']==__name__)"""
)
_TYPE_MAKERS = {
    "NewType": Kind.ALIAS,
    "TypeAliasType": Kind.ALIAS,
    "namedtuple": Kind.CLASS,
    "NamedTuple": Kind.CLASS,
    "TypedDict": Kind.CLASS,
    "Enum": Kind.ENUM,
    "IntEnum": Kind.ENUM,
    "StrEnum": Kind.ENUM,
    "TypeVar": Kind.VARIABLE,
    "ParamSpec": Kind.VARIABLE,
    "TypeVarTuple": Kind.VARIABLE,
}
_ENUM_BASES = ("Enum", "Flag", "TextChoices", "IntegerChoices")


def definitions(source: Source) -> list[Definition]:
    found: list[Definition] = []
    listed = listed_names(source)
    scopes = [(source.root, "", True)]
    while scopes:
        body, parent, is_public = scopes.pop()
        for statement in statements(source, body) if parent else module_statements(source):
            for name_node, kind, node in _bindings(source, statement, bool(parent)):
                name = source.text(name_node)
                is_listed = not parent and listed is not None
                exported = name in (listed or ()) if is_listed else is_public and _is_public(name)
                rows = statement.start_point[0] + 1, statement.end_point[0] + 1
                one = Definition(name, kind, source.span(name_node), *rows, parent, exported)
                found.append(one)
                if node.type == "class_definition" and (inner := node.child_by_field_name("body")):
                    scopes.append((inner, one.qualified_name, exported))
    return sorted(found, key=lambda one: (one.span.row, one.span.column))


def regions(source: Source) -> Iterator[Region]:
    for guard in main_guards(source):
        body = guard.child_by_field_name("consequence") or guard
        yield Region(Role.CLI, guard.start_point[0] + 1, body.end_point[0] + 1)
    if source.has(b"\npytestmark = "):
        yield Region(Role.TEST, 1, source.root.end_point[0] + 1)
    if not source.has(b"TestCase"):
        return
    cases: set[str] = set()
    for node in source.nodes("class_definition"):
        # A model or record may be called TestCase too.
        bases = [base for base in base_names(source, node) if base in cases or "TestCase" in base]
        if bases and source.has(b"unittest", b"def test"):
            cases.add(source.field(node, "name"))
            yield Region(Role.TEST, node.start_point[0] + 1, node.end_point[0] + 1)


@once
def main_guards(source: Source) -> list[Node]:
    """Each `if __name__ == "__main__":` statement."""
    if not source.has(b"__main__"):
        return []
    return [
        node
        for node in source.nodes("if_statement")
        if _MAIN_TEST.match("".join(source.field(node, "condition").split()))
    ]


@once
def module_statements(source: Source) -> list[Node]:
    return list(statements(source, source.root))


def statements(source: Source, body: Node) -> Iterator[Node]:
    """What runs in a module's or class's own scope on import, through `if`, `try` and `with`."""
    guards = main_guards(source)
    pending = body.named_children[::-1]
    while pending:
        node = pending.pop()
        if node.type not in _TRANSPARENT:
            yield node
        elif node in guards:
            pending += node.children_by_field_name("alternative")[::-1]
        else:
            pending += node.named_children[::-1]


def base_names(source: Source, definition: Node) -> list[str]:
    """A class's bases as they are written, without type arguments."""
    bases = definition.child_by_field_name("superclasses")
    return [
        source.text(base).partition("[")[0]
        for base in (bases.named_children if bases else ())
        if base.type not in ("keyword_argument", "comment")
    ]


@once
def listed_names(source: Source) -> frozenset[str] | None:
    """The names in `__all__`; None if there is none, or if it is computed."""
    if not source.has(b"__all__"):
        return None
    names: set[str] | None = None
    for statement in module_statements(source):
        if not source.data.startswith(b"__all__", statement.start_byte):
            continue
        value = statement.child_by_field_name("right")
        if source.field(statement, "function") in ("__all__.extend", "__all__.append"):
            value = statement.child_by_field_name("arguments")
        if value is None or source.within(value, "identifier"):
            return None
        names = names or set()
        names.update(map(source.text, source.within(value, "string_content")))
    return None if names is None else frozenset(names)


def _is_public(name: str) -> bool:
    return not name.startswith("_") or (name.startswith("__") and name.endswith("__"))


def _bindings(source: Source, node: Node, in_class: bool) -> Iterator[tuple[Node, Kind, Node]]:
    """The names that a statement binds, each with its kind and the node that defines it."""
    if node.type == "decorated_definition":
        node = node.child_by_field_name("definition") or node
    kind = node.type
    if kind == "assignment":
        yield from _assigned(source, node)
    elif kind == "function_definition" and (name := node.child_by_field_name("name")):
        yield name, Kind.METHOD if in_class else Kind.FUNCTION, node
    elif kind == "class_definition" and (name := node.child_by_field_name("name")):
        yield name, _class_kind(base_names(source, node)), node
    elif kind == "type_alias_statement" and (left := node.child_by_field_name("left")):
        # The grammar takes `type(x).y = z` for an alias as well.
        name = left.named_descendant_for_byte_range(left.start_byte, left.start_byte + 1)
        if name and name.type == "identifier":
            yield name, Kind.ALIAS, node


def _class_kind(bases: list[str]) -> Kind:
    if any(base.rpartition(".")[2] == "Protocol" for base in bases):
        return Kind.INTERFACE
    return Kind.ENUM if any(base.endswith(_ENUM_BASES) for base in bases) else Kind.CLASS


def _assigned(source: Source, assignment: Node) -> Iterator[tuple[Node, Kind, Node]]:
    targets: list[Node] = []
    value: Node | None = assignment
    while value is not None and value.type == "assignment":
        targets += value.children_by_field_name("left")
        value = value.child_by_field_name("right")
    annotation = source.field(assignment, "type").partition("[")[0].rpartition(".")[2]
    while targets:
        target = targets.pop()
        if target.type == "identifier":
            yield target, _value_kind(source, source.text(target), annotation, value), assignment
        elif target.type in _PATTERNS:
            targets += target.named_children


def _value_kind(source: Source, name: str, annotation: str, value: Node | None) -> Kind:
    if annotation == "TypeAlias":
        return Kind.ALIAS
    if value is None:
        return Kind.CONSTANT if name.isupper() else Kind.VARIABLE
    if value.type == "call" and (
        made := _TYPE_MAKERS.get(source.field(value, "function").rpartition(".")[2])
    ):
        return made
    if name.isupper() or annotation == "Final":
        return Kind.CONSTANT
    looks_like_a_type = value.type in ("identifier", "attribute", "subscript", "binary_operator")
    is_alias = looks_like_a_type and not annotation and name.lstrip("_")[:1].isupper()
    return Kind.ALIAS if is_alias else Kind.VARIABLE
