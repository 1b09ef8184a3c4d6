"""Judging a path that could not be followed to its end."""

from __future__ import annotations

import re

from vglint.languages.rust.cargo import MANIFEST, TargetKind
from vglint.languages.rust.declarations import module_declarations
from vglint.languages.rust.module_tree import possible_files
from vglint.languages.rust.resolution import may_exist, suggestions
from vglint.languages.rust.resolution.dependencies import Section, crates_at_hand, crates_of
from vglint.languages.rust.resolution.expansions import conditional_rows, expansions
from vglint.languages.rust.resolution.known import PRIMITIVES
from vglint.languages.rust.resolution.places import Place
from vglint.languages.rust.resolution.resolver import Trail
from vglint.languages.rust.resolution.scopes import file_scopes
from vglint.languages.rust.resolution.use_trees import GLOB, Use
from vglint.model.errors import nearest_name
from vglint.model.paths import join
from vglint.model.resolution import Absence, Import, MissingName, Reason
from vglint.model.roles import Role
from vglint.model.span import Span

Fault = Import | MissingName
_NEVER = re.compile(r"any|false|FALSE")
_RELATIVE = ("self", "super")


def is_absent(place: Place, path: tuple[str, ...], use: Use | None, trail: Trail) -> bool:
    """Whether the segment at which the trail ends certainly means nothing."""
    name = path[trail.length]
    if not trail.meanings:
        is_absent_here = name not in PRIMITIVES and not may_exist.may_start_path(place, name, use)
    elif any(may_exist.may_have(place, one, name, use) for one in trail.meanings):
        return False
    elif path[0] in _RELATIVE:
        # A stray brace moves code from one module to another.
        is_absent_here = not place.file.fact(file_scopes).has_error
    else:
        is_shadowable = path[0] != "crate" and (use is None or place.is_block)
        is_absent_here = not (is_shadowable and may_exist.may_be_local(place, path[0]))
    return is_absent_here and not is_never_compiled(place)


def is_never_compiled(place: Place) -> bool:
    return any(map(_NEVER.fullmatch, _conditions(place)))


def describe(
    place: Place, path: tuple[str, ...], use: Use | None, trail: Trail, spans: list[Span]
) -> list[Fault]:
    """A missing crate or module is an import; anything else is a name."""
    name, written = path[trail.length], "::".join(path[: trail.length])
    spans = [segment_span(place, span, path, trail.length) for span in spans]
    if not trail.meanings:
        return [Import(name, span, absence=_missing_head(place, name)) for span in spans]
    owner = trail.meanings[0]
    advice = suggestions.advice_on(place, owner, name)
    meant = "" if advice else suggestions.member_meant(place, owner, written, name)
    goes_on = trail.length + 1 < len(path) or (use is not None and use.name == GLOB)
    is_private = isinstance(owner, Place) and name in owner.scope.items
    if goes_on and name.islower() and not is_private:
        absence = Absence(Reason.NO_SUCH_MODULE, f"{written}::{name}", "", meant, advice)
        return [Import(absence.name, span, absence=absence) for span in spans]
    return [MissingName(name, span, written, meant, advice) for span in spans]


def only_for_tests(place: Place, name: str, row: int) -> Absence | None:
    """If code that every build compiles names this dev-dependency."""
    package, kind = place.module.package, place.module.target.kind
    if kind not in (TargetKind.LIB, TargetKind.BIN):
        return None
    if place.file.roles_at(row) & (Role.TEST | Role.BENCHMARK) or _may_be_left_out(place, row):
        return None
    if may_exist.may_be_shadowed(place, name):
        return None
    manifest = join(package.folder, MANIFEST)
    advice = "it is only in `[dev-dependencies]`: move it to `[dependencies]`"
    return Absence(Reason.UNDECLARED, name, manifest, advice=advice)


def missing_file(place: Place, name: str, row: int) -> Absence | None:
    """If `mod name;` certainly has no file. Under `cfg`, a build that needs it may supply it."""
    file, module = place.file, place.module
    declaration = next(
        (one for one in file.fact(module_declarations) if (one.name, one.row) == (name, row)), None
    )
    read = file.known(expansions)
    if declaration is None or read is None or name in read.by_scope[place.position].rewritten:
        return None
    if set(declaration.cfg) - {"test"} or set(_conditions(place)) - {"test"}:
        return None
    paths = list(possible_files(module, declaration))
    if any(file.index.is_file(path) or file.index.may_hide(path) for path in paths):
        return None
    near = [one.removesuffix(".rs") for one in file.index.children(module.folder)]
    nearest = nearest_name(name, set(near) - {name, *place.submodules}, 0.8)
    advice = "" if nearest else f"create {paths[0]}, or remove the declaration"
    return Absence(Reason.NO_SUCH_MODULE, name, "", f"mod {nearest};" if nearest else "", advice)


def _conditions(place: Place) -> list[str]:
    return [one for _, declaration in place.module.declared_at() for one in declaration.cfg]


def _may_be_left_out(place: Place, row: int) -> bool:
    rows = [(place.file, row), *((file, one.row) for file, one in place.module.declared_at())]
    return any(
        first <= at <= last for file, at in rows for first, last in file.fact(conditional_rows)
    )


def _missing_head(place: Place, name: str) -> Absence:
    index, package = place.file.index, place.module.package
    manifest = join(package.folder, MANIFEST)
    if declared := crates_of(index, package).get(name):
        needed = Section.NORMAL if declared[0].section is Section.BUILD else Section.BUILD
        advice = f"it is only in `[{declared[0].section}]`: add it to `[{needed}]`"
        return Absence(Reason.UNDECLARED, name, manifest, advice=advice)
    if place.module.target.kind is TargetKind.LIB and name == place.module.target.name:
        return Absence(Reason.NO_SUCH_MODULE, name, suggestion="crate")
    meant = suggestions.head_meant(place, name)
    advice = suggestions.advice_on(place, place.visible[-1], name)
    if advice or "::" in meant or not name.islower():
        return Absence(Reason.NO_SUCH_MODULE, name, "", meant, advice)
    if name in crates_at_hand(index, package):
        return Absence(Reason.TRANSITIVE, name, manifest)
    return Absence(Reason.UNDECLARED, name, manifest, meant)


def segment_span(place: Place, span: Span, path: tuple[str, ...], position: int) -> Span:
    """Facts hold only where a path ends, so a segment is found by reading back from there."""
    name, lines = path[position], place.file.lines
    word = re.compile(rf"\b{re.escape(name)}\b" + (r"(?=\s*::)" if path[position + 1 :] else ""))
    for row in range(min(span.end_row, len(lines)), 0, -1):
        end = span.end_column - 1 if row == span.end_row else None
        if matches := list(word.finditer(lines[row - 1][:end])):
            return Span(row, matches[-1].start() + 1, row, matches[-1].end() + 1)
    return span
