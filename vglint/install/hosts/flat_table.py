"""vglint's entries in the `hooks` tables of Copilot and Cursor, which have no groups."""

import shlex
from collections.abc import Collection, Iterator

from vglint.guard.catalog import Profile
from vglint.hosts.wire import Json
from vglint.install.hosts.command import HookCommand
from vglint.install.hosts.hook_table import TABLE, Entry, HookTable, objects_in
from vglint.model.limits import HOST_SECONDS

_VERSION = "version"
_OR_SKIP = " >/dev/null || exit 0; "


class FlatTable(HookTable):
    @property
    def empty_parts(self) -> list[str]:
        return super().empty_parts + [_VERSION] * (_VERSION in self._json.value)

    def entries(self) -> Iterator[Entry]:
        for event, handlers in self._table.items():
            for position, handler in objects_in(handlers):
                line = handler.get("bash", handler.get("command"))
                if command := self._command_of(str(line).rpartition(_OR_SKIP)[2]):
                    yield Entry((TABLE, event, position), command, handler, handler.get("matcher"))

    def install(self, command: HookCommand, kept: Collection[str] = ()) -> None:
        if _VERSION not in self._json.value:
            self._json.append((), 1, _VERSION)
        super().install(command, kept)

    def uninstall(self, kept: Collection[str] = ()) -> None:
        had_ours = self.command is not None
        super().uninstall(kept)
        if had_ours and [*self._json.value] == [_VERSION] and _VERSION not in kept:
            self._json.remove((_VERSION,))

    def _item(self, handler: Json) -> Json:
        return handler

    def _handler(self, command: HookCommand, event: str) -> Json:
        if self._host == "cursor":
            return {"command": command.line, "timeout": HOST_SECONDS}
        quoted = ["'" + word.replace("'", "''") + "'" for word in command.words]
        bash, powershell = command.line, f"& {' '.join(quoted)}"
        # Copilot refuses every tool if a hook fails, and a teammate may not have vglint at all.
        if (command.profile, event) != (Profile.STRICT, "PreToolUse"):
            bash = f"command -v {shlex.quote(command.program[0])}{_OR_SKIP}{bash}"
            powershell = f"if (Get-Command {quoted[0]} -ErrorAction Ignore) {{ {powershell} }}"
        return {
            "type": "command",
            "bash": bash,
            "powershell": powershell,
            "timeoutSec": HOST_SECONDS,
        }
