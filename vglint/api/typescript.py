"""What rules may ask about TypeScript and JavaScript."""

from vglint.languages.typescript.scopes import FUNCTIONS, GLOBAL_OBJECTS, is_shadowed
from vglint.languages.typescript.suppressions import compiler_directives

__all__ = ["FUNCTIONS", "GLOBAL_OBJECTS", "compiler_directives", "is_shadowed"]
