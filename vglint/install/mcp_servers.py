"""Planning to register `vglint mcp` with the agents' hosts, and to take it out again."""

import json
import os
from collections.abc import MutableMapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit

from vglint.hosts.places import PLACES
from vglint.hosts.wire import Json
from vglint.install.hosts.command import own_program
from vglint.install.hosts.hook_file import is_portable, read_file
from vglint.install.hosts.json_text import JsonText
from vglint.install.plan import FileChange, Plan
from vglint.install.receipt import load_receipt
from vglint.model.errors import UsageError

_NAME = "vglint"
_TABLES = {"codex": "mcp_servers", "opencode": "mcp"}


def plan_servers(
    plan: Plan, hosts: Sequence[str], project: Path | None, is_wanted: bool | None
) -> None:
    """With None, a host keeps the server if it has it. A file may be in the plan already."""
    for host in hosts:
        path = _file_of(host, project)
        planned = next((change for change in plan.changes if change.path == path), None)
        with plan.refusing():
            if not is_wanted and not _mentions_us(path):
                continue
            before = planned.after if planned else read_file(path)
            change = _change(host, path, before, _entry(host, project), is_wanted)
            if planned and change.before != change.after:
                plan.changes.remove(planned)
                change = replace(
                    planned,
                    after=change.after,
                    ours_before=planned.ours_before + change.ours_before,
                    ours_after=planned.ours_after + change.ours_after,
                    empty_parts=[*planned.empty_parts, *change.empty_parts],
                )
            plan.add(change)


def _file_of(host: str, project: Path | None) -> Path:
    places = PLACES[host]
    is_in_home = host == "claude" and not os.environ.get(places.variable)
    folder = Path.home() if is_in_home else places.user_folder()
    path = project / places.servers[1] if project else folder / places.servers[0]
    commented = path.with_suffix(".jsonc")
    return commented if host == "opencode" and commented.exists() else path


def _mentions_us(path: Path) -> bool:
    try:
        return _NAME.encode() in (read_file(path) or b"")
    except UsageError:
        return False


def _entry(host: str, project: Path | None) -> Json:
    program, *options = (_NAME,) if is_portable(host, project) else own_program()
    words = [*options, "mcp"]
    if host == "opencode":
        return {"type": "local", "command": [program, *words]}
    if host == "copilot":
        return {"type": "local", "command": program, "args": words, "tools": ["*"]}
    # Cursor starts a server in a folder of its own.
    return {"command": program, "args": words + ["${workspaceFolder}"] * (host == "cursor")}


def _change(
    host: str, path: Path, before: bytes | None, entry: Json, is_wanted: bool | None
) -> FileChange:
    table, receipt = _TABLES.get(host, "mcpServers"), load_receipt()
    is_kept = table in receipt.parts.get(str(path), ())
    try:
        text = (before or b"").decode()
        document = _Toml(text, table) if path.suffix == ".toml" else _Json(text, table, host)
        if not isinstance(servers := document.servers, MutableMapping | None):
            raise ValueError(f"`{table}` is not a table")
        is_empty, old = servers == {}, servers.get(_NAME) if servers else None
        if old is not None and not _is_ours(old):
            if is_wanted:
                raise ValueError(f"it has another server named `{_NAME}`")
            old = None
        # What the user added to the entry, such as its environment, stays.
        new = {**(old or {}), **entry} if is_wanted or (is_wanted is None and old) else None
        shown = [_shown(old), _shown(new)]
        after = before if new == old else document.holding(new, is_kept).encode()
    except UnicodeDecodeError:
        raise UsageError(f"{path}: it is not saved as UTF-8") from None
    except ValueError as error:
        raise UsageError(f"{path}: {error}") from None
    if after != before and not (after or b"").strip(b"{} \t\r\n"):
        after = receipt.files.get(str(path), after if path.is_symlink() else None)
    return FileChange(
        path=path,
        before=before,
        after=after,
        ours_before=shown[0],
        ours_after=shown[1],
        empty_parts=[table] * is_empty,
    )


def _words(entry: Any) -> list[str]:
    parts = (entry.get("command"), entry.get("args")) if isinstance(entry, MutableMapping) else ()
    return [
        str(word) for part in parts if part for word in (part if isinstance(part, list) else [part])
    ]


def _is_ours(entry: Any) -> bool:
    words = _words(entry)
    programs = words[: words.index("mcp")] if "mcp" in words else []
    is_module = programs[1:] == ["-P", "-m", _NAME]
    return is_module or [Path(program).stem for program in programs] == [_NAME]


def _shown(entry: Any) -> str:
    return f"MCP server: {json.dumps(_words(entry))}\n" if entry else ""


class _Json:
    def __init__(self, text: str, table: str, host: str) -> None:
        allows_comments = host in ("gemini", "opencode")
        self._json = JsonText(text if text.strip() else "{}\n", allows_comments=allows_comments)
        self._table = table
        self.servers = self._json.value.get(table)

    def holding(self, entry: Json | None, keeps_table: bool) -> str:
        if entry is None:
            is_last = len(self.servers or ()) == 1 and not keeps_table
            self._json.remove((self._table,) if is_last else (self._table, _NAME))
        elif self.servers is None:
            self._json.append((), {_NAME: entry}, self._table)
        elif _NAME in self.servers:
            self._json.replace((self._table, _NAME), entry)
        else:
            self._json.append((self._table,), entry, _NAME)
        return self._json.text


class _Toml:
    def __init__(self, text: str, table: str) -> None:
        try:
            self._document = tomlkit.parse(text.removeprefix("\ufeff"))
        except ValueError:
            raise ValueError("invalid TOML") from None  # The parser's message may quote a secret.
        self._table, self._text = table, text
        self.servers = self._document.get(table)

    def holding(self, entry: Json | None, keeps_table: bool) -> str:
        servers = self._document.setdefault(self._table, tomlkit.table(is_super_table=True))
        if entry is None:
            del servers[_NAME]
        else:
            servers[_NAME] = entry
        text = tomlkit.dumps(self._document).replace("\r\n", "\n").rstrip("\n") + "\n"
        text = text.replace("\n", "\r\n") if "\r\n" in self._text else text
        return "\ufeff" * self._text.startswith("\ufeff") + text
