"""The names and owners of TypeScript's and JavaScript's functions."""

from vglint.api import Node, Source
from vglint.languages.typescript.scopes import FUNCTIONS

from .function import Context, Grammar

CLASSES = ("class_declaration", "abstract_class_declaration", "class")


def _context(source: Source, function: Node) -> Context:
    name = source.field(function, "name")
    holder = source.enclosing(function, "variable_declarator", "public_field_definition")
    is_held = holder is not None and holder.child_by_field_name("value") == function
    if holder and is_held:
        name = source.field(holder, "name")
    scope = source.enclosing(function, "object", *CLASSES, *FUNCTIONS)
    is_reassignable = False
    if is_held and (declaration := source.enclosing(function, "lexical_declaration")):
        is_reassignable = source.field(declaration, "kind") == "let"
    if scope is not None and scope.type in CLASSES:
        is_guard = name == "constructor" or any(one.type == "set" for one in function.children)
        return Context(name, source.field(scope, "name"), scope, is_replaceable=is_guard)
    # An object of functions that throw is a default value, as for a React context.
    is_member = scope is not None and scope.type == "object"
    return Context(
        name,
        source.field(holder, "name") if holder and is_member else "",
        is_replaceable=is_member or is_reassignable or not name,
    )


GRAMMAR = Grammar(FUNCTIONS, _context)
