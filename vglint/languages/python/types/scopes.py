"""Python's names: the scope that binds each, and every statement that gives it a value."""

from enum import Enum, auto
from typing import NamedTuple

from tree_sitter import Node

from vglint.languages.python.names.statements import Start, import_nodes
from vglint.languages.python.names.targets import bound_by
from vglint.model.memo import once
from vglint.semantic.scopes import Scopes
from vglint.syntax.source import Source

FUNCTIONS = ("function_definition", "lambda")
_BLOCKS = (*FUNCTIONS, "class_definition")
_COMPREHENSIONS = (
    "generator_expression",
    "list_comprehension",
    "set_comprehension",
    "dictionary_comprehension",
)
_SEQUENCES = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list")


class How(Enum):
    ASSIGNED = auto()
    UPDATED = auto()
    """By `+=` or the like, which keeps its type."""
    LOOPED = auto()
    ENTERED = auto()
    PARAMETER = auto()
    DEFINED = auto()
    IMPORTED = auto()
    OTHER = auto()


class Site(NamedTuple):
    how: How
    node: Node
    start: Start | None = None
    """What an import brings in."""


class Variable:
    """One name in one scope. Python's bindings hold for the whole of it."""

    __slots__ = ("scope", "sites")

    def __init__(self, scope: Node | None) -> None:
        self.scope = scope
        self.sites: list[Site] = []


