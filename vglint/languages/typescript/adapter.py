"""The hooks that the engine calls."""

from vglint.languages.language import Language
from vglint.languages.typescript.backport import backport
from vglint.languages.typescript.definitions import definitions
from vglint.languages.typescript.regions import is_program, regions
from vglint.languages.typescript.roles import roles
from vglint.languages.typescript.suppressions import suppressions

LANGUAGE = Language(
    comment_kinds=("comment",),
    backport=backport,
    definitions=definitions,
    regions=regions,
    suppressions=suppressions,
    facts=(is_program,),
    roles=roles,
)
