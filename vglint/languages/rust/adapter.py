"""The hooks that the engine calls."""

from vglint.languages.rust.backport import backport
from vglint.languages.rust.declarations import module_declarations
from vglint.languages.rust.definitions import definitions
from vglint.languages.rust.literals import LITERALS
from vglint.languages.rust.regions import regions
from vglint.languages.rust.resolution.dependencies import manifest
from vglint.languages.rust.resolution.imports import gaps, imports, is_shipped, missing_names, unit
from vglint.languages.rust.resolution.scopes import file_scopes
from vglint.languages.rust.roles import inherited_markers, roles
from vglint.languages.rust.suppressions import suppressions
from vglint.languages.rust.types.advice import HABITS, IMPORTING
from vglint.languages.rust.types.declarations import declarations, outline
from vglint.languages.rust.types.evaluator import RustEvaluator
from vglint.languages.rust.types.guards import is_guarded
from vglint.languages.rust.types.references import references
from vglint.languages.rust.types.scopes import declarers
from vglint.semantic.language import TypedLanguage
from vglint.syntax.source import Syntax

LANGUAGE = TypedLanguage(
    syntax=Syntax(
        comment_kinds=("line_comment", "block_comment"),
        backport=backport,
        definitions=definitions,
        regions=regions,
        suppressions=suppressions,
        literals=LITERALS,
        declarers=declarers,
    ),
    facts=(module_declarations, file_scopes, declarations, references),
    roles=roles,
    inherited_markers=inherited_markers,
    imports=imports,
    gaps=gaps,
    missing_names=missing_names,
    unit=unit,
    runs_on_load=is_shipped,
    manifest=manifest,
    evaluator=RustEvaluator,
    references=references,
    declarations=lambda file: outline(file.fact(declarations)),
    is_guarded=is_guarded,
    importing=IMPORTING,
    habits=HABITS,
)
