"""What the names in a module, a namespace and the language's own library stand for."""

from __future__ import annotations

from collections.abc import Collection, Hashable
from typing import Any

from vglint.index.files import Module
from vglint.index.index import Index, SourceFile
from vglint.languages.typescript.resolution.exports import exports
from vglint.languages.typescript.resolution.names import resolve_from
from vglint.languages.typescript.resolution.offer import Offer
from vglint.languages.typescript.resolution.outcome import Outcome
from vglint.languages.typescript.resolution.probing import CODE_SUFFIX, DECLARATIONS
from vglint.languages.typescript.scopes import WHOLE_MODULE
from vglint.languages.typescript.types import keys, platform
from vglint.languages.typescript.types.declarations import Declarations, declarations
from vglint.model.memo import once
from vglint.semantic.terms import Declaration, Form, Term, select
from vglint.semantic.values import Missing, Namespace, Value
from vglint.syntax.dialects import TYPESCRIPT


class Library(Namespace):
    def __init__(self) -> None:
        self.memo: dict[Hashable, Any] = {}

    @once
    def resolve(self, name: str) -> Value | Missing:
        declaration = platform.declaration(name)
        return Value(declaration, self) if declaration else Missing.UNKNOWN


class FileNames(Namespace):
    """Its lookups never say absent: `phantom-symbol` judges what modules export."""

    def __init__(self, index: Index, file: Module) -> None:
        self.index = index
        self.file = file
        self.is_own = isinstance(file, SourceFile)
        self.memo: dict[Hashable, Any] = {}

    @property
    def declared(self) -> Declarations:
        return self.file.known(declarations) or Declarations()

    @property
    def _offer(self) -> Offer:
        return self.file.known(exports) or Offer(is_open=True)

    @once
    def resolve(self, name: str) -> Value | Missing:
        if (declaration := self.declared.by_key.get(name)) is None:
            return Missing.UNKNOWN
        if declaration.form is not Form.MODULE:
            return Value(declaration, self)
        outer = name.removesuffix(declaration.name).removesuffix(keys.NAMESPACE)
        return Block(self, f"{outer}{declaration.name}.").value

    @once
    def export(self, name: str) -> Value | Missing:
        own = keys.plain(name)
        space = name.removesuffix(own)
        if own == WHOLE_MODULE:
            return self._listed(space + keys.ASSIGNED) or self.value
        holder = self._holder(own) or self
        if listed := holder._listed(name):
            return listed
        if holder._offers(own) and not holder._offer.is_common_js:
            return holder.resolve(name)
        if own == "default":
            return self._listed(space + keys.ASSIGNED) or Missing.UNKNOWN
        whole = holder.declared.exported.get(keys.NAMESPACE + keys.ASSIGNED)
        return holder._variable(select(whole, name)) if whole else Missing.UNKNOWN

    def _offers(self, name: str) -> bool:
        return name in self._offer.values or name in self._offer.types

    def _holder(self, name: str) -> FileNames | None:
        """The module that has an export of this name, through any number of `export *`."""
        pending, seen = [self], {self}
        for one in pending:
            if one._offers(name):
                return one
            for star in map(one._module, one._offer.stars if name != "default" else ()):
                if star and star not in seen:
                    seen.add(star)
                    pending.append(star)
        return None

    def _listed(self, key: str) -> Value | None:
        exported, own = self.declared.exported, keys.plain(key)
        if passed := exported.get(keys.ANY + own):
            return self._variable(select(passed.parts[0], key.removesuffix(own) + passed.name))
        return self._variable(exported[key]) if key in exported else None

    def _variable(self, term: Term) -> Value:
        return Value(Declaration("", term=term), self)

    def exports(self) -> Collection[str]:
        return self._offer.values | self._offer.types

    def module(self, specifier: str) -> Value | None:
        names = self._module(specifier)
        return names.value if names else None

    @once
    def _module(self, specifier: str) -> FileNames | None:
        outcome = resolve_from(self.index, self.file, specifier, not self.is_own)
        files = self.index.environment if outcome.is_installed else self.index
        file = files.file(path) if (path := _only_path(outcome)) else None
        return names_in(self.index, file) if file and file.language == TYPESCRIPT else None


class Block(Namespace):
    """A `namespace`, whose declarations are stored with those of its file."""

    def __init__(self, file: FileNames, prefix: str) -> None:
        self._file = file
        self._prefix = prefix

    def resolve(self, name: str) -> Value | Missing:
        return self._file.resolve(self._prefix + name)

    def exports(self) -> Collection[str]:
        inside = (key for key in self._file.declared.by_key if key.startswith(self._prefix))
        return {keys.plain(key.removeprefix(self._prefix).partition(".")[0]) for key in inside}


@once
def names_in(index: Index, file: Module) -> FileNames:
    return FileNames(index, file)


def _only_path(outcome: Outcome) -> str:
    """Empty if a platform or a condition chooses among modules that may differ."""
    paths = [path for path in outcome.paths if path.endswith(DECLARATIONS)]
    if not outcome.is_installed and (outcome.is_built or not paths):
        paths = [*outcome.paths]
    stems = {CODE_SUFFIX.sub("", path).rpartition("/")[2] for path in paths}
    is_one = len(stems) == 1 and (outcome.is_installed or len(paths) == 1)
    return paths[0] if is_one and not outcome.is_partial else ""
