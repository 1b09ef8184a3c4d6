"""What keeps a host from running hooks that are rightly installed: switches, and trust."""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from vglint.hosts.places import PLACES
from vglint.hosts.wire import Json
from vglint.install.hosts.hook_file import HookFile
from vglint.install.hosts.hook_table import CODEX_ENDING_SECONDS, Entry, HookTable
from vglint.install.hosts.json_text import JsonText
from vglint.languages.toml_files import table
from vglint.model.text import decode
from vglint.model.toml_text import load_toml

CODEX_TRUST_STEP = "start `codex`, and trust vglint's hooks when it says that hooks need review"


class Obstacle(NamedTuple):
    text: str
    remedy: str
    is_certain: bool = False
    """Trust never is: a flag or an editor can grant it, and leave no trace in a file."""


def obstacles(file: HookFile, root: Path) -> list[Obstacle]:
    """For an agent that works in `root`."""
    hooks = file.parse(file.read())
    entries = [*hooks.entries()] if isinstance(hooks, HookTable) else []
    find = _FINDERS.get(file.host)
    return [*find(file, entries, root)] if find else []


def codex_hash(entry: Entry) -> str:
    """What Codex records when the user trusts a hook. vglint only ever compares it."""
    handler = {"async": False, "timeout": 600, **entry.handler}
    if entry.event == "SessionEnd" and isinstance(handler["timeout"], int):
        handler["timeout"] = min(handler["timeout"], CODEX_ENDING_SECONDS)
    identity = {"event_name": _snake_case(entry.event), "hooks": [handler]}
    identity |= {"matcher": str(entry.matcher)} if entry.matcher is not None else {}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode(errors='replace')).hexdigest()}"


def _claude(file: HookFile, entries: list[Entry], root: Path) -> Iterator[Obstacle]:
    yield from _switch("claude", root, PLACES["claude"].files, "disableAllHooks", off=True)


def _codex(file: HookFile, entries: list[Entry], root: Path) -> Iterator[Obstacle]:
    yield from _switch("codex", root, ("config.toml",), "features.hooks", off=False)
    config = _document(PLACES["codex"].user_folder() / "config.toml")
    project = _nearest(table(config, "projects"), root)
    if file.project and table(project).get("trust_level") != "trusted":
        yield Obstacle("Codex does not trust this project", "start `codex` here, and trust it")
    known = table(config, "hooks", "state")
    spellings = (file.path, file.path.parent.resolve() / file.path.name, file.path.resolve())
    untrusted, disabled = [], []
    for entry in entries:
        position = f"{_snake_case(entry.event)}:{entry.group}:{entry.position}"
        states = [table(known, f"{path}:{position}") for path in spellings]
        if any(state.get("enabled") is False for state in states):
            disabled.append(entry.event)
        elif all(state.get("trusted_hash") != codex_hash(entry) for state in states):
            untrusted.append(entry.event)
    if disabled:
        text = f"the hooks for {', '.join(disabled)} are switched off in Codex"
        yield Obstacle(text, "switch them on with `/hooks` in Codex", is_certain=True)
    if untrusted:
        text = f"Codex skips hooks until you trust them, and {', '.join(untrusted)} await that"
        yield Obstacle(text, CODEX_TRUST_STEP)


def _copilot(file: HookFile, entries: list[Entry], root: Path) -> Iterator[Obstacle]:
    yield from _switch("copilot", root, PLACES["copilot"].switches, "disableAllHooks", off=True)
    if _document(file.path).get("disableAllHooks") is True:
        yield Obstacle(
            f"`disableAllHooks` in {file.path} switches it off", "remove that setting", True
        )
    trusted = _document(PLACES["copilot"].user_folder() / "config.json").get("trustedFolders")
    folders = dict.fromkeys(map(str, trusted), True) if isinstance(trusted, list) else {}
    if file.project and not _nearest(folders, root):
        text = "Copilot CLI runs a project's hooks only if you trust it, and this is not trusted"
        yield Obstacle(text, "start `copilot` here, and have it remember that you trust the folder")


def _cursor(file: HookFile, entries: list[Entry], root: Path) -> Iterator[Obstacle]:
    if file.path.is_symlink():
        yield Obstacle(
            f"Cursor's CLI passes over {file.path}, which is a link", "copy the file there"
        )


def _gemini(file: HookFile, entries: list[Entry], root: Path) -> Iterator[Obstacle]:
    yield from _switch("gemini", root, ("settings.json",), "hooksConfig.enabled", off=False)
    folder = PLACES["gemini"].user_folder()
    for path in _layers("gemini", root, ("settings.json",)):
        names = table(_document(path), "hooksConfig").get("disabled")
        if isinstance(names, list) and any(e.handler["command"] in names for e in entries):
            text = f"`hooksConfig.disabled` in {path} names vglint's hook"
            yield Obstacle(text, "take it off that list", is_certain=True)
    trust = table(_document(folder / "settings.json"), "security", "folderTrust")
    if trust.get("enabled") is False or os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true":
        return
    listing = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or folder / "trustedFolders.json"
    levels = {
        os.path.dirname(path) if level == "TRUST_PARENT" else path: level
        for path, level in _document(Path(listing)).items()
    }
    if _nearest(levels, root) not in ("TRUST_FOLDER", "TRUST_PARENT"):
        text = "Gemini CLI runs hooks only in a folder that you trust, and this is not one"
        yield Obstacle(text, "start `gemini` here, and trust the folder")


def _pi(file: HookFile, entries: list[Entry], root: Path) -> Iterator[Obstacle]:
    folder = PLACES["pi"].user_folder()
    is_trusted = _nearest(_document(folder / "trust.json"), root)
    if is_trusted is None:
        is_trusted = _document(folder / "settings.json").get("defaultProjectTrust") == "always"
    if file.project and not is_trusted:
        text = "Pi loads a project's extensions only if you trust it, and this is not trusted"
        yield Obstacle(text, "start `pi` here, and run `/trust`")


_FINDERS = {
    "claude": _claude,
    "codex": _codex,
    "copilot": _copilot,
    "cursor": _cursor,
    "gemini": _gemini,
    "pi": _pi,
}


def _layers(host: str, root: Path, names: tuple[str, ...]) -> list[Path]:
    """Weakest first."""
    places = PLACES[host]
    return [places.user_folder() / names[0], *(root / places.in_project / name for name in names)]


def _switch(
    host: str, root: Path, names: tuple[str, ...], key: str, *, off: bool
) -> Iterator[Obstacle]:
    *tables, name = key.split(".")
    for path in reversed(_layers(host, root, names)):
        if (value := table(_document(path), *tables).get(name)) is off:
            yield Obstacle(f"`{key}` in {path} switches all hooks off", "remove that setting", True)
        if value is not None:
            return


def _document(path: Path) -> Json:
    """Empty if it cannot be read: then it grants no trust, and switches nothing off."""
    try:
        text = decode(path.read_bytes()) if path.is_file() else ""
        is_toml = path.suffix == ".toml"
        return load_toml(text) if is_toml else JsonText(text, allows_comments=True).value
    except (OSError, ValueError, RecursionError):
        return {}


def _nearest(by_folder: Mapping[str, object], root: Path) -> object:
    """What is said of `root`, or else of the nearest folder above it."""
    real = {Path(os.path.realpath(k)): v for k, v in by_folder.items() if "\0" not in k}
    return next((real[up] for up in (root, *root.parents) if real.get(up) is not None), None)


def _snake_case(event: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", event).lower()
