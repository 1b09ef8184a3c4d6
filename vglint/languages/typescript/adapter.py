"""The hooks that the engine calls."""

from vglint.languages.typescript.backport import backport
from vglint.languages.typescript.definitions import definitions
from vglint.languages.typescript.linter_settings import switched_off
from vglint.languages.typescript.literals import LITERALS
from vglint.languages.typescript.regions import is_program, regions
from vglint.languages.typescript.resolution.erasure import runs_on_load
from vglint.languages.typescript.resolution.exports import declared_modules, exports
from vglint.languages.typescript.resolution.imports import gaps, imports
from vglint.languages.typescript.resolution.manifests import manifest
from vglint.languages.typescript.resolution.missing import missing_mocks, missing_names
from vglint.languages.typescript.resolution.mocks import mocks
from vglint.languages.typescript.resolution.requests import requests
from vglint.languages.typescript.roles import roles
from vglint.languages.typescript.scopes import declarers
from vglint.languages.typescript.suppressions import suppressions
from vglint.languages.typescript.types.additions import additions
from vglint.languages.typescript.types.advice import HABITS, IMPORTING
from vglint.languages.typescript.types.declarations import declarations
from vglint.languages.typescript.types.evaluator import TypeScriptEvaluator
from vglint.languages.typescript.types.guards import is_guarded
from vglint.languages.typescript.types.references import references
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
        is_program,
        requests,
        exports,
        declared_modules,
        mocks,
        declarations,
        references,
        additions,
    ),
    roles=roles,
    inherited_markers=switched_off,
    imports=imports,
    gaps=gaps,
    missing_names=missing_names,
    missing_mocks=missing_mocks,
    runs_on_load=runs_on_load,
    manifest=manifest,
    evaluator=TypeScriptEvaluator,
    references=references,
    declarations=lambda file: file.fact(declarations).by_key,
    is_guarded=is_guarded,
    importing=IMPORTING,
    habits=HABITS,
)
