"""The file that stands in for hook settings on Pi and OpenCode. All of it is vglint's."""

import json
import re
from collections.abc import Collection
from importlib.resources import files

import msgspec

from vglint.install.hosts.command import HookCommand, read_command
from vglint.model.limits import HOST_SECONDS, MAX_EVENT_BYTES

_SETTINGS_LINE = re.compile(r"^const VGLINT: Settings = (\{.*\});(?=\r?$)", re.MULTILINE)


class _Settings(msgspec.Struct, rename="camel"):
    command: list[str]
    events: list[str]
    timeout_ms: int = HOST_SECONDS * 1000
    max_bytes: int = MAX_EVENT_BYTES


class PluginFile:
    empty_parts = ()

    def __init__(self, host: str, text: str) -> None:
        """Raises ValueError."""
        self._host, self.text = host, text
        if text.strip() and self.command is None:
            raise ValueError("it is not the extension that vglint writes")

    @property
    def command(self) -> HookCommand | None:
        return read_command(self._settings().command, self._host)

    @property
    def events(self) -> list[str]:
        return self._settings().events

    def our_part(self) -> str:
        """The code is too long to show, so its size stands for it."""
        if not (command := self.command):
            return ""
        lines = [f"{event}: {command.line}" for event in self.events]
        return "\n".join([*lines, f"vglint's extension, of {len(self.text):,} characters\n"])

    def install(self, command: HookCommand, kept: Collection[str] = ()) -> None:
        template = (
            files("vglint.hosts").joinpath(f"data/{self._host}.ts").read_text(encoding="utf-8")
        )
        settings = json.dumps(msgspec.to_builtins(_Settings(command.words, command.events)))
        self.text = _SETTINGS_LINE.sub(lambda _: f"const VGLINT: Settings = {settings};", template)

    def uninstall(self, kept: Collection[str] = ()) -> None:
        self.text = ""

    def _settings(self) -> _Settings:
        found = _SETTINGS_LINE.search(self.text)
        try:
            return msgspec.json.decode(found[1] if found else "", type=_Settings)
        except msgspec.MsgspecError:
            return _Settings([], [])
