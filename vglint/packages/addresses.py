"""The index that a package manager is set to use. Names may be private, so no other is asked."""

import configparser
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from tomli import loads

from vglint.index.index import Index
from vglint.languages.python.manifests.contents import strings_in
from vglint.languages.toml_files import Table, string, table
from vglint.model.memo import once
from vglint.model.paths import folders_up
from vglint.model.resolution import Dependency
from vglint.model.text import decode
from vglint.syntax.dialects import GO, PYTHON, RUST, manifest_language
from vglint.system.processes import reply_of

_TOOL_SECONDS = 5
_PIP_OPTION = r"(?m)^\s*(-i|--index-url|--extra-index-url)[\s=]+(\S+)"


class Address(NamedTuple):
    url: str
    authorization: str = ""


def addresses_of(index: Index, manifest: str, dependency: Dependency) -> list[Address]:
    """In the order that they are tried; none if the manager uses one that cannot be asked."""
    settings, language = _Settings(index, manifest), manifest_language(manifest)
    if language == PYTHON:
        found = [Address(url) for url in settings.of_python()]
    elif language == GO:
        found = [Address(url) for url in settings.of_go(dependency.name)]
    else:
        found = [
            settings.of_cargo(dependency.registry or "")
            if language == RUST
            else settings.of_npm(dependency.name)
        ]
    return found if all(one.url.startswith(("http://", "https://")) for one in found) else []


