"""The names that a file takes from modules that lack them."""

from __future__ import annotations

from collections.abc import Iterator

from vglint.index.index import Index, SourceFile
from vglint.languages.python.names.statements import Start, imported
from vglint.languages.python.names.uses import unguarded_uses
from vglint.languages.python.names.versions import Versions
from vglint.languages.python.resolution.declared import declared_for
from vglint.languages.python.resolution.members import lacks, meaning
from vglint.languages.python.resolution.modules import Home, Module
from vglint.languages.python.resolution.search import reach
from vglint.languages.python.resolution.suggestions import advise
from vglint.model.memo import once
from vglint.model.resolution import MissingName


def missing_names(file: SourceFile) -> Iterator[MissingName]:
    index, versions = file.index, declared_for(file.index, file.folder).versions
    if not _has_suspects(file, versions):
        return
    for use in file.fact(unguarded_uses):
        module = module_named(index, file.folder, *use.owner)
        if module is None or (use.is_only_caught and module.home is not Home.PROJECT):
            continue
        if lacks(index, module, use.name, versions):
            suggestion, advice = advise(
                file, module, use.name, "" if use.is_import else use.written
            )
            shown = use.written if use.written.strip(".") else module.name or use.written
            yield MissingName(use.name, use.span, shown, suggestion, advice)


def _has_suspects(file: SourceFile, versions: Versions) -> bool:
    """Ignores scopes and guards, which take a second parse."""
    index, folder, facts = file.index, file.folder, file.fact(imported)
    roots: dict[str, set[Start]] = {}
    for statement in facts.statements:
        if module := reach(index, folder, statement.module).found:
            names = () if statement.may_fail(module.home is Home.PROJECT) else statement.names
            if any(name != "*" and lacks(index, module, name, versions) for name in names):
                return True
            for bound, start in statement.starts():
                roots.setdefault(bound, set()).add(start)
    for chain in facts.chains:
        root, *steps, name = chain.split(".")
        for origin, taken in roots.get(root, ()):
            module = module_named(index, folder, origin, (*taken, *steps))
            if module and lacks(index, module, name, versions):
                return True
    return False


@once
def module_named(index: Index, folder: str, origin: str, steps: tuple[str, ...]) -> Module | None:
    """The module that attributes lead to from an imported one, if each of them is a module."""
    module = reach(index, folder, origin).found
    for step in steps:
        inner = module and meaning(index, module, step)
        module = inner if isinstance(inner, Module) else None
    return module
