"""The names that a file binds, and the bytes in which each holds."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from vglint.model.memo import once
from vglint.semantic.scopes import Scopes
from vglint.syntax.source import Source

FUNCTIONS = (
    "arrow_function",
    "function_declaration",
    "function_expression",
    "generator_function",
    "generator_function_declaration",
    "method_definition",
)
SIGNATURES = (
    *("function_signature", "method_signature", "abstract_method_signature", "call_signature"),
    *("construct_signature", "function_type", "constructor_type"),
)
CLASSES = ("class_declaration", "abstract_class_declaration")
NAMESPACES = ("internal_module", "module")
TYPES = ("interface_declaration", "type_alias_declaration")
GLOBAL_OBJECTS = ("globalThis", "window", "self", "global")
WHOLE_MODULE = "*"
_BLOCKS = ("statement_block", "for_statement", "for_in_statement", "switch_body")
_NAMED_FUNCTIONS = ("function_declaration", "generator_function_declaration", "function_signature")
_SELF_NAMED = ("function_expression", "generator_function", "class")
_HOISTS = (*FUNCTIONS, *NAMESPACES, "class_static_block")

Path = tuple[str, ...] | None


class Site(NamedTuple):
    node: Node
    """The declaration, declarator, parameter, loop or import."""
    scope: Node | None
    """None for the whole file."""
    path: Path = ()
    """The keys that lead from the value to this name. None if it is not taken by key."""


class Bindings:
    """A name may mean one thing as a value and another as a type."""

    def __init__(self, source: Source) -> None:
        self.values: Scopes[Site] = Scopes()
        self.types: Scopes[Site] = Scopes()
        """Namespaces too."""
        self._source = source
        self._bind_imports()
        self._bind_variables()
        self._bind_functions()
        self._bind_declarations()
        self._bind_type_variables()

    def site(self, name: str, offset: int) -> Site | None:
        found = self.values.binding(name, offset) or self.types.binding(name, offset)
        return found.site if found else None

    def _bind(self, name: Node | None, site: Site, *spaces: Scopes[Site]) -> None:
        start, end = site.scope.byte_range if site.scope else (0, len(self._source.data))
        for space in spaces if name else ():
            space.bind(self._source.text(name).partition(".")[0], start, end, site)

    def _bind_pattern(self, pattern: Node | None, node: Node, scope: Node | None) -> None:
        for name, path in bound(self._source, pattern) if pattern else ():
            self._bind(name, Site(node, scope, path), self.values)

    def _bind_imports(self) -> None:
        source = self._source
        for statement in source.nodes("import_statement", "import_alias"):
            block = source.enclosing(statement, *_BLOCKS)
            for name, original in _imported(source, statement):
                self._bind(name, Site(statement, block, (original,)), self.values, self.types)

    def _bind_variables(self) -> None:
        source = self._source
        for statement in source.nodes("lexical_declaration", "variable_declaration"):
            is_hoisted = statement.type == "variable_declaration"
            scope = (
                self._hoisted(statement) if is_hoisted else source.enclosing(statement, *_BLOCKS)
            )
            for one in statement.named_children:
                self._bind_pattern(one.child_by_field_name("name"), one, scope)
        for loop in source.nodes("for_in_statement"):
            if kind := source.field(loop, "kind"):
                scope = self._hoisted(loop) if kind == "var" else loop
                self._bind_pattern(loop.child_by_field_name("left"), loop, scope)
        for clause in source.nodes("catch_clause"):
            self._bind_pattern(clause.child_by_field_name("parameter"), clause, clause)
        # The grammar reads `using x = y` as an assignment.
        for one in source.nodes("assignment_expression") if source.has(b"using ") else ():
            if source.data.startswith(b"using ", one.start_byte):
                scope = source.enclosing(one, *_BLOCKS)
                self._bind_pattern(one.child_by_field_name("left"), one, scope)

    def _hoisted(self, statement: Node) -> Node | None:
        owner = self._source.enclosing(statement, *_HOISTS, "ambient_declaration")
        if owner and owner.type == "ambient_declaration":
            # Of these, only `declare global` has a block of its own.
            last = owner.children[-1]
            return last if last.type == "statement_block" else self._hoisted(owner)
        return owner and owner.child_by_field_name("body")

    def _bind_functions(self) -> None:
        for function in self._source.nodes(*FUNCTIONS, *SIGNATURES):
            if listing := function.child_by_field_name("parameters"):
                for one in listing.named_children:
                    self._bind_pattern(one.child_by_field_name("pattern"), one, function)
            elif only := function.child_by_field_name("parameter"):
                self._bind(only, Site(only, function), self.values)

    def _bind_declarations(self) -> None:
        source = self._source
        for node in source.nodes(
            *_NAMED_FUNCTIONS, *CLASSES, *TYPES, *NAMESPACES, "enum_declaration"
        ):
            kind, site = node.type, Site(node, source.enclosing(node, *_BLOCKS))
            spaces = [self.values] * (kind not in TYPES) + [self.types] * (
                kind not in _NAMED_FUNCTIONS
            )
            self._bind(node.child_by_field_name("name"), site, *spaces)
        for node in source.nodes(*_SELF_NAMED):
            self._bind(node.child_by_field_name("name"), Site(node, node), self.values, self.types)
        for body in source.nodes("enum_body"):
            for one in body.named_children:
                self._bind(one.child_by_field_name("name") or one, Site(one, body), self.values)

    def _bind_type_variables(self) -> None:
        source = self._source
        for listing in source.nodes("type_parameters"):
            owner = listing.parent
            for one in listing.named_children:
                self._bind(one.child_by_field_name("name"), Site(one, owner), self.types)
        for node in source.nodes("infer_type"):
            scope = source.enclosing(node, "statement_block", *TYPES)
            self._bind(node.named_child(0), Site(node, scope), self.types)
        for node in source.nodes("index_signature"):
            clause = next((one for one in node.children if one.type == "mapped_type_clause"), node)
            self._bind(clause.child_by_field_name("name"), Site(node, node), self.types)


@once
def bindings(source: Source) -> Bindings:
    return Bindings(source)


def bound(source: Source, pattern: Node) -> list[tuple[Node, Path]]:
    """The names that a pattern binds, in source order."""
    if pattern.type == "identifier":
        return [(pattern, ())]
    found: list[tuple[Node, Path]] = []
    pending: list[tuple[Node | None, Path]] = [(pattern, ())]
    while pending:
        node, path = pending.pop()
        if node is None:
            continue
        if (kind := node.type) == "identifier":
            found.append((node, path))
        elif kind == "shorthand_property_identifier_pattern":
            found.append((node, _further(path, source.text(node))))
        elif kind == "pair_pattern":
            pending.append(
                (node.child_by_field_name("value"), _further(path, source.field(node, "key")))
            )
        elif kind in ("object_pattern", "array_pattern", "rest_pattern"):
            kept = path if kind == "object_pattern" else None
            pending += ((one, kept) for one in reversed(node.named_children))
        elif kind.endswith("assignment_pattern"):
            # A default value adds its own type.
            pending.append((node.child_by_field_name("left"), None))
    return found


def _further(path: Path, key: str) -> Path:
    return None if path is None else (*path, key)


def _imported(source: Source, statement: Node) -> Iterator[tuple[Node, str]]:
    """Each local name, with the name that it has in its module."""
    for clause in statement.named_children[:1] if statement.type == "import_alias" else ():
        yield clause, ""
    for clause in statement.named_children:
        for part in clause.named_children if clause.type == "import_clause" else (clause,):
            if part.type == "named_imports":
                for one in part.named_children:
                    if name := one.child_by_field_name("name"):
                        yield one.child_by_field_name("alias") or name, source.text(name)
            elif part.type in ("namespace_import", "import_require_clause"):
                yield from ((one, WHOLE_MODULE) for one in part.named_children[:1])
            elif part.type == "identifier" and part is not clause:
                yield part, "default"


def binding_scope(source: Source, name: Node) -> Node | None:
    """The innermost function or block that declares an identifier; None for the whole file."""
    site = bindings(source).site(source.text(name), name.start_byte)
    return site.scope if site else None


def is_shadowed(source: Source, name: Node) -> bool:
    """Whether a declaration in this file, rather than the global, is what an identifier means."""
    word = source.text(name)
    binding = bindings(source).values.binding(word, name.start_byte)
    return binding is not None and not _is_the_global(source, binding.site.node, word)


def _is_the_global(source: Source, binder: Node, name: str) -> bool:
    """`declare const x`, `const { x } = globalThis` and `import x from "node:x"` change nothing."""
    if source.enclosing(binder, "ambient_declaration"):
        return True
    origin = source.field(binder, "value") or source.field(binder, "source")
    if binder.type == "import_statement" or origin.startswith("require("):
        return origin.removeprefix("require").strip("()\"'").removeprefix("node:") == name
    return origin.removesuffix(f".{name}") in GLOBAL_OBJECTS


def declarers(source: Source, name: Node) -> list[Node]:
    binding = bindings(source).values.binding(source.text(name), name.start_byte)
    return [binding.site.node] if binding else []
