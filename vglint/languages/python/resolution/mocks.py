"""The names that a test replaces in modules and classes that lack them."""

from __future__ import annotations

import builtins
from collections.abc import Iterator

from vglint.index.index import Index, SourceFile
from vglint.languages.python.names.patches import Patch, patches
from vglint.languages.python.names.statements import Start, imported
from vglint.languages.python.names.uses import unshadowed_patches
from vglint.languages.python.resolution.declared import declared_for
from vglint.languages.python.resolution.members import Origin, is_planted, lacks, meaning
from vglint.languages.python.resolution.modules import Home, Module, submodule
from vglint.languages.python.resolution.search import reach
from vglint.languages.python.resolution.suggestions import advise, similar_name
from vglint.languages.python.types.dynamic import is_opened
from vglint.languages.python.types.namespaces import names_of
from vglint.model.resolution import MissingName
from vglint.semantic.language import evaluator_of
from vglint.semantic.values import Missing
from vglint.syntax.dialects import PYTHON


def missing_mocks(file: SourceFile) -> Iterator[MissingName]:
    if not (found := file.fact(patches)):
        return
    starts: dict[str, Start | None] = {}
    for statement in file.fact(imported).statements:
        for name, start in statement.starts():
            starts[name] = start if starts.get(name, start) == start else None
    for patch in found:
        root = patch.target.partition(".")[0]
        owner = Start(root, ()) if patch.is_quoted else starts.get(root)
        missing = _missing(file, patch, owner) if owner else None
        if missing and (patch.is_quoted or patch.span in file.fact(unshadowed_patches)):
            yield missing


def _missing(file: SourceFile, patch: Patch, start: Start) -> MissingName | None:
    index, versions = file.index, declared_for(file.index, file.folder).versions
    root, *rest = patch.target.split(".")
    owner: Module | tuple[Origin, str] | None = reach(index, file.folder, start.module).found
    for at, name in enumerate((*start.taken, *rest), -len(start.taken)):
        written, is_last = ".".join([root, *rest[: max(at, 0)]]), at + 1 == len(rest)
        if owner is None:
            break
        if not isinstance(owner, Module):
            members = _members_if_lacking(index, *owner, name)
            if members is None:
                break
            return MissingName(name, patch.span, written, similar_name(name, members))
        # `patch` lets a module's builtins be replaced.
        if at >= 0 and lacks(index, owner, name, versions) and name not in vars(builtins):
            return MissingName(name, patch.span, written, *advise(file, owner, name, written))
        if not is_last:
            is_shadowed = patch.is_quoted and _is_shadowed(index, owner, name)
            owner = None if is_shadowed else meaning(index, owner, name)
    return None


def _is_shadowed(index: Index, package: Module, name: str) -> bool:
    """Python's versions differ on whether a submodule or a value of its name is then meant."""
    return bool(submodule(package, name)) and not isinstance(meaning(index, package, name), Module)


def _members_if_lacking(index: Index, origin: Origin, name: str, member: str) -> set[str] | None:
    """All that a class of the project has and inherits, if that is known and lacks a member."""
    file = index.file(origin.source) if origin.module.home is Home.PROJECT else None
    owner = names_of(file).own(name) if file else None
    if owner is None or not owner.is_type or member.startswith("__"):
        return None
    evaluator = evaluator_of(index, PYTHON)
    is_absent = evaluator.lookup(owner, member) is Missing.ABSENT
    if not is_absent or is_planted(index, name, member) or is_opened(evaluator, owner):
        return None
    return set(evaluator.member_names(owner))
