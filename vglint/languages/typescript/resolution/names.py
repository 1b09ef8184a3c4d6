"""The names of a resolved module, through any number of `export *`."""

from __future__ import annotations

import re
from collections import deque

from vglint.index.files import Files, Module
from vglint.index.index import Index
from vglint.languages.typescript.resolution.exports import declared_modules, exports
from vglint.languages.typescript.resolution.installed import resolve_installed
from vglint.languages.typescript.resolution.offer import Offer
from vglint.languages.typescript.resolution.outcome import Outcome
from vglint.languages.typescript.resolution.probing import DECLARATIONS, probe
from vglint.languages.typescript.resolution.resolver import is_relative, place_of, resolve
from vglint.model.memo import once
from vglint.model.paths import join
from vglint.syntax.dialects import TYPESCRIPT

OF_OBJECTS = {"__esModule", "__proto__", "constructor", "hasOwnProperty", "isPrototypeOf"}
OF_OBJECTS |= {"propertyIsEnumerable", "toLocaleString", "toString", "valueOf"}
_MOST_SIBLINGS = 20


class Names:
    """Reads no more modules than the questions so far have needed."""

    def __init__(self, index: Index, outcome: Outcome, trusts_types: bool) -> None:
        self.known: set[str] = set()
        self._index = index
        self._trusts_types = trusts_types
        self._is_open = False
        self._unparsed: list[str] = []
        self._seen: set[str] = set()
        self._pending: deque[tuple[Module, bool]] = deque()
        self._enqueue(outcome)
        self.entries = [
            (module, offer) for module, _ in self._pending if (offer := module.known(exports))
        ]
        self._may_have_default = self._is_open or outcome.is_built or self._has_default()

    def lacks(self, name: str) -> bool:
        if name == "default":
            return not self._may_have_default
        while name not in self.known and self._pending and not self._is_open:
            self._read(*self._pending.popleft())
        if name in self.known or self._is_open or name in OF_OBJECTS:
            return False
        pattern = re.escape(name).encode() + rb"\b|export\s*[*=]"
        is_hidden = any(self._index.environment.mentions(one, pattern) for one in self._unparsed)
        return not (is_hidden or self._is_augmented(name))

    def _has_default(self) -> bool:
        """Tools make one up for CommonJS, and declarations may stand for CommonJS."""
        return len(self.entries) < len(self._pending) or any(
            offer.is_open
            or offer.has_error
            or offer.is_common_js
            or module.dialect == "d.ts"
            or "default" in offer.values
            or "default" in offer.types
            for module, offer in self.entries
        )

    def _enqueue(self, outcome: Outcome) -> None:
        paths = outcome.paths
        is_declared = any(path.endswith(DECLARATIONS) for path in paths) and not outcome.is_built
        if self._trusts_types and is_declared:
            kept = DECLARATIONS if outcome.is_installed else (".ts", ".tsx", ".mts", ".cts")
            paths = tuple(path for path in paths if path.endswith(kept))
            # These describe the same names for `require`, in a form that is harder to read.
            paths = tuple(path for path in paths if not path.endswith(".d.cts")) or paths
        self._is_open |= outcome.is_partial or not paths
        files: Files = self._index.environment if outcome.is_installed else self._index
        for path in paths:
            module = files.file(path)
            if module is None or module.language != TYPESCRIPT:
                self._is_open = True
            elif path not in self._seen:
                self._seen.add(path)
                self._pending.append((module, outcome.is_installed))

    def _read(self, module: Module, is_installed: bool) -> None:
        offer = module.known(exports) or Offer(has_error=True)
        is_searched = offer.has_error and is_installed and module.dialect == "d.ts"
        self._is_open |= offer.is_open or (offer.has_error and not is_searched)
        self._unparsed += [module.path] * is_searched
        self.known.update(offer.values, offer.types)
        for specifier in offer.stars:
            self._enqueue(resolve_from(self._index, module, specifier, is_installed))

    def _is_augmented(self, name: str) -> bool:
        folders = {module.folder for module, _ in self.entries if module.dialect == "d.ts"}
        return any(name in _added_by_siblings(self._index, folder) for folder in folders)


@once
def names_of(index: Index, outcome: Outcome, trusts_types: bool) -> Names:
    """JavaScript can use what a package has but does not declare; TypeScript cannot."""
    return Names(index, outcome, trusts_types)


@once
def is_only_a_type(index: Index, paths: tuple[str, ...], name: str) -> bool:
    """Whether a name of one of the project's modules is certainly no value."""
    pending = [(path, name) for path in paths]
    seen, is_type = set(pending), False
    while pending:
        path, name = pending.pop()
        if (file := index.file(path)) is None or file.language != TYPESCRIPT:
            return False
        offer = file.fact(exports)
        specifier, original = offer.listed.get(name, ("", name))
        if name in offer.values and not specifier:
            return False
        is_type |= name in offer.types
        for source in [specifier] if specifier else () if name in offer.types else offer.stars:
            further = {(one, original) for one in resolve(index, file.folder, source).paths} - seen
            seen |= further
            pending += further
    return is_type


def resolve_from(index: Index, module: Module, specifier: str, is_installed: bool) -> Outcome:
    if not is_installed:
        return resolve(index, module.folder, specifier)
    if is_relative(specifier):
        paths = probe(index.environment, place_of(module.folder, specifier))
        return Outcome(paths, is_installed=True)
    return resolve_installed(index.environment, module.folder, specifier)


@once
def _added_by_siblings(index: Index, folder: str) -> set[str]:
    """Such as the `canary.d.ts` of React's types, which a framework switches on."""
    environment, added = index.environment, set[str]()
    names = environment.children(folder) if "node_modules/" in folder else ()
    for path in [join(folder, name) for name in names if name.endswith(".d.ts")][:_MOST_SIBLINGS]:
        if "declare module" in (environment.read(path) or "") and (file := environment.file(path)):
            added.update(*(file.known(declared_modules) or {}).values())
    return added
