"""Whether two short bodies are one recipe in other words."""

from ._bodies import LOCAL, Body
from ._tokens import is_literal, tokens

# An early return, a conditional expression and a temporary variable are matters of taste.
_PHRASING = frozenset({LOCAL, *tokens("= => ? [ ] | & ! as else if is match not return")})
_SAME_OPERATOR = {">": "<", "<=": "<", ">=": "<", "!=": "==", "===": "==", "!==": "=="}
_MOST_GROWTH = 1.5


def is_reworded(one: Body, other: Body) -> bool:
    """The same calls, values and operators, in whatever order."""
    shorter, longer = sorted((len(one.flat), len(other.flat)))
    return longer <= _MOST_GROWTH * shorter and _ingredients(one) == _ingredients(other)


def _ingredients(body: Body) -> set[str]:
    return {_SAME_OPERATOR.get(token, token) for token in body.flat} - _PHRASING


def is_arithmetic(body: Body) -> bool:
    """One statement that names nothing means only what its function's name says."""
    names = (token.strip(".") for token in _ingredients(body) - {"and", "or"})
    return len(body.statements) == 1 and not any(map(str.isidentifier, names))


def substance(body: Body) -> int:
    """A size in which a name or value counts for more than a variable or operator.

    A body that only hands its arguments on has none.
    """
    ingredients = _ingredients(body)
    names = {token for token in ingredients if token[-1].isalnum()}
    is_bare_call = len(body.statements) == 1 and body.calls == 1 and names == ingredients
    if is_bare_call and not any(map(is_literal, names)):
        return 0
    return len(body.flat) + 2 * len(names)
