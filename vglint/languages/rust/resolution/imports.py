"""The hooks: what a file imports, the names that it lacks, and its part in cycles."""

from __future__ import annotations

from collections.abc import Iterator

from vglint.index.index import SourceFile
from vglint.languages.rust.module_tree import Module, modules_of
from vglint.languages.rust.resolution import absences, standard
from vglint.languages.rust.resolution.absences import Fault
from vglint.languages.rust.resolution.dependencies import dev_only_crates
from vglint.languages.rust.resolution.places import Place, places_in
from vglint.languages.rust.resolution.resolver import Trail, resolver_of
from vglint.languages.rust.resolution.scopes import file_scopes
from vglint.languages.rust.resolution.use_trees import Use
from vglint.model.memo import once
from vglint.model.resolution import Gap, Import, MissingName
from vglint.model.roles import Role
from vglint.model.span import Span

_NOT_SHIPPED = Role.TEST | Role.BENCHMARK


def imports(file: SourceFile) -> list[Import]:
    return [one for one in _resolved(file) if isinstance(one, Import)]


def missing_names(file: SourceFile) -> list[MissingName]:
    return [one for one in _resolved(file) if isinstance(one, MissingName)]


def gaps(file: SourceFile) -> Iterator[Gap]:
    if not any(file.index.above(file.folder, "Cargo.toml")) and any(
        use.path[0] not in ("std", "core", "alloc", "super", "self")
        for scope in file.fact(file_scopes).scopes
        for use in scope.uses
    ):
        yield Gap("imports and paths", "the file is in no crate", "add a Cargo.toml")


def unit(file: SourceFile) -> str | None:
    """The file of the top-level module that a file is part of."""
    module = next(iter(modules_of(file)), None)
    if module is None or module.parent is None or file.roles & _NOT_SHIPPED:
        return None
    while module.parent and module.parent.parent:
        module = module.parent
    return None if module.is_inline or not module.name else module.file.path


def is_shipped(file: SourceFile, statement: Import) -> bool:
    return not file.roles_at(statement.span.row) & _NOT_SHIPPED


@once
def _resolved(file: SourceFile) -> list[Import | MissingName]:
    """A file that several crates compile has a fault only where it has one in all of them."""
    # An included file may stand in a function, among names that are not known.
    bodies = [body for body in modules_of(file) if body.name]
    found = list(dict.fromkeys(_read(bodies[0]))) if bodies else []
    for body in bodies[1:]:
        if not any(map(_is_fault, found)):
            break
        faulty = {one.span for one in _read(body) if _is_fault(one)}
        found = [one for one in found if not _is_fault(one) or one.span in faulty]
    return sorted(found, key=lambda one: one.span)


def _is_fault(one: Import | MissingName) -> bool:
    return isinstance(one, MissingName) or one.absence is not None


def _read(body: Module) -> Iterator[Import | MissingName]:
    resolver = resolver_of(body.file.index)
    for place in places_in(body):
        yield from _module_files(place)
        walks = [
            (use.path, use, resolver.follow_use(place, use), [use.span]) for use in place.scope.uses
        ] + [
            (path, None, resolver.follow(place, path), spans)
            for text, spans in place.scope.paths.items()
            if (path := tuple(text.split("::")))
        ]
        named = set()
        for path, use, trail, spans in walks:
            specifier = "::".join(path[: trail.module_length or 1 + (not path[0])])
            if specifier not in named and (use or trail.module):
                named.add(specifier)
                target = trail.module.file.path if trail.module else None
                yield Import(specifier, spans[0], target=target)
            yield from _faults(place, path, use, trail, spans)


def _faults(
    place: Place, path: tuple[str, ...], use: Use | None, trail: Trail, spans: list[Span]
) -> list[Fault]:
    if use and not use.is_checked:
        return []
    if trail.length < len(path) and absences.is_absent(place, path, use, trail):
        return absences.describe(place, path, use, trail, spans)
    if missing := standard.missing_name(place, path, use, spans):
        return [*missing]
    is_for_tests = path[0] in dev_only_crates(place.file.index, place.module.package)
    if is_for_tests and (absence := absences.only_for_tests(place, path[0], spans[0].row)):
        return [Import(path[0], absences.segment_span(place, spans[0], path, 0), absence=absence)]
    return []


def _module_files(place: Place) -> Iterator[Import]:
    for module in () if place.is_block else place.included:
        if module.declaration:
            span = Span.line(module.declaration.row)
            yield Import(module.file.name, span, target=module.file.path)
    for name, span in place.scope.module_files:
        if modules := place.submodules.get(name):
            yield from (Import(name, span, target=module.file.path) for module in modules)
        else:
            yield Import(name, span, absence=absences.missing_file(place, name, span.row))