class _Settings:
    """Variables come first, then the project's files, then the user's, then the tool's default."""

    def __init__(self, index: Index, manifest: str) -> None:
        self.index, self.manifest = index, manifest
        self.variables: Mapping[str, str] = index.environment.variables
        self.home = Path(self.variables.get("HOME") or Path.home())
        self.config = Path(self.variables.get("XDG_CONFIG_HOME") or self.home / ".config")

    def of_python(self) -> list[str]:
        ranked = [*self._of_uv(), *self._of_poetry(), *self._of_pip()]
        main = next((url for url, is_main in ranked if is_main and url), "")
        if not main:
            usage = _ask(self.index, "pip", "install", "--help") or _ask(
                self.index, "uv", "pip", "install", "--help"
            )
            usage = re.sub(r"-\n\s+", "-", usage)
            main = "".join(re.findall(r"default:?\s+<?(https?://[^\s)>]+)", usage)[:1])
        return [*dict.fromkeys([*(url for url, is_main in ranked if url and not is_main), main])]

    def _of_uv(self) -> Iterator[tuple[str, bool]]:
        yield self._variable("UV_DEFAULT_INDEX", "UV_INDEX_URL"), True
        extras = f"{self._variable('UV_INDEX')} {self._variable('UV_EXTRA_INDEX_URL')}".split()
        yield from ((re.sub(r"^[\w-]+=", "", url), False) for url in extras)
        own = (table(_toml(text), "tool", "uv") for text in self._texts("pyproject.toml"))
        files = map(_toml, self._texts("uv.toml", self.config / "uv/uv.toml"))
        for settings in (*own, *files):
            for entry in _tables(settings.get("index")):
                if not entry.get("explicit"):
                    yield string(entry, "url"), bool(entry.get("default"))
            for section in (settings, table(settings, "pip")):
                yield string(section, "index-url"), True
                yield from ((url, False) for url in strings_in(section.get("extra-index-url")))

    def _of_poetry(self) -> Iterator[tuple[str, bool]]:
        """PDM's and Pipenv's sources have the same form."""
        for document in map(_toml, (*self._texts("pyproject.toml"), *self._texts("Pipfile"))):
            for holder in (
                table(document, "tool", "poetry"),
                table(document, "tool", "pdm"),
                document,
            ):
                for entry in _tables(holder.get("source")):
                    priority = entry.get("priority", "primary")
                    if priority != "explicit":
                        yield string(entry, "url"), False
                        yield string(entry, "url"), priority != "supplemental"

    def _of_pip(self) -> Iterator[tuple[str, bool]]:
        for option, url in re.findall(_PIP_OPTION, self.index.read(self.manifest) or ""):
            yield self._expanded(url), "extra" not in option
        yield self._variable("PIP_INDEX_URL"), True
        yield from ((url, False) for url in self._variable("PIP_EXTRA_INDEX_URL").split())
        named = Path(self._variable("PIP_CONFIG_FILE") or os.devnull)
        for path in (
            named,
            self.config / "pip/pip.conf",
            self.home / ".pip/pip.conf",
            Path("/etc/pip.conf"),
        ):
            parser = configparser.RawConfigParser()
            with suppress(configparser.Error):
                parser.read_string(_read(path))
            for section in filter(parser.has_section, ("install", "global")):
                yield parser[section].get("index-url", ""), True
                yield from (
                    (url, False) for url in parser[section].get("extra-index-url", "").split()
                )
            # This is how pip is told to read no file.
            if self._variable("PIP_CONFIG_FILE") == os.devnull:
                break

    def of_npm(self, name: str) -> Address:
        user = Path(
            self._variable("npm_config_userconfig", "NPM_CONFIG_USERCONFIG") or self.home / ".npmrc"
        )
        entries = re.findall(
            r"(?m)^\s*([^#;=\s]+)\s*=\s*(.*?)\s*$", "\n".join(self._texts(".npmrc", user))
        )
        settings = {key: self._expanded(value.strip("\"'")) for key, value in reversed(entries)}
        yarn = "\n".join(
            (*self._texts(".yarnrc.yml", self.home / ".yarnrc.yml"), *self._texts("bunfig.toml"))
        )
        scope = name.partition("/")[0] if name.startswith("@") else ""
        if scope and re.search(rf"""(?m)^\s+["']?@?{re.escape(scope[1:])}["']?\s*[:=]""", yarn):
            return Address("")
        url = (
            settings.get(f"{scope}:registry")
            or self._variable(
                "npm_config_registry", "NPM_CONFIG_REGISTRY", "YARN_NPM_REGISTRY_SERVER"
            )
            or settings.get("registry")
            or "".join(
                re.findall(r"""(?m)^(?:npmRegistryServer:|registry =)\s*["']?([^\s"']+)""", yarn)[
                    :1
                ]
            )
            or _ask(self.index, "npm", "config", "get", "registry", "--location=global")
        )
        place = f"//{url.partition('//')[2].rstrip('/')}/"
        for key in sorted(settings, key=len, reverse=True):
            prefix, _, kind = key.rpartition(":")
            if (
                kind in ("_authToken", "_auth")
                and prefix
                and place.startswith(f"{prefix.rstrip('/')}/")
            ):
                return Address(url, f"{'Basic' if kind == '_auth' else 'Bearer'} {settings[key]}")
        return Address(url)

    def of_go(self, module: str) -> list[str]:
        stored = dict(re.findall(r"(?m)^(\w+)=(.*)", _read(self.config / "go/env")))
        proxies, skipped, private = (
            self._variable(key) or stored.get(key, "")
            for key in ("GOPROXY", "GONOPROXY", "GOPRIVATE")
        )
        prefixes = [one for one in folders_up(module) if one]
        patterns = (skipped or private).split(",")
        if any(fnmatchcase(prefix, one.rstrip("/")) for one in patterns for prefix in prefixes):
            return []
        listed = re.split("[,|]", proxies or _ask(self.index, "go", "env", "GOPROXY"))
        return list(takewhile(lambda url: url not in ("direct", "off"), listed))

    def of_cargo(self, registry: str) -> Address:
        home = Path(self._variable("CARGO_HOME") or self.home / ".cargo")
        texts = [
            *self._texts(".cargo/config.toml", home / "config.toml"),
            *self._texts(".cargo/config", home / "config"),
        ]
        configs = [*map(_toml, texts)]

        def setting(*keys: str) -> str:
            variable = self._variable("_".join(("CARGO", *keys)).upper().replace("-", "_"))
            values = (string(table(one, *keys[:-1]), keys[-1]) for one in configs)
            return variable or next(filter(None, values), "")

        name = registry or "crates-io"
        for _ in configs:
            name = setting("source", name, "replace-with") or name
        url = setting("source", name, "registry") or setting("registries", name, "index")
        if name == "crates-io" and not url:
            # Cargo has no command that prints its default, but it names its copy after the host.
            copies = sorted((home / "registry/index").glob("index.crates.*-*"))
            return Address(f"https://{copies[0].name.rpartition('-')[0]}" if copies else "")
        is_sparse = url.startswith("sparse+")
        return Address(
            url.removeprefix("sparse+") * is_sparse, setting("registries", name, "token")
        )

    def _variable(self, *names: str) -> str:
        return next(filter(None, map(self.variables.get, names)), "")

    def _expanded(self, text: str) -> str:
        return re.sub(r"\$\{(\w+)\}", lambda match: self._variable(match[1]), text)

    def _texts(self, name: str, *of_the_user: Path) -> list[str]:
        paths = self.index.above(self.manifest.rpartition("/")[0], name)
        own = [self.index.read(path) or "" for path in paths]
        # Such a file often holds a token, and so git ignores it.
        root = self.index.snapshot.root
        ignored = (
            [root / name] if not self.index.is_file(name) and self.index.may_hide(name) else []
        )
        return own + [_read(path) for path in (*ignored, *of_the_user)]


@once
def _ask(index: Index, tool: str, *arguments: str) -> str:
    variables = index.environment.variables
    if program := shutil.which(tool, path=variables.get("PATH", "")):
        with suppress(OSError):
            quiet = {
                "GOTOOLCHAIN": "local",
                "npm_config_update_notifier": "false",
                "COLUMNS": "400",
            }
            return reply_of(
                [program, *arguments], "", _TOOL_SECONDS, {**variables, **quiet}
            ).strip()
    return ""


def _read(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError:
        return ""


def _toml(text: str) -> Table:
    try:
        return loads(text)
    except (ValueError, RecursionError):
        return {}


def _tables(value: object) -> list[Table]:
    return [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []
