"""The adapter of each language. Each is imported on first use, since most projects need few."""

from functools import cache

from vglint.index.index import Language
from vglint.syntax.dialects import GO, PYTHON, RUST, TYPESCRIPT, Dialect
from vglint.syntax.source import Source


@cache
def language_named(name: str) -> Language:
    if name == PYTHON:
        from vglint.languages.python.adapter import LANGUAGE
    elif name == TYPESCRIPT:
        from vglint.languages.typescript.adapter import LANGUAGE
    elif name == GO:
        from vglint.languages.go.adapter import LANGUAGE
    elif name == RUST:
        from vglint.languages.rust.adapter import LANGUAGE
    else:
        return Language()
    return LANGUAGE


def source_of(text: str, dialect: Dialect, parse_seconds: float = 5) -> Source:
    return Source(text, dialect, language_named(dialect.language).syntax, parse_seconds)
