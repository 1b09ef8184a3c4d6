"""Which files use which top-level definitions, across the whole project.

Imports are resolved, but the names that they bring are read from the text. That is good enough to
rank by, and too loose for a rule.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from vglint.index.index import Index, SourceFile
from vglint.model.outline import Definition, Kind
from vglint.model.paths import FOLDER_MODULES
from vglint.model.roles import Role
from vglint.syntax.dialects import GO, TEXT

_WORD = re.compile(r"\w+")
_BARE_WORD = re.compile(r"(?<![^.]\.)\b\w+")
_MEMBER = re.compile(r"\b(\w+)(?:\.|::)(?=(\w+))")
_COMMENTS = ("//", "# ", "/*", "* ")
_UNFINISHED = (",", "(", "{", "\\")
_LONGEST_STATEMENT = 200
_STAR = re.compile(r"(?:import|export(?: type)?|::)\s*\*")


class Symbol(NamedTuple):
    file: SourceFile
    definition: Definition


class Usage:
    def __init__(self, index: Index) -> None:
        self.files = [
            file
            for file in index.own_files
            if file.language != TEXT and Role.FIXTURE not in file.roles
        ]
        self.users: dict[Symbol, set[SourceFile]] = defaultdict(set)
        self.dependants: dict[SourceFile, dict[SourceFile, list[str]]] = defaultdict(dict)
        """For each file, those that depend on it, with the names that they use."""
        self.dependencies: dict[SourceFile, set[SourceFile]] = defaultdict(set)
        self._index = index
        self._go_packages: dict[str, list[SourceFile]] = defaultdict(list)
        self._offers = {file: _own_names(file) for file in self.files}
        for file in self.files:
            if file.language == GO:
                self._go_packages[file.folder].append(file)
        self._pass_on()
        for file in self.files:
            self._trace(file)

    def _trace(self, file: SourceFile) -> None:
        lines = (self._index.read(file.path) or "").split("\n")
        code = "\n".join(line for line in lines if not line.lstrip().startswith(_COMMENTS))
        bare = set(_BARE_WORD.findall(code)) - {one.name for one in file.definitions}
        members: dict[str, set[str]] = defaultdict(set)
        for owner, member in set(_MEMBER.findall(code)):
            members[owner].add(member)
        used: dict[str, Symbol] = {}
        for modules, row in self._imports(file):
            # The statement names what it takes, or what the module is called here.
            statement = _statement_around(lines, row)
            words = set(_WORD.findall(statement))
            names = {name for word in words for name in members.get(word, ())}
            if file.language != GO:
                names |= bare if _STAR.search(statement) else bare & words
                self._link(file, modules[0])
            for module in modules:
                used |= self._offered(module, names)
        for sibling in self._go_packages[file.folder] if file.language == GO else ():
            used |= self._offered(sibling, bare)
        for name, symbol in sorted(used.items()):
            if symbol.file is not file and may_use(file, symbol):
                self.users[symbol].add(file)
                self._link(file, symbol.file).append(name)

    def _offered(self, module: SourceFile, names: set[str]) -> dict[str, Symbol]:
        offer = self._offers.get(module, {})
        return {name: offer[name] for name in offer.keys() & names}

    def _link(self, file: SourceFile, module: SourceFile) -> list[str]:
        self.dependencies[file].add(module)
        return self.dependants[module].setdefault(file, [])

    def _imports(self, file: SourceFile) -> Iterator[tuple[list[SourceFile], int]]:
        """The files that each import leads to, and its row. In Go, those of a whole package."""
        for target, row in dict.fromkeys((one.target, one.span.row) for one in file.imports):
            if target is not None and file.language == GO:
                package = self._go_packages.get(target, ())
                yield [one for one in package if not one.name.endswith("_test.go")], row
            elif (module := self._index.file(target or "")) and module is not file:
                yield [module], row

    def _pass_on(self) -> None:
        """Adds to each facade's offer the names that it is there to pass on."""
        facades: dict[SourceFile, list[tuple[SourceFile, set[str] | None]]] = defaultdict(list)
        for file in self.files:
            is_named_so = file.name.partition(".")[0] in FOLDER_MODULES
            if file.language != GO and (is_named_so or not self._offers[file]):
                text = self._index.read(file.path) or ""
                names = None if _STAR.search(text) else set(_WORD.findall(text))
                for [module], _ in self._imports(file):
                    facades[module].append((file, names))
        for symbol in [symbol for offer in self._offers.values() for symbol in offer.values()]:
            name, holders = symbol.definition.name, [symbol.file]
            for holder in holders:
                for facade, names in facades.get(holder, ()):
                    if (names is None or name in names) and name not in self._offers[facade]:
                        self._offers[facade][name] = symbol
                        holders.append(facade)


def may_use(file: SourceFile, symbol: Symbol) -> bool:
    return symbol.definition.exported or symbol.file.folder == file.folder


def distances(
    start: Iterable[SourceFile], step: Callable[[SourceFile], Iterable[SourceFile]]
) -> dict[SourceFile, int]:
    found = dict.fromkeys(start, 0)
    queue = list(found)
    for file in queue:
        further = [one for one in step(file) if one not in found]
        found |= dict.fromkeys(further, found[file] + 1)
        queue += further
    return found


def _statement_around(lines: list[str], row: int) -> str:
    first = last = min(row, len(lines)) - 1
    while first > max(0, row - _LONGEST_STATEMENT) and (
        lines[first - 1].rstrip().endswith(_UNFINISHED) or lines[first].lstrip().startswith("}")
    ):
        first -= 1
    end = min(len(lines) - 1, row + _LONGEST_STATEMENT)
    while last < end and lines[last].rstrip().endswith(_UNFINISHED):
        last += 1
    return " ".join(lines[first : last + 1])


def _own_names(module: SourceFile) -> dict[str, Symbol]:
    return {
        one.name: Symbol(module, one)
        for one in reversed(module.definitions)
        if not one.parent and one.kind is not Kind.MODULE and not one.name.startswith("__")
        if one.name != "_" and (one.exported or module.language == GO)
    }
