"""Where each import leads, and why one leads nowhere."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from vglint.index.index import Index, SourceFile
from vglint.languages.go.header import header
from vglint.languages.go.modules import import_path, package_files, package_paths
from vglint.languages.go.resolution import stdlib
from vglint.languages.go.resolution.build import Build, build_for
from vglint.languages.go.resolution.generated import (
    awaits_generation,
    has_generator_input,
    hidden_files,
)
from vglint.languages.go.resolution.packages import (
    find_package,
    go_files,
    is_left_out,
    is_test,
    project_folder,
)
from vglint.languages.go.resolution.toolchain import additions
from vglint.model.errors import nearest_name
from vglint.model.memo import once
from vglint.model.paths import folders_up, join
from vglint.model.resolution import Absence, Gap, Import, Reason
from vglint.model.span import Span

_OTHER_TOOLCHAINS = re.compile(r"(?<![!\w])(?:goexperiment|tinygo|gccgo|boringcrypto|appengine)")
# Any other tag may ask for a patched toolchain.
_COMMON_TAG = re.compile(
    r"aix|android|darwin|dragonfly|\w+bsd|illumos|ios|js|linux|plan9|solaris|wasip1|windows|zos|unix"
    r"|386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm|cgo|gc|race|purego"
    r"|ignore|tools|mage|generate|debug|dev|prod|unit|\w*(?:test|e2e|integration)\w*"
)
_RELEASE_TAG = re.compile(r"(?<![!\w])go1\.(\d{1,4})")
# cgo's, and those that TinyGo and App Engine add to the standard library.
_SUPPLIED = re.compile(r"(?:C|machine|device|appengine|runtime/(?:volatile|interrupt))(?:/|$)")
_MAJOR_VERSION = re.compile(r"[/.]v\d+(?=/|$)")
_FORGES = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org", "golang.org")


def imports(file: SourceFile) -> Iterator[Import]:
    build = build_for(file.index, file.folder)
    for one in file.fact(header).imports:
        if one.path in stdlib.table().packages:
            yield Import(one.path, one.span)
        elif one.path.startswith("."):
            yield _relative(file, one.path, one.span)
        elif (folder := project_folder(build, one.path)) is not None:
            yield Import(one.path, one.span, target=folder)
        else:
            absence = _absence(build, one.path) if _must_resolve(file, one.path) else None
            yield Import(one.path, one.span, absence=absence)


def gaps(file: SourceFile) -> Iterator[Gap]:
    build, paths = build_for(file.index, file.folder), [i.path for i in file.fact(header).imports]
    if not build.manifest and not all(map(_looks_standard, paths)):
        yield Gap.of_manifest("go.mod")
    if build.release > stdlib.table().release and any(map(_looks_standard, paths)):
        known = additions(file.index.environment).release
        if build.release > known:
            yield Gap(
                "the standard library's packages and names",
                f"{build.manifest} asks for Go 1.{build.release}, and vglint knows 1.{known}",
                f"put Go 1.{build.release} on the PATH, or upgrade vglint",
            )


def _relative(file: SourceFile, path: str, span: Span) -> Import:
    folder = join(file.folder, path)
    if go_files(file.index, folder):
        return Import(path, span, target=folder)
    is_absent = not _may_appear(file.index, folder)
    return Import(path, span, absence=Absence(Reason.NO_SUCH_MODULE, path) if is_absent else None)


def unit(file: SourceFile) -> str | None:
    if is_test(file) or file.name.startswith(("_", ".")) or is_left_out(file.fact(header)):
        return None
    return file.folder


def may_be_standard(file: SourceFile, path: str, name: str = "") -> bool:
    """Whether the file's toolchain may have a package, or a name in it, that the table lacks."""
    build, top = build_for(file.index, file.folder), file.fact(header)
    newest = max([build.release, *map(int, _RELEASE_TAG.findall(top.constraint))])
    if newest > stdlib.table().release:
        release, names = additions(file.index.environment)
        if newest > release or (name in names.get(path, ()) if name else path in names):
            return True
    return bool(
        build.own.module in ("std", "cmd")
        or _OTHER_TOOLCHAINS.search(top.constraint)
        or any(tag.isidentifier() and not _COMMON_TAG.fullmatch(tag) for tag in top.required_tags)
    )


def _must_resolve(file: SourceFile, path: str) -> bool:
    build = build_for(file.index, file.folder)
    if build.ignores(file.folder):
        return False
    if not any(build.candidates(path)) and _looks_standard(path):
        return not (may_be_standard(file, path) or _SUPPLIED.match(path))
    # `go mod tidy` leaves out what only ignored files need.
    return not is_left_out(file.fact(header))


