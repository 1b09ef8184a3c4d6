"""`check --fix` and `check --diff`."""

import argparse
import sys
from collections.abc import Iterator
from difflib import unified_diff

from vglint.cli.terminal import complain, write
from vglint.config.request import Request
from vglint.model.text import counted, decode, printable
from vglint.report.report import Segment, shown_path
from vglint.secrets.redaction import redact
from vglint.workspace import fixing
from vglint.workspace.fixing import Rewrite
from vglint.workspace.scope import Scope
from vglint.workspace.workspace import Workspace

_STYLES = {"+": "green", "-": "red", "@": "cyan"}


class Fixing:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self._arguments = arguments
        self._done: list[Rewrite] = []
        self._is_unstaged = False

    def mend(self, workspace: Workspace, request: Request, scope: Scope) -> Scope:
        """Gives what is left to check. The staged files still have their faults afterwards."""
        planned = workspace.fix(request, scope, is_unsafe_allowed=self._arguments.unsafe_fixes)
        if self._arguments.diff:
            for one in planned:
                write(sys.stdout, _diff(one, shown_path(workspace.only(()), one.path)))
            self._done += planned
        elif scope.unsaved:
            unsaved = {**scope.unsaved, **{one.path: one.after for one in planned}}
            sys.stdout.buffer.write(b"".join(filter(None, unsaved.values())))
            self._done += planned
            return scope._replace(unsaved=unsaved)
        else:
            for one, obstacle in fixing.write(workspace.project.root, planned):
                if obstacle:
                    complain(f"{one.path} was not fixed: {obstacle}", "warning")
                else:
                    self._done.append(one)
                    self._is_unstaged |= scope.staged
        return scope

    def conclude(self) -> int:
        """Says what was done. As in ruff, a diff that is not empty exits 1."""
        findings = counted(sum(one.findings for one in self._done), "finding")
        verb = "Would fix" if self._arguments.diff else "Fixed"
        advice = " Stage them, and check again." * self._is_unstaged
        text = f"{verb} {findings} in {counted(len(self._done), 'file')}.{advice}\n"
        write(sys.stderr, [(text if self._done else "Nothing to fix.\n", "")])
        return int(bool(self._done) and self._arguments.diff and not self._arguments.exit_zero)


def _diff(rewrite: Rewrite, name: str) -> Iterator[Segment]:
    """Whole files are masked, since a secret may begin above a hunk."""
    old, new = (redact(decode(data)).split("\n") for data in (rewrite.before, rewrite.after))
    old, new = (lines[:-1] if lines[-1] == "" else lines for lines in (old, new))
    for line in unified_diff(old, new, name, name, lineterm=""):
        yield "\t".join(map(printable, line.split("\t"))) + "\n", _STYLES.get(line[0], "")
