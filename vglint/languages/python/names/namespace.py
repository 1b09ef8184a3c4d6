"""The names that a module binds, on any interpreter and down any branch."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct
from tree_sitter import Node

from vglint.languages.python.names.served import served_names
from vglint.languages.python.names.statements import Statement, import_nodes
from vglint.languages.python.names.targets import bound_by
from vglint.languages.python.names.versions import ANY_VERSION, Versions
from vglint.languages.python.outline import listed_names, module_statements
from vglint.syntax.dialects import PYTHON
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

_COMPOUND = frozenset(
    {"block", "case_clause", "elif_clause", "else_clause", "ERROR", "except_clause"}
    | {"finally_clause", "for_statement", "if_statement", "match_statement", "try_statement"}
    | {"while_statement", "with_clause", "with_item", "with_statement", "as_pattern"}
)
_SCOPES = ("function_definition", "class_definition")
_BINDING = frozenset(
    {*_SCOPES, "as_pattern_target", "assignment", "augmented_assignment", "case_pattern"}
    | {"decorated_definition", "for_statement", "type_alias_statement"}
)
_READ_ONLY = rb"(?!\s*(?:\.(?:get|keys|items|values|copy)\b|\[[^\]\n]*\](?!\s*=[^=])|:))"
# Each pattern is tried only on files that hold its word.
_MAKES_NAMES = (
    (b"globals()", rb"(?<! in )(?<!\*\*)globals\(\)" + _READ_ONLY),
    (b"modules", rb"modules(?:\[|\.get\()__(?:name|package)__"),
    (b"import_module(__name__)", rb"import_module\(__name__\)"),
    (b"global_enum", rb"@(?:enum\.)?global_enum"),
    (b"._convert_(", rb"\._convert_\("),
)
_MAKES_NAMES_AT_TOP = re.compile(rb"\b(?:exec\(|(?:locals|vars)\(\))")
_MAKES_MODULES = re.compile(
    rb"sys\.modules(?:\[.{1,200}\]\s*=[^=]|\.(?:update|setdefault)\()|meta_path\b|declare_namespace"
    rb"|__path__(?:\s*\+?=(?!=| __path__\b(?! \+))|\.(?:append|extend|insert)|\[:\])"
)


class Namespace(Struct, frozen=True, array_like=True):
    defined: frozenset[str]
    origins: dict[str, str]
    """For each name that only one import binds, the dotted name that it stands for."""
    stars: list[str]
    listed: list[str] | None
    """`__all__`, if it is written out."""
    is_open: bool
    """It may have any other name too."""
    makes_modules: bool
    """It may have submodules that no file stands for."""
    lifetimes: dict[str, Versions] = {}
    """Known only for the standard library."""

    def has(self, name: str, versions: Versions) -> bool:
        return name in self.defined and self.lifetimes.get(name, ANY_VERSION).meets(versions)


@fact(PYTHON)
def namespace(source: Source) -> Namespace:
    listed, statements = _listed(source), _statements(source.root)
    own = {*_bound_from_afar(source), *_bound_by(source, statements)}
    is_open = source.root.has_error or _makes_names(source)
    if source.has(b"__name__"):
        is_open = is_open or any(_hands_itself_over(source, node) for node in statements)
    if "__getattr__" in own:
        served = None if source.dialect == "pyi" else served_names(source)
        is_open = is_open or served is None
        own.update(served or ())
    origins: dict[str, str] = {}
    stars, at_top = [], set(statements)
    for node, statement in import_nodes(source):
        if node in at_top and statement.names == ("*",):
            stars.append(statement.module)
        elif node in at_top:
            for name, origin in _exported(source, node, statement, listed):
                origins[name] = origin if origins.get(name, origin) == origin else ""
    return Namespace(
        frozenset(own.union(origins)),
        {name: origin for name, origin in origins.items() if origin and name not in own},
        stars,
        None if listed is None else sorted(listed),
        is_open or "__getattr__" in origins,
        _makes_modules(source),
    )


def _statements(body: Node) -> list[Node]:
    """The parts of a scope that may bind names in it."""
    parts = list(body.named_children)
    for node in parts:
        if node.type in _COMPOUND:
            parts += node.named_children
    return parts


def _bound_by(source: Source, statements: list[Node]) -> list[str]:
    binding = (node for node in statements if node.type in _BINDING)
    return [source.text(name) for node in binding for name in _bound_by_statement(node)]


def _makes_modules(source: Source) -> bool:
    data = source.data
    is_suspect = source.has(b"sys.modules", b"meta_path", b"__path__", b"declare_namespace")
    return is_suspect and bool(_MAKES_MODULES.search(data))


def _bound_by_statement(node: Node) -> list[Node]:
    kind = node.type
    if kind == "decorated_definition":
        return (node.child_by_field_name("definition") or node).children_by_field_name("name")
    if kind in _SCOPES:
        return node.children_by_field_name("name")
    if kind in ("as_pattern_target", "case_pattern"):
        return list(bound_by(node))
    if kind == "type_alias_statement" and (left := node.child_by_field_name("left")):
        name = left.named_descendant_for_byte_range(left.start_byte, left.start_byte + 1)
        return [name] if name else []
    names: list[Node] = []
    value: Node | None = node
    while value and value.type in ("assignment", "augmented_assignment", "for_statement"):
        names += bound_by(value.child_by_field_name("left"))
        value = value.child_by_field_name("right")
    return names


def _bound_from_afar(source: Source) -> Iterator[str]:
    for statement in source.nodes("global_statement"):
        yield from map(source.text, statement.named_children)
    for walrus in source.nodes("named_expression"):
        if source.enclosing(walrus, "function_definition") is None:
            yield source.field(walrus, "name")


def _exported(
    source: Source, node: Node, statement: Statement, listed: frozenset[str] | None
) -> Iterable[tuple[str, str]]:
    """A stub imports names for its annotations, and passes on only those written `a as a`."""
    if source.dialect != "pyi":
        return statement.origins()
    passed_on = set(re.findall(r"\bas\s+(\w+)", source.text(node)))
    if statement.module == "." and statement.names:
        passed_on.update(statement.bound)
    return (one for one in statement.origins() if one[0] in passed_on or one[0] in (listed or ()))


def _listed(source: Source) -> frozenset[str] | None:
    if (listed := listed_names(source)) is None:
        return None
    data = source.data
    seen = sum(data.startswith(b"__all__", one.start_byte) for one in module_statements(source))
    # Any other mention may be a decorator or a loop that adds to it.
    mentions = len(re.findall(rb"(?m)^[^#\n]*__all__", data))
    return listed if mentions == seen else None


def _makes_names(source: Source) -> bool:
    data = source.data
    if any(source.has(word) and re.search(pattern, data) for word, pattern in _MAKES_NAMES):
        return True
    if not source.has(b"exec(", b"locals()", b"vars()"):
        return False
    places = (match.start() for match in _MAKES_NAMES_AT_TOP.finditer(data))
    return any(source.node_at(at, "function_definition", "string") is None for at in places)


def _hands_itself_over(source: Source, node: Node) -> bool:
    """A bare call such as `install_lazy_names(__name__)`."""
    if node.type != "call" or not (arguments := node.child_by_field_name("arguments")):
        return False
    is_logging = "log" in source.field(node, "function").lower()
    return not is_logging and "__name__" in map(source.text, arguments.named_children)
