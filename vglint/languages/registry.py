"""The adapter of each language. Each is imported on first use, since most projects need few."""

from functools import cache

from vglint.index.index import Language
from vglint.syntax.dialects import GO, PYTHON, RUST, TYPESCRIPT, Dialect
from vglint.syntax.source import Source


@cache
def language_named(name: str) -> Language:
    if name == PYTHON:
        from vglint.languages.python import adapter as python

        return python.LANGUAGE
    if name == TYPESCRIPT:
        from vglint.languages.typescript import adapter as typescript

        return typescript.LANGUAGE
    if name == GO:
        from vglint.languages.go import adapter as go

        return go.LANGUAGE
    if name == RUST:
        from vglint.languages.rust import adapter as rust

        return rust.LANGUAGE
    return Language()


def source_of(text: str, dialect: Dialect, parse_seconds: float = 5) -> Source:
    return Source(text, dialect, language_named(dialect.language).syntax, parse_seconds)
