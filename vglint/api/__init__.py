"""The rule API: all that a plugin or a built-in rule may import. See docs/writing-rules.md."""

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from vglint.config.schema import Options
from vglint.engine.rule import Rule, file_rule, project_rule
from vglint.index.file import SourceFile
from vglint.index.index import Index
from vglint.languages.dialects import CODE, GO, PYTHON, RUST, TEXT, TYPESCRIPT
from vglint.languages.facts import Fact, fact
from vglint.languages.outline import definitions, regions, syntax_errors
from vglint.languages.source import Source
from vglint.model.errors import nearest_name
from vglint.model.findings import Diagnostic, Related, Severity
from vglint.model.memo import once
from vglint.model.outline import Definition, Kind, Region
from vglint.model.paths import folders_up, join
from vglint.model.roles import NOT_OURS, NOT_PRODUCTION, Role
from vglint.model.span import Span
from vglint.model.text import digest
from vglint.model.words import words_of

__all__ = [
    "CODE",
    "GO",
    "NOT_OURS",
    "NOT_PRODUCTION",
    "PYTHON",
    "RUST",
    "TEXT",
    "TYPESCRIPT",
    "Definition",
    "Diagnostic",
    "Fact",
    "Index",
    "Kind",
    "Node",
    "Options",
    "Region",
    "Related",
    "Role",
    "Rule",
    "Severity",
    "Source",
    "SourceFile",
    "Span",
    "Struct",
    "definitions",
    "digest",
    "fact",
    "file_rule",
    "folders_up",
    "join",
    "nearest_name",
    "once",
    "project_rule",
    "regions",
    "replace",
    "syntax_errors",
    "words_of",
]
