"""The hooks that the engine calls."""

from vglint.languages.go.backport import backport
from vglint.languages.go.definitions import definitions
from vglint.languages.go.header import header
from vglint.languages.go.roles import roles
from vglint.languages.go.suppressions import suppressions
from vglint.languages.language import Language

LANGUAGE = Language(
    comment_kinds=("comment",),
    backport=backport,
    definitions=definitions,
    suppressions=suppressions,
    facts=(header,),
    roles=roles,
)
