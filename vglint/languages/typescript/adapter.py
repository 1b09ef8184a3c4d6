"""The hooks that the engine calls."""

from vglint.index.index import Language
from vglint.languages.typescript.backport import backport
from vglint.languages.typescript.definitions import definitions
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
from vglint.languages.typescript.suppressions import suppressions
from vglint.syntax.source import Syntax

LANGUAGE = Language(
    syntax=Syntax(
        comment_kinds=("comment",),
        backport=backport,
        definitions=definitions,
        regions=regions,
        suppressions=suppressions,
        literals=LITERALS,
    ),
    facts=(is_program, requests, exports, declared_modules, mocks),
    roles=roles,
    imports=imports,
    gaps=gaps,
    missing_names=missing_names,
    missing_mocks=missing_mocks,
    runs_on_load=runs_on_load,
    manifest=manifest,
)
