"""From a path as an import writes it to the files that it may mean."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

from vglint.index.files import Files
from vglint.languages.typescript.packages import Package, package_at
from vglint.model.memo import once
from vglint.model.paths import join

T = TypeVar("T")

DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")
CODE_SUFFIX = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_CODE = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts")
_OTHER = (".json", ".vue", ".svelte", ".node", ".coffee", ".mdx", ".gjs", ".gts", ".d.mts")
_MEANT_BY = {
    "js": (".ts", ".tsx", ".js", ".jsx", ".d.ts"),
    "jsx": (".tsx", ".ts", ".jsx", ".d.ts"),
    "mjs": (".mts", ".mjs", ".d.mts"),
    "cjs": (".cts", ".cjs", ".d.cts"),
    "ts": (".ts", ".d.ts"),
}
_ENTRY_FIELDS = ("source", "types", "typings", "module", "main", "browser", "react-native")


@once
def probe(files: Files, path: str) -> tuple[str, ...]:
    """The likeliest comes first. A path that ends in a slash can only be a folder."""
    if found := () if path.endswith("/") else _as_file(files, path):
        return found
    folder = path.rstrip("/")
    if not files.is_folder(folder):
        return ()
    if files.is_file(manifest := join(folder, "package.json")):
        entries = [join(folder, entry) for entry in main_entries(package_at(files, manifest))]
        found = unique(
            one for at in entries for one in _as_file(files, at) or _as_file(files, f"{at}/index")
        )
    return found or _as_file(files, join(folder, "index"))


def main_entries(package: Package) -> list[str]:
    return [entry for field in _ENTRY_FIELDS if (entry := package.text(field))]


def unique(paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(paths))


def best_match(patterns: Mapping[str, T], text: str) -> tuple[str, str] | None:
    """The key of `paths`, `exports` or `imports` that applies, and what its `*` stands for."""
    if text in patterns:
        return text, ""
    matches = _matches(patterns, text)
    return max(matches, key=lambda match: (match[0].find("*"), len(match[0])), default=None)


def _matches(patterns: Iterable[str], text: str) -> Iterator[tuple[str, str]]:
    for pattern in patterns:
        start, star, end = pattern.partition("*")
        if star and text.startswith(start) and text.endswith(end, len(start)):
            yield pattern, text[len(start) : len(text) - len(end)]


def _as_file(files: Files, path: str) -> tuple[str, ...]:
    stem, _, suffix = path.rpartition(".")
    written = [stem + one for one in _MEANT_BY[suffix]] if suffix in _MEANT_BY else [path]
    return (
        tuple(filter(files.is_file, written))
        or tuple(filter(files.is_file, [path + one for one in _CODE]))
        or tuple(filter(files.is_file, [*(path + one for one in _OTHER), f"{stem}.d.{suffix}.ts"]))
    )
