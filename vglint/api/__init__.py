"""The rule API: all that a plugin may import. See docs/writing-rules.md."""

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from vglint.config.schema import Options
from vglint.engine.rule import file_rule, project_rule
from vglint.index.index import Index, SourceFile
from vglint.model.findings import Diagnostic, Finding, Related, Severity
from vglint.model.fixes import Fix, TextEdit
from vglint.model.memo import once
from vglint.model.outline import Definition, Kind
from vglint.model.roles import NOT_OURS, NOT_PRODUCTION, Role
from vglint.model.span import Span
from vglint.model.text import digest
from vglint.syntax.dialects import CODE, GO, PYTHON, RUST, TEXT, TYPESCRIPT
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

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
    "Finding",
    "Fix",
    "Index",
    "Kind",
    "Node",
    "Options",
    "Related",
    "Role",
    "Severity",
    "Source",
    "SourceFile",
    "Span",
    "Struct",
    "TextEdit",
    "digest",
    "fact",
    "file_rule",
    "once",
    "project_rule",
    "replace",
]
