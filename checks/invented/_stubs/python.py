"""Python's ways to declare a function without writing it."""

import re

from vglint.api import Node, Source

from .function import Context, Grammar

_DECLARING_DECORATOR = r"(?i)@[\w.]*(?:abstract|overload|dispatch|hookspec|deprecated)"
# Any other decorator may supply the body, or use the function only as a token.
_TRANSPARENT_DECORATOR = (
    r"@(?:\w+\.)*(?:staticmethod|classmethod|(?:cached_)?property|override|(?:lru_)?cache"
    r"|get|post|put|patch|delete|route|command|task|tool)\b"
)
_SCOPES = ("class_definition", "function_definition")


def _context(source: Source, function: Node) -> Context:
    scope = source.enclosing(function, *_SCOPES)
    owner = scope if scope is not None and scope.type == "class_definition" else None
    bases = source.field(owner, "superclasses") if owner else ""
    name = source.field(function, "name")
    decorators = _decorators(source, function)
    branch = source.enclosing(function, "if_statement", "try_statement")
    return Context(
        name,
        source.field(owner, "name") if owner else "",
        owner,
        is_declaration=bool(
            any(re.match(_DECLARING_DECORATOR, one) for one in decorators)
            or re.search(r"\b(?:Protocol|Interface)\b", bases)
            or (branch and source.field(branch, "condition").endswith("TYPE_CHECKING"))
        ),
        # Raising in a special or private method is how a class forbids the operation.
        is_replaceable=bool(
            branch
            or (scope and not owner)
            or name.startswith("__")
            or (owner and name.startswith("_"))
            or not all(re.match(_TRANSPARENT_DECORATOR, one) for one in decorators)
        ),
    )


def _decorators(source: Source, function: Node) -> list[str]:
    decorated = source.node_at(function.start_byte, "decorated_definition")
    if decorated is None or decorated.child_by_field_name("definition") != function:
        return []
    return [source.text(one) for one in decorated.children if one.type == "decorator"]


GRAMMAR = Grammar(("function_definition",), _context)
