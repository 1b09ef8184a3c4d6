"""The aliases whose meaning Vite's or Nuxt's config states plainly."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from vglint.index.index import Index, SourceFile
from vglint.languages.typescript.packages import nearest_package
from vglint.model.memo import once
from vglint.model.paths import join
from vglint.semantic.language import source_of
from vglint.syntax import code
from vglint.syntax.source import Source

_SUFFIXES = ("ts", "js", "mts", "mjs")
# One literal path, taken from the config's own folder.
_FROM_HERE = re.compile(
    r"""(?:[\w.]+\()+(?:(?:__dirname|import\.meta\.dirname),)?["'`]([\w./-]+)["'`]"""
    r"""(?:,import\.meta\.url)?,?\)+(?:\.pathname)?|["'](/src[\w/]*)["']"""
)


def aliased_places(index: Index, folder: str, specifier: str) -> list[str]:
    """Where a specifier may lead; empty if no such alias covers it."""
    package = nearest_package(index, folder)
    aliases = _aliases(index, package.folder) if package else {}
    keys = [key for key in aliases if specifier.startswith(f"{key}/")]
    key = max(keys, key=len, default="")
    return [join(base, specifier.removeprefix(f"{key}/")) for base in aliases.get(key, ())]


@once
def _aliases(index: Index, folder: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for config in _configs(index, folder, "nuxt"):
        found |= _of_nuxt(config)
    for config in _configs(index, folder, "vite"):
        source = source_of(config)
        for key, value in _entries(source):
            path = _FROM_HERE.fullmatch(re.sub(r"new |\s", "", source.text(value)))
            place = join(folder, (path[1] or path[2]).strip("/")) if path else None
            is_known = place is not None and index.is_folder(place) and found.get(key) != []
            # One meaning that cannot be read leaves the alias unknown.
            found[key] = [*found.get(key, ()), place or ""] if is_known else []
    return found


def _configs(index: Index, folder: str, tool: str) -> Iterator[SourceFile]:
    paths = (join(folder, f"{tool}.config.{suffix}") for suffix in _SUFFIXES)
    return (file for file in map(index.file, paths) if file and not file.unread)


def _entries(source: Source) -> Iterator[tuple[str, Node]]:
    for setting in source.nodes("pair"):
        if _key(source, setting) != "alias":
            continue
        for one in code.code_in(code.value(setting)):
            fields = {_key(source, pair): code.value(pair) for pair in code.code_in(one)}
            if one.type == "pair" and (value := code.value(one)):
                yield _key(source, one).rstrip("/"), value
            elif one.type == "object" and (value := fields.get("replacement")):
                yield source.text(fields.get("find")).strip("\"'").rstrip("/"), value


def _key(source: Source, pair: Node) -> str:
    return source.field(pair, "key").strip("\"'")


def _of_nuxt(config: SourceFile) -> dict[str, list[str]]:
    """A layer's aliases lead into whichever application extends it."""
    source, index, folder = source_of(config), config.index, config.folder
    settings = {_key(source, one): source.text(code.value(one)) for one in source.nodes("pair")}
    is_layered = "extends" in settings or index.is_folder(join(folder, "layers"))
    if is_layered or "rootDir" in settings or re.search(r"""["'][~@]+/?["']\s*:""", source.content):
        return {}
    named = settings.get("srcDir", "'app'")
    if not re.fullmatch(r"""["'][\w./-]*["']""", named):
        return {}
    sources = [one for one in (join(folder, named[1:-1]), folder) if index.is_folder(one)]
    return {"~": sources, "@": sources, "~~": [folder], "@@": [folder]}
