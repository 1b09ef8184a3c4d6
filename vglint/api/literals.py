"""String literals, and what the code around one does with it."""

from vglint.languages.literals import (
    Literal,
    Use,
    Way,
    literal_at,
    literals_between,
    uses_of,
)

__all__ = ["Literal", "Use", "Way", "literal_at", "literals_between", "uses_of"]
