"""Whether a file that the snapshot lacks may be there all the same, and what was meant if not."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

from vglint.index.index import Index
from vglint.languages.typescript.packages import nearest_package
from vglint.languages.typescript.resolution.outcome import (
    UNKNOWN,
    Outcome,
    likely_meant,
    no_such_module,
)
from vglint.languages.typescript.resolution.probing import CODE_SUFFIX, probe
from vglint.model.folders import roles_by_folder
from vglint.model.memo import once
from vglint.model.paths import folders_up, join
from vglint.model.roles import Role

_MADE_BY_A_TOOL = re.compile(
    r"(?:^|/)(?:\$types|\+types/.*|\$houdini|[^/]*[._-](?:gen|generated|pb|bs|res))(?:\.\w+)?$"
)
# A package that is copied out, and gains files on the way.
_TEMPLATE = re.compile(r"(?:^|/)template(?:s/.*)?$")
# Bundlers choose among these by platform or screen, or compile them under the plain name.
_VARIANT = re.compile(
    r"(?:\.(?:ios|android|native|web|windows|macos|browser|electron)|@[\d.]+x)\.\w+"
    r"|\.(?:wasm|elm|res|purs|civet|marko|astro|hbs|graphql|gql|ya?ml|es6|flow|js\.flow)"
)


def absent_unless_unseen(index: Index, specifier: str, places: Sequence[str]) -> Outcome:
    """The outcome for a specifier when the snapshot has none of the paths that it leads to."""
    places = [place.rstrip("/") for place in places]
    if any(_may_be_unseen(index, place) for place in places):
        return UNKNOWN
    suggestions = (_suggestion(index, specifier, place) for place in places)
    return no_such_module(specifier, next(filter(None, suggestions), ""))


@once
def _may_be_unseen(index: Index, path: str) -> bool:
    folder, _, name = path.rpartition("/")
    stem = name.rpartition(".")[0]
    if _MADE_BY_A_TOOL.search(path) or _is_in_missing_output(index, path):
        return True
    for child in index.children(folder):
        for start in (name, stem or name):
            if child.startswith(start) and _VARIANT.fullmatch(child, len(start)):
                return True
    package = nearest_package(index, folder)
    if package and _TEMPLATE.search(package.folder):
        return True
    if any(_VARIANT.fullmatch(child.removeprefix("index")) for child in index.children(path)):
        return True
    return index.is_file(join(path, "package.json")) or _may_be_ignored(index, path)


def _is_in_missing_output(index: Index, path: str) -> bool:
    missing = [up.rpartition("/")[2] for up in folders_up(path) if not index.is_folder(up)]
    return Role.GENERATED in roles_by_folder("/".join(missing))


def _may_be_ignored(index: Index, path: str) -> bool:
    stem = CODE_SUFFIX.sub("", path)
    if any(map(index.may_hide, probe(index.environment, path))):
        return True
    if index.may_hide(f"{stem}.ts") or index.may_hide(f"{stem}/index.ts"):
        return True
    # A project that compiles in place ignores `*.js`, which says nothing of this one file.
    others = [f"{stem}{suffix}" for suffix in (".js", ".json", ".d.ts")]
    return any(
        index.may_hide(other) and not _ignores_all(index, other)
        for other in ([path] if "." in posixpath.basename(path) else others)
    )


def _ignores_all(index: Index, path: str) -> bool:
    suffix = CODE_SUFFIX.search(path)
    return bool(suffix and index.may_hide(join(posixpath.dirname(path), f"any{suffix[0]}")))


def _suggestion(index: Index, specifier: str, path: str) -> str:
    folder, _, name = path.rpartition("/")
    start, _, written = specifier.rpartition("/")
    stem = CODE_SUFFIX.sub("", written)
    if not start or stem != CODE_SUFFIX.sub("", name):
        return ""
    suffix = written[len(stem) :]
    siblings = {CODE_SUFFIX.sub("", child) for child in index.children(folder)}
    if meant := likely_meant(stem, {one for one in siblings if not one.startswith(f"{stem}.")}):
        return f"{start}/{meant}{suffix}"
    elsewhere = [
        one for end in ("", ".ts", ".tsx", ".js", ".jsx") for one in index.named(stem + end)
    ]
    if len(elsewhere) != 1:
        return ""
    moved = posixpath.normpath(
        posixpath.join(
            start, posixpath.relpath(f"/{posixpath.dirname(elsewhere[0])}", f"/{folder}")
        )
    )
    if specifier.startswith("."):
        return f"{moved if moved.startswith('.') else './' + moved}/{stem}{suffix}"
    return f"{moved}/{stem}{suffix}" if moved.split("/")[0] == start.split("/")[0] else ""
