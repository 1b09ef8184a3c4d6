"""The repository's own packages, and which of them a dependency means."""

from __future__ import annotations

import re
from collections import defaultdict
from fnmatch import fnmatchcase

from vglint.index.index import Index
from vglint.languages.typescript.json_files import json_at, strings, table
from vglint.languages.typescript.packages import MANIFESTS, Package, package_at, packages_above
from vglint.model.memo import once
from vglint.model.paths import join

PNPM_WORKSPACE = "pnpm-workspace.yaml"
_BY_PATH = re.compile(r"(?:file|link|portal):(.*)|(?:workspace:)?(\.\.?/.*)")
_ALIAS = re.compile(r"workspace:(.+)@[^/]*")
_RELEASE = re.compile(r"[\^~=]?((?:0\.)?\d+)(?:\.|$)")


def all_packages(index: Index) -> list[Package]:
    return [package_at(index, path) for name in MANIFESTS for path in index.named(name)]


def deno_member(index: Index, name: str) -> Package | None:
    """Deno's workspaces know their members by the names in `deno.json`."""
    paths = (*index.named("deno.json"), *index.named("deno.jsonc")) if name else ()
    return next(
        (one for one in (package_at(index, p) for p in paths) if one.text("name") == name), None
    )


def packages_named(index: Index, name: str) -> list[Package]:
    return _by_name(index).get(name, [])


def linked_package(index: Index, user: Package, name: str) -> Package | None:
    """The package of the repository that one of `user`'s dependencies is linked to."""
    wanted = user.dependencies[name]
    if by_path := _BY_PATH.fullmatch(wanted):
        path = join(user.folder, by_path[1] or by_path[2] or "", "package.json")
        return package_at(index, path) if index.is_file(path) else None
    alias = _ALIAS.fullmatch(wanted)
    named = packages_named(index, alias[1] if alias else name)
    members = [one for one in named if _shares_workspace(index, user.folder, one)]
    if wanted.startswith("workspace:"):
        members = members or named
    else:
        members = [one for one in members if _may_satisfy(one.text("version"), wanted)]
    return members[0] if len(members) == 1 else None


def hoisted_member(index: Index, folder: str, name: str) -> Package | None:
    """npm, Yarn and Bun link every member at the root, whether or not anything asks for it."""
    members = (one for one in packages_named(index, name) if _is_hoisted(index, folder, one))
    return next(members, None)


@once
def _by_name(index: Index) -> dict[str, list[Package]]:
    by_name = defaultdict(list)
    for package in all_packages(index):
        if name := package.text("name"):
            by_name[name].append(package)
    return dict(by_name)


def _may_satisfy(version: str, wanted: str) -> bool:
    """Another major release comes from the registry, and has other names."""
    have, want = _RELEASE.match(version), _RELEASE.match(wanted)
    return wanted in ("*", "") or bool(have and want and have[1] == want[1])


def _shares_workspace(index: Index, folder: str, package: Package) -> bool:
    return _is_hoisted(index, folder, package) or any(
        _lists(path.rpartition("/")[0], json_at(index, path).value, package)
        for path in index.above(folder, PNPM_WORKSPACE)
    )


def _is_hoisted(index: Index, folder: str, package: Package) -> bool:
    roots = packages_above(index, folder)
    return any(_lists(root.folder, root.fields.get("workspaces"), package) for root in roots)


def _lists(root: str, workspaces: object, package: Package) -> bool:
    patterns = strings(table(workspaces).get("packages", workspaces))
    matching = [p for p in patterns if fnmatchcase(package.folder, join(root, p.lstrip("!")))]
    return bool(matching) and not matching[-1].startswith("!")
