"""Where a file gives a global's name a meaning of its own."""

from collections.abc import Iterator

from tree_sitter import Node

from vglint.languages.typescript.definitions import bound_names
from vglint.languages.typescript.resolution.syntax import mentions
from vglint.model.memo import once
from vglint.syntax.source import Source

FUNCTIONS = (
    "arrow_function",
    "function_declaration",
    "function_expression",
    "generator_function",
    "generator_function_declaration",
    "method_definition",
)
_BLOCKS = ("statement_block", "for_statement", "for_in_statement", "switch_body")
_SCOPES = (*FUNCTIONS, *_BLOCKS, "catch_clause")
_BINDERS = (
    *FUNCTIONS,
    *("variable_declarator", "formal_parameters", "catch_clause", "for_in_statement"),
    *("class_declaration", "import_statement", "ambient_declaration"),
)
GLOBAL_OBJECTS = ("globalThis", "window", "self", "global")


def is_shadowed(source: Source, name: Node) -> bool:
    """Whether a declaration in this file, rather than the global, is what an identifier means."""
    scopes = _scopes_binding(source, source.text(name))
    return None in scopes or binding_scope(source, name) is not None


def binding_scope(source: Source, name: Node) -> Node | None:
    """The innermost function or block that declares an identifier; None for the whole file."""
    scopes = _scopes_binding(source, source.text(name))
    scope = source.enclosing(name, *_SCOPES) if len(scopes) > (None in scopes) else None
    while scope is not None and scope not in scopes:
        scope = source.enclosing(scope, *_SCOPES)
    return scope


@once
def _scopes_binding(source: Source, name: str) -> set[Node | None]:
    """None stands for the whole file."""
    starts = (at for at, end in mentions(source, name) if not source.data.startswith(b".", end))
    binders = {source.node_at(start, *_BINDERS) for start in starts}
    return {
        _scope_of(source, binder, bound)
        for binder in filter(None, binders)
        for bound in _names_declared_by(source, binder).get(name, ())
        if not _is_the_global(source, binder, name)
    }


@once
def _names_declared_by(source: Source, binder: Node) -> dict[str, list[Node]]:
    by_name: dict[str, list[Node]] = {}
    for bound in _declared_by(source, binder):
        by_name.setdefault(source.text(bound), []).append(bound)
    return by_name


def _declared_by(source: Source, binder: Node) -> Iterator[Node]:
    if binder.type == "import_statement":
        for name in source.within(binder, "identifier"):
            specifier = source.enclosing(name, "import_specifier")
            if specifier is None or specifier.end_byte == name.end_byte:
                yield name
    elif binder.type == "formal_parameters":
        yield from bound_names(binder)
    elif binder.type != "for_in_statement" or binder.child_by_field_name("kind"):
        for part in filter(None, map(binder.child_by_field_name, ("name", "parameter", "left"))):
            yield from [part] if part.type == "type_identifier" else bound_names(part)


def _scope_of(source: Source, binder: Node, bound: Node) -> Node | None:
    if binder.type == "formal_parameters":
        # Those of a function type or a signature bind nothing.
        return binder.parent or binder
    if binder.type == "variable_declarator":
        declaration = source.enclosing(binder, "variable_declaration", "lexical_declaration")
        is_hoisted = declaration is not None and declaration.type == "variable_declaration"
        return source.enclosing(binder, *(FUNCTIONS if is_hoisted else _BLOCKS))
    if binder.type.endswith("_declaration"):
        return source.enclosing(binder, *_BLOCKS)
    return source.enclosing(bound, *_SCOPES)


def _is_the_global(source: Source, binder: Node, name: str) -> bool:
    """`declare const x`, `const { x } = globalThis` and `import x from "node:x"` change nothing."""
    if source.enclosing(binder, "ambient_declaration"):
        return True
    origin = source.field(binder, "value") or source.field(binder, "source")
    if binder.type == "import_statement" or origin.startswith("require("):
        return origin.removeprefix("require").strip("()\"'").removeprefix("node:") == name
    return origin.removesuffix(f".{name}") in GLOBAL_OBJECTS
