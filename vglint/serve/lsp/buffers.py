"""An editor's open files, and what vglint says of them."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from vglint.config.loading import CONFIG_NAMES, NO_CONFIG, ConfigFile
from vglint.config.request import Request
from vglint.config.schema import Config
from vglint.engine.registry import rules_under
from vglint.model.findings import Finding
from vglint.model.result import Crash
from vglint.snapshot.base import is_environment
from vglint.workspace.scope import Scope
from vglint.workspace.workspace import Workspace
from vglint.workspace.workspaces import Workspaces


@dataclass
class Buffer:
    uri: str
    workspace: Workspace
    path: str
    data: bytes = b""
    version: int = 0
    findings: list[Finding] = field(default_factory=list)
    config: ConfigFile = NO_CONFIG
    """As of its last check."""


class Buffers:
    """Each file is in its own project, so an editor may have any number of roots."""

    def __init__(self, workspaces: Workspaces) -> None:
        self._workspaces = workspaces
        self.open: dict[str, Buffer] = {}

    def add(self, uri: str, location: Path) -> Buffer | None:
        """A file that git ignores, such as a library's, is no part of any project."""
        location = Path(os.path.realpath(location))
        workspace = self._workspaces.around(location)
        path = workspace.project.relative(location)
        if is_environment(path) or workspace.project.ignores(path):
            return None
        buffer = self.open[uri] = Buffer(uri, workspace, path)
        return buffer

    def check(self, buffer: Buffer, *, is_quick: bool) -> list[Crash]:
        """A quick check keeps the last findings about groups, such as cycles, which take longer."""
        slow = {rule.name for rule in rules_under(buffer.config) if is_quick and rule.clustered}
        checked = buffer.workspace.check(self._request(buffer, slow), self._scope(buffer))
        kept = [finding for finding in buffer.findings if finding.rule in slow]
        buffer.findings, buffer.config = [*checked.result.findings, *kept], checked.config
        return checked.result.crashes

    def remedies(self, buffer: Buffer, rows: range) -> list[Finding]:
        rules = {
            f.rule
            for f in buffer.findings
            if f.span.row < rows.stop and f.span.end_row >= rows.start
        }
        if not rules:
            return []
        request = Request([buffer.path], Config(select=sorted(rules), force_exclude=True))
        return buffer.workspace.remedies(request, self._scope(buffer), rows)

    def fixed(self, buffer: Buffer) -> bytes | None:
        """The text with all safe fixes applied, if there are any."""
        request, scope = self._request(buffer), self._scope(buffer)
        rewrites = buffer.workspace.fix(request, scope, is_unsafe_allowed=False)
        return rewrites[0].after if rewrites else None

    def _request(self, buffer: Buffer, without: Collection[str] = ()) -> Request:
        return Request([buffer.path], Config(ignore=sorted(without), force_exclude=True))

    def _scope(self, buffer: Buffer) -> Scope:
        """A config counts once it is saved, since it is invalid for most of the typing."""
        beside = (one for one in self.open.values() if one.workspace is buffer.workspace)
        return Scope(unsaved={one.path: one.data for one in beside if one.path not in CONFIG_NAMES})
