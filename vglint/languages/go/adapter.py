"""The hooks that the engine calls."""

from vglint.languages.go.advice import HABITS, IMPORTING
from vglint.languages.go.backport import backport
from vglint.languages.go.declarations import declarations
from vglint.languages.go.definitions import definitions
from vglint.languages.go.evaluator import GoEvaluator
from vglint.languages.go.header import header
from vglint.languages.go.literals import LITERALS
from vglint.languages.go.references import references
from vglint.languages.go.resolution.imports import gaps, imports, unit
from vglint.languages.go.resolution.mod_file import manifest
from vglint.languages.go.resolution.names import missing_names, selections
from vglint.languages.go.roles import roles
from vglint.languages.go.scopes import declarers
from vglint.languages.go.suppressions import suppressions
from vglint.semantic.language import TypedLanguage
from vglint.syntax.source import Syntax

LANGUAGE = TypedLanguage(
    syntax=Syntax(
        comment_kinds=("comment",),
        backport=backport,
        definitions=definitions,
        suppressions=suppressions,
        literals=LITERALS,
        declarers=declarers,
    ),
    facts=(header, declarations, selections, references),
    roles=roles,
    imports=imports,
    gaps=gaps,
    missing_names=missing_names,
    unit=unit,
    manifest=manifest,
    evaluator=GoEvaluator,
    references=references,
    declarations=lambda file: file.fact(declarations).by_key,
    importing=IMPORTING,
    habits=HABITS,
)