def _looks_standard(path: str) -> bool:
    return "." not in path.partition("/")[0]


@once
def _absence(build: Build, path: str) -> Absence | None:
    if not build.is_fully_known:
        parent = path.partition("/")[0]
        is_standard = "/" in path and any(
            p.startswith(f"{parent}/") for p in stdlib.table().packages
        )
        return _no_such_package(build, path) if is_standard and not build.manifest else None
    candidates = list(build.candidates(path))
    if not candidates:
        is_in_variant = not build.required_by_variants.isdisjoint(folders_up(path))
        return None if is_in_variant else _undeclared(build, path)
    provider, inside = candidates[0]
    if provider.folder is None:
        return _absence_from_releases(build, path)
    if _may_appear(build.index, join(provider.folder, inside)) or find_package(build, path):
        return None
    if path not in _project_paths(build.index):
        return _no_such_package(build, path)
    # It is in a nested module, unless an older release of one around it had it too.
    is_local = all(provider.folder is not None for provider, _ in candidates)
    return _undeclared(build, path) if is_local else None


def _may_appear(index: Index, folder: str) -> bool:
    return (
        has_generator_input(index, folder)
        or index.may_hide(join(folder, "doc.go"))
        or bool(hidden_files(index, folder))
        or awaits_generation(index, folder)
    )


def _absence_from_releases(build: Build, path: str) -> Absence | None:
    """Only the module cache can tell: vendor/ holds just the packages that were in use."""
    candidates = list(build.candidates(path))
    releases = [build.downloaded(one) for one, _ in candidates if one.folder is None]
    if not all(releases) or find_package(build, path):
        return None
    parent, _, name = path.rpartition("/")
    folder = join(releases[0] or "", candidates[0][1]).rpartition("/")[0]
    sibling = nearest_name(name, set(build.index.environment.children(folder)) - {name}, 0.8)
    # It may be a real module of its own, under the same prefix.
    reason = Reason.TRANSITIVE if path in build.summed else Reason.UNDECLARED
    return Absence(reason, path, build.manifest, f"{parent}/{sibling}" if sibling else "")


def _undeclared(build: Build, path: str) -> Absence:
    if (folder := _project_paths(build.index).get(path)) is not None:
        return Absence(Reason.TRANSITIVE, build_for(build.index, folder).own.module, build.manifest)
    if module := next((one for one in folders_up(path) if one in build.summed), None):
        return Absence(Reason.TRANSITIVE, module, build.manifest)
    if _looks_standard(path):
        return _no_such_package(build, path)
    segments = path.split("/")
    module = "/".join(segments[:3]) if segments[0] in _FORGES else path
    return Absence(Reason.UNDECLARED, module, build.manifest, _declared_spelling(build, path))


def _declared_spelling(build: Build, path: str) -> str:
    """The same package in a declared module, whose path differs in case, version or a slip."""
    declared = {_MAJOR_VERSION.sub("", module).lower(): module for module in build.providers}
    for prefix in folders_up(path):
        if module := declared.get(_MAJOR_VERSION.sub("", prefix).lower()):
            inside = re.sub(r"^/v\d+(?=/|$)", "", path[len(prefix) :])
            return module + inside
    return nearest_name(path, [*build.providers, *_project_paths(build.index)], 0.9) or ""


def _no_such_package(build: Build, path: str) -> Absence:
    known = [*_project_paths(build.index)]
    if _looks_standard(path):
        known += stdlib.table().packages
    return Absence(Reason.NO_SUCH_MODULE, path, suggestion=_nearest_package(path, known))


def _nearest_package(path: str, known: Iterable[str]) -> str:
    """One of the same name elsewhere, or a neighbour with a similar name."""
    parent, _, name = path.rpartition("/")
    places = [one.rpartition("/") for one in known]
    namesakes = ["".join(place) for place in places if place[2] == name]
    neighbour = nearest_name(name, (place[2] for place in places if place[0] == parent), 0.8)
    return nearest_name(path, namesakes, 0) or (join(parent, neighbour) if neighbour else "")


@once
def _project_paths(index: Index) -> dict[str, str]:
    """The folder of every package in the project, by import path."""
    folders = (one for one in package_paths(index.layout) if package_files(index, one))
    return {path: folder for folder in folders if (path := import_path(index, folder))}
