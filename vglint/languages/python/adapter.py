"""The hooks that the engine calls."""

from vglint.languages.python.backport import backport
from vglint.languages.python.literals import LITERALS
from vglint.languages.python.manifests.reading import manifest
from vglint.languages.python.names.namespace import namespace
from vglint.languages.python.names.patches import patches
from vglint.languages.python.names.quoted import quoted_modules
from vglint.languages.python.names.statements import imported
from vglint.languages.python.names.tweaks import tweaks
from vglint.languages.python.outline import definitions, regions
from vglint.languages.python.programs import program_signs
from vglint.languages.python.resolution.imports import gaps, imports, runs_on_load
from vglint.languages.python.resolution.missing import missing_names
from vglint.languages.python.resolution.mocks import missing_mocks
from vglint.languages.python.roles import roles
from vglint.languages.python.ruff_settings import per_file_ignores
from vglint.languages.python.suppressions import suppressions
from vglint.languages.python.types.advice import HABITS, IMPORTING
from vglint.languages.python.types.declarations import declarations
from vglint.languages.python.types.evaluator import PythonEvaluator
from vglint.languages.python.types.guards import is_guarded
from vglint.languages.python.types.references import references
from vglint.languages.python.types.scopes import declarers
from vglint.semantic.language import TypedLanguage
from vglint.syntax.source import Syntax

LANGUAGE = TypedLanguage(
    syntax=Syntax(
        comment_kinds=("comment",),
        backport=backport,
        definitions=definitions,
        regions=regions,
        suppressions=suppressions,
        literals=LITERALS,
        declarers=declarers,
    ),
    facts=(
        program_signs,
        imported,
        quoted_modules,
        namespace,
        patches,
        tweaks,
        declarations,
        references,
    ),
    roles=roles,
    inherited_markers=per_file_ignores,
    imports=imports,
    gaps=gaps,
    missing_names=missing_names,
    missing_mocks=missing_mocks,
    runs_on_load=runs_on_load,
    manifest=manifest,
    evaluator=PythonEvaluator,
    references=references,
    declarations=lambda file: file.fact(declarations).by_name,
    is_guarded=is_guarded,
    importing=IMPORTING,
    habits=HABITS,
)
