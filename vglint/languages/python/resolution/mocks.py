"""The names that a test replaces in modules and classes that lack them."""

from __future__ import annotations

import builtins
from collections.abc import Iterator

from vglint.index.index import Index, SourceFile
from vglint.languages.python.names.classes import plain_classes
from vglint.languages.python.names.patches import Patch, patches
from vglint.languages.python.names.statements import Start, imported
from vglint.languages.python.names.uses import unshadowed_patches
from vglint.languages.python.resolution.declared import declared_for
from vglint.languages.python.resolution.members import Origin, is_planted, lacks, meaning
from vglint.languages.python.resolution.modules import Home, Module, submodule
from vglint.languages.python.resolution.search import reach
from vglint.languages.python.resolution.suggestions import advise, similar_name
from vglint.model.memo import once
from vglint.model.outline import Kind
from vglint.model.resolution import MissingName

_EMPTY_BASES = ("object", "ABC", "abc.ABC", "Generic", "typing.Generic", "Protocol")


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


def _members_if_lacking(index: Index, binding: Origin, name: str, member: str) -> set[str] | None:
    """All that a class of the project has and inherits, if that is known and lacks a member."""
    members: set[str] = set()
    classes = [(binding, name)]
    seen = {(binding.source, name)}
    for binding, name in classes:
        file = index.file(binding.source) if binding.module.home is Home.PROJECT else None
        if file is None or member.startswith(("__", f"_{name}__")):
            return None
        outline = _outline(file)
        if outline.get(name) is not Kind.CLASS or f"{name}.{member}" in outline:
            return None
        if is_planted(index, name, member):
            return None
        found = (file.known(plain_classes) or {}).get(name)
        if found is None or member in found.members:
            return None
        members.update(found.members)
        for base in (one for one in found.bases if one not in _EMPTY_BASES):
            parent = _defined(index, binding.module, base)
            if parent is None:
                return None
            if (parent[0].source, parent[1]) not in seen:
                seen.add((parent[0].source, parent[1]))
                classes.append(parent)
    return members


@once
def _outline(file: SourceFile) -> dict[str, Kind]:
    return {one.qualified_name: one.kind for one in file.definitions}


def _defined(index: Index, module: Module, dotted_name: str) -> tuple[Origin, str] | None:
    found: Module | tuple[Origin, str] | None = module
    for name in dotted_name.split("."):
        found = meaning(index, found, name) if isinstance(found, Module) else None
    return None if isinstance(found, Module) else found