class FileScopes:
    def __init__(self, source: Source) -> None:
        self.top: dict[str, Variable] = {}
        self.in_class: dict[int, dict[str, Variable]] = {}
        """By the class's id. These are not seen from its methods."""
        self.local: Scopes[Variable] = Scopes()
        self.binders: set[int] = set()
        """The offsets of the identifiers that bind a name."""
        self.attributes: list[tuple[Node, Site]] = []
        """Each `a.b` that is assigned to."""
        self._source = source
        self._in_function: dict[tuple[int, str], Variable] = {}
        self._of_classes: set[str] = set()
        self._declare_outer_names()
        self._bind_statements()
        self._bind_parameters()
        self._bind_clauses()

    def variable(self, name: str, node: Node) -> Variable | None:
        """The variable that a name means at a node; None if it is the module's, or is unbound."""
        binding = self.local.binding(name, node.start_byte)
        if name in self._of_classes:
            scope = self._scope_around(node)
            is_nearer = scope and not (binding and binding.start > scope.start_byte)
            if scope and is_nearer and name in self.in_class.get(scope.id, ()):
                variable = self.in_class[scope.id][name]
                # Until the class binds it, the name means what it does outside.
                if any(_is_bound_by(site.node, node.start_byte) for site in variable.sites):
                    return variable
        return binding.site if binding and binding.site.scope else None

    def _scope_around(self, node: Node) -> Node | None:
        """A definition's name, defaults and bases belong to the scope outside it."""
        scope = self._source.enclosing(node, *_BLOCKS)
        while scope and (body := scope.child_by_field_name("body")):
            if node.start_byte >= body.start_byte:
                break
            scope = self._source.enclosing(scope, *_BLOCKS)
        return scope

    def _declare_outer_names(self) -> None:
        source = self._source
        for node in source.nodes("global_statement", "nonlocal_statement"):
            scope = self._scope_around(node)
            for name in map(source.text, node.named_children) if scope else ():
                outer = scope and source.enclosing(scope, "function_definition")
                holder = outer if node.type == "nonlocal_statement" else None
                variable = self._variable(name, holder)
                if holder:  # The one that it means may be further out, so its value is unknown.
                    variable.sites.append(Site(How.OTHER, node))
                if scope:
                    self._in_function[scope.id, name] = variable
                    self.local.bind(name, *scope.byte_range, variable)

    def _variable(self, name: str, scope: Node | None) -> Variable:
        if scope is None:
            return self.top.get(name) or self.top.setdefault(name, Variable(None))
        if variable := self._in_function.get((scope.id, name)):
            return variable
        variable = self._in_function[scope.id, name] = Variable(scope)
        if scope.type == "class_definition":
            self.in_class.setdefault(scope.id, {})[name] = variable
            self._of_classes.add(name)
        else:
            extent = scope.child_by_field_name("body") if scope.type in FUNCTIONS else scope
            self.local.bind(name, *(extent or scope).byte_range, variable)
        return variable

    def _bind(self, target: Node | None, scope: Node | None, site: Site) -> None:
        if target is None:
            return
        kind = target.type
        if kind == "identifier":
            self.binders.add(target.start_byte)
            self._variable(self._source.text(target), scope).sites.append(site)
        elif kind == "attribute":
            self.attributes.append((target, site))
        elif kind in _SEQUENCES:
            for part in target.named_children:
                self._bind(part, scope, Site(How.OTHER, site.node))
        elif kind != "subscript":
            for name in bound_by(target):
                self._bind(name, scope, Site(How.OTHER, site.node))

    def _bind_statements(self) -> None:
        source, enclosing = self._source, self._source.enclosing
        for kind, field, how in (
            ("assignment", "left", How.ASSIGNED),
            ("augmented_assignment", "left", How.UPDATED),
            ("for_statement", "left", How.LOOPED),
            ("named_expression", "name", How.ASSIGNED),
            ("function_definition", "name", How.DEFINED),
            ("class_definition", "name", How.DEFINED),
        ):
            for node in source.nodes(kind):
                scope = enclosing(node, *_BLOCKS)
                self._bind(node.child_by_field_name(field), scope, Site(how, node))
        for node, statement in import_nodes(source):
            scope = enclosing(node, *_BLOCKS)
            for name, start in statement.starts():
                self._variable(name, scope).sites.append(Site(How.IMPORTED, node, start))

    def _bind_parameters(self) -> None:
        source = self._source
        for function in source.nodes(*FUNCTIONS):
            parameters = function.child_by_field_name("parameters")
            for one in parameters.named_children if parameters else ():
                name = parameter_name(one)
                if name and name.type == "identifier":
                    self._bind(name, function, Site(How.PARAMETER, one))
        for owner in source.nodes("function_definition", "class_definition"):
            self._bind_type_parameters(owner.child_by_field_name("type_parameters"), owner)
        for alias in source.nodes("type_alias_statement"):
            left = alias.child_by_field_name("left") or alias
            name = left.named_descendant_for_byte_range(left.start_byte, left.start_byte + 1)
            self._bind(name, source.enclosing(alias, *_BLOCKS), Site(How.OTHER, alias))
            for listing in source.within(left, "type_parameter")[:1]:
                self._bind_type_parameters(listing, alias)

    def _bind_type_parameters(self, listing: Node | None, owner: Node) -> None:
        for one in listing.named_children if listing else ():
            name = self._source.text(one).lstrip("*").partition(":")[0].partition("=")[0].strip()
            variable = Variable(owner)
            variable.sites.append(Site(How.OTHER, one))
            self.local.bind(name, *owner.byte_range, variable)

    def _bind_clauses(self) -> None:
        source = self._source
        for clause in source.nodes("for_in_clause"):
            scope = source.enclosing(clause, *_COMPREHENSIONS)
            self._bind(clause.child_by_field_name("left"), scope, Site(How.LOOPED, clause))
        for target in source.nodes("as_pattern_target"):
            site = Site(How.ENTERED, source.enclosing(target, "as_pattern") or target)
            for part in target.named_children or [target]:
                self._bind(part, source.enclosing(target, *_BLOCKS), site)
        for pattern in source.nodes("case_clause"):
            scope = source.enclosing(pattern, *_BLOCKS)
            for part in pattern.named_children:
                if part.type == "case_pattern":
                    self._bind(part, scope, Site(How.OTHER, part))


def _is_bound_by(statement: Node, offset: int) -> bool:
    """A loop, a `with` or a `case` binds its names before its body runs."""
    is_plain = statement.type in ("assignment", *_BLOCKS)
    return (statement.end_byte if is_plain else statement.start_byte) <= offset


def parameter_name(parameter: Node) -> Node | None:
    name: Node | None = parameter
    while name and name.type != "identifier" and name.named_child_count:
        name = name.named_child(0)
    return name if name and name.type == "identifier" else None


@once
def scopes(source: Source) -> FileScopes:
    return FileScopes(source)


def declarers(source: Source, name: Node) -> list[Node]:
    word, known = source.text(name), scopes(source)
    variable = known.variable(word, name) or known.top.get(word)
    return [site.node for site in variable.sites] if variable else []
