"""What a language adapter provides."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from vglint.languages.dialects import TEXT
from vglint.model.outline import Definition, Region, Suppression
from vglint.model.resolution import Gap, Import, Manifest, MissingName
from vglint.model.roles import Role

if TYPE_CHECKING:
    from vglint.index.file import SourceFile
    from vglint.index.index import Index
    from vglint.languages.facts import Fact
    from vglint.languages.source import Source


@dataclass(frozen=True, kw_only=True)
class Language:
    """Hooks that take a Source see one file's bytes and are cached; the others see the project."""

    comment_kinds: tuple[str, ...] = ()
    backport: Callable[[bytes], bytes] = lambda data: data
    """Respells syntax that is newer than the grammar, keeping every byte offset and newline."""
    definitions: Callable[[Source], Iterable[Definition]] = lambda source: ()
    regions: Callable[[Source], Iterable[Region]] = lambda source: ()
    suppressions: Callable[[Source], Iterable[Suppression]] = lambda source: ()
    """Those meant for the language's own linters and compilers."""
    facts: tuple[Fact[Any], ...] = ()
    """Gathered from every file while its tree is at hand."""
    roles: Callable[[SourceFile, Role], Role] = lambda file, by_folder: by_folder
    """Corrects the roles that a file's folders suggest, by the language's own conventions."""
    inherited_markers: Callable[[SourceFile], Collection[str]] = lambda file: ()
    """Markers, as `tool:code`, that other files switch on for the whole of this one."""
    imports: Callable[[SourceFile], Iterable[Import]] = lambda file: ()
    """Every module that the file names, resolved. One that it may do without has no absence."""
    missing_names: Callable[[SourceFile], Iterable[MissingName]] = lambda file: ()
    missing_mocks: Callable[[SourceFile], Iterable[MissingName]] = lambda file: ()
    gaps: Callable[[SourceFile], Iterable[Gap]] = lambda file: ()
    unit: Callable[[SourceFile], str | None] = attrgetter("path")
    """The path that stands for the file in cycles; None if it takes no part in them."""
    runs_on_load: Callable[[SourceFile, Import], bool] = lambda file, statement: True
    """A closer and costlier look at an eager import, asked only where it may close a cycle."""
    manifest: Callable[[Index, str], Manifest] = lambda index, path: Manifest()
    """Reads a file that `manifest_language` gives to this language."""


@cache
def language_named(name: str) -> Language:
    if name == TEXT:
        return Language()
    language: Language = import_module(f"vglint.languages.{name}.adapter").LANGUAGE
    return language
