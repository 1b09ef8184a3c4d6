"""The untouched files that a change may have broken.

Resolving every import to find them would cost as much as a scan. But a file can only depend on a
name or a module that it mentions, so a search of the text finds them all, and a few more.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from vglint.index.change import Change, FileChange
from vglint.index.description import signature
from vglint.index.index import Index, SourceFile
from vglint.index.mentions import mentioning, text_of, word_filters
from vglint.index.tables import Table
from vglint.model.memo import once
from vglint.model.outline import Kind
from vglint.model.paths import FOLDER_MODULES, module_name, stem_of
from vglint.model.words import word_set
from vglint.semantic.changes import Reach, altered, dependents
from vglint.semantic.language import typed_language
from vglint.syntax.dialects import CODE, TEXT, manifest_language

_WORD = re.compile(r"[^\W\d]\w*")
_PASSES_EVERYTHING_ON = re.compile(
    r"(?:import|export(?: type)?|::|\.)\s*\*|\.\.\.|require\(|extern"
)
_KEYWORDS = word_set(
    "as const crate def default else enum export false from func function if import let mod package"
    " pub self static super true type use var False None True"
)
_USED_UNNAMED = re.compile(r"export default|__getattr__")
_ALIAS = re.compile(r"\b(\w+) as (\w+)")
_HAS_A_BODY = (Kind.FUNCTION, Kind.METHOD, Kind.CLASS, Kind.INTERFACE)
# Past this many names, one pass of the rules is quicker than the search.
_MOST_NAMES = 200


@dataclass
class _Trail:
    """What leads from the changed files of one language to others."""

    is_everywhere: bool = False
    mentioned: set[str] = field(default_factory=set)
    """Names that may be gone or different."""
    spreading: dict[Reach, set[str]] = field(default_factory=lambda: defaultdict(set))
    """Names whose change may be felt where they are not mentioned."""
    unused: set[str] = field(default_factory=set)
    """Names that a file no longer uses, which may leave their definitions idle."""
    folders: set[str] = field(default_factory=set)

    def paths(self, index: Index, language: str) -> Collection[str]:
        for reach, names in () if self.is_everywhere else self.spreading.items():
            self._spread(index, language, names, reach)
        if self.is_everywhere or len(self.mentioned) > _MOST_NAMES:
            return index.own_paths(language)
        paths = {file.path for file in mentioning(index, language, self.mentioned)}
        if self.unused or self.folders:
            rows = _homes.rows(index, language)
            keys = (*self.unused, *(f"{folder}/" for folder in self.folders))
            paths.update(path for key in keys for path, _ in rows.get(key, ()))
        return paths

    def _spread(self, index: Index, language: str, names: set[str], reach: Reach) -> None:
        """A value's user need not name its type: it may only call what returns it."""
        fresh = set(names)
        while fresh and len(self.mentioned) <= _MOST_NAMES:
            self.mentioned |= fresh
            names |= fresh
            users = mentioning(index, language, fresh)
            fresh = (
                {name for file in users for name in _passed_on(file, fresh, reach)} - names - {""}
            )


@Table
def _homes(file: SourceFile) -> Iterator[tuple[str, None]]:
    """Each file by its folder, by its module's name and by the names that it defines."""
    names = {f"{file.folder}/", module_name(file.path), *(one.name for one in file.definitions)}
    return ((name, None) for name in names)


def prepare_search(index: Index, language: str) -> None:
    """Fills the tables that the first edit would otherwise wait for."""
    word_filters.rows(index, language)
    _homes.rows(index, language)


def _passed_on(file: SourceFile, names: set[str], reach: Reach) -> Iterator[str]:
    aliases = {alias for name, alias in _aliases(file) if name in names}
    return dependents(typed_language(file).declarations(file).values(), names | aliases, reach)


@once
def _aliases(file: SourceFile) -> list[tuple[str, str]]:
    lines = (line for line in text_of(file).split("\n") if " as " in line)
    return [pair for line in lines for pair in _ALIAS.findall(line)]


@once
def affected_files(change: Change) -> list[SourceFile]:
    trails = {language: _Trail() for language in CODE}
    is_laid_out_alike = change.before.layout is change.after.layout
    for path in () if is_laid_out_alike else change.before.paths - change.after.paths:
        for trail in trails.values():
            trail.mentioned.add(module_name(path))
    for edit in change.files:
        if language := manifest_language(edit.file.path):
            trails[language].is_everywhere = True
        elif edit.file.language != TEXT:
            _follow(edit, trails[edit.file.language])
    index = change.after
    paths = {path for language, trail in trails.items() for path in trail.paths(index, language)}
    return [file for path in sorted(paths) if not (file := index.files[path]).is_edited]


def _follow(edit: FileChange, trail: _Trail) -> None:
    before, after = edit.before, edit.after
    sides = [file for file in (before, after) if file]
    is_in_place = len(sides) == 2 and sides[0].path == sides[1].path
    kept = after if is_in_place else None
    lost_lines = list(_lost_lines(before, kept))
    lost = _interface(before) - _interface(kept)
    names = {name for name, *_ in lost}
    names.update(word for line in lost_lines for word in _WORD.findall(line))
    trail.unused |= _words_in(before) - _words_in(after) - {name for name, *_ in lost}
    trail.is_everywhere |= any(map(_PASSES_EVERYTHING_ON.search, lost_lines))
    trail.mentioned |= names - _KEYWORDS
    old, new = (typed_language(one).declarations(one) if one else {} for one in (before, after))
    # Nothing can have used a new file's names without being broken already.
    for name, reach in altered(old, new) if before else ():
        into = trail.mentioned if reach is Reach.USES else trail.spreading[reach]
        into.update(filter(None, [name]))
    if lost_lines or not is_in_place or any(_USED_UNNAMED.search(head) for *_, head in lost):
        trail.mentioned.update(module_name(file.path) for file in sides)
        trail.folders.update(file.folder for file in sides)
    # An import of a folder, such as `..`, need not name anything.
    if not is_in_place and any(stem_of(file.path) in FOLDER_MODULES for file in sides):
        trail.is_everywhere = True


def _interface(file: SourceFile | None) -> set[tuple[str, str, bool, str]]:
    if file is None:
        return set()
    return {(d.name, d.parent, d.exported, signature(file, d)) for d in file.definitions}


def _lost_lines(before: SourceFile | None, after: SourceFile | None) -> Iterator[str]:
    """The lines outside any body that are gone, and were not merely added to."""
    old, new = _outer_lines(before), _outer_lines(after)
    added = [set(_WORD.findall(line)) for line in new - old][:_MOST_NAMES]
    for line in old - new:
        words = set(_WORD.findall(line))
        if " as " in line or not any(words < others for others in added):
            yield line


def _outer_lines(file: SourceFile | None) -> Counter[str]:
    if file is None:
        return Counter()
    lines = [line.strip() for line in file.lines]
    for definition in file.definitions:
        if definition.kind in _HAS_A_BODY:
            rows = slice(definition.first_row - 1, definition.last_row)
            lines[rows] = [""] * len(lines[rows])
    return Counter(line for line in lines if line and not line.startswith(("//", "# ", "/*", "* ")))


def _words_in(file: SourceFile | None) -> set[str]:
    return set(_WORD.findall("\n".join(file.lines))) if file else set()
