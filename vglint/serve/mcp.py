"""The MCP server, with which any agent can look before it writes and check before it stops."""

import inspect
import os
from collections.abc import Awaitable, Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import ParamSpec

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from vglint import __version__
from vglint.config.loading import find_config
from vglint.config.request import Request
from vglint.config.selection import Selectors
from vglint.engine.manual import headline, manual
from vglint.engine.registry import rules_under
from vglint.model.errors import UsageError
from vglint.model.limits import MAX_EVENT_BYTES
from vglint.model.text import printable
from vglint.report.briefing import briefing_as_text
from vglint.report.report import CheckedProject, Report, Segment
from vglint.report.symbols import hits_as_text, listings_as_text
from vglint.report.totals import closing_line
from vglint.secrets.known import also_masking
from vglint.secrets.redaction import redact
from vglint.secrets.stored import stored_secrets
from vglint.serve.tidying import Tidier
from vglint.workspace.scope import Scope
from vglint.workspace.workspace import Workspace
from vglint.workspace.workspaces import Workspaces

P = ParamSpec("P")

_INSTRUCTIONS = (
    "vglint knows this project's code and its installed packages. Call `find` before you write a"
    " helper, `members` before you use an API that you have not seen, and `check` before you stop."
)
_MOST_HITS = 8
_MOST_FINDINGS = 20
_MOST_CHARACTERS = 6000
_LONGEST_NAME = 500


class Tools:
    """Their docstrings are what an agent reads of them."""

    def __init__(self, workspace: Workspace) -> None:
        workspace.follows_links = False
        self._own = workspace

    @property
    def _workspace(self) -> Workspace:
        if self._own.project.is_shared:
            raise UsageError("the server was started outside any project")
        return self._own

    def find(self, words: str) -> str:
        """Search the project for a function, type or constant, by its name or by what it does."""
        hits = self._workspace.find(_short(words), Request())
        return _joined(hits_as_text(hits[:_MOST_HITS], len(hits), words))

    def members(self, name: str) -> str:
        """List what a module, class or type really has, with signatures.

        Give a library's name in full: `pathlib.Path`, `net/http.Client`, `node:fs/promises`.
        """
        if name.lstrip().startswith(("/", "~")) or ".." in name or "\\" in name:
            raise UsageError("give the name of a module or a type, not a path")
        return _joined(listings_as_text(self._workspace.members(_short(name), Request()), name))

    def check(
        self, path: str | None = None, content: str | None = None, base: str | None = None
    ) -> str:
        """Report invented names, stubs, duplicates and other faults.

        With no arguments: what the uncommitted work introduces. With `base`: what is new since that
        commit. With `path` alone: all in that file or folder. With `content` too: that text as if
        it were the file, which is not written.
        """
        workspace, target = self._workspace, self._relative(path or ".")
        if content is not None and (not target or os.path.isdir(target)):
            raise UsageError("`content` needs the `path` of a file")
        if content is not None and len(content) > MAX_EVENT_BYTES:
            raise UsageError(f"`content` is over {MAX_EVENT_BYTES // 2**20} MB")
        if content is None and not os.path.lexists(target or "."):
            raise UsageError(f"{target} does not exist")
        base = base or ("HEAD" if workspace.project.repository and not path else None)
        unsaved = None if content is None else {target: content.encode(errors="replace")}
        checked = workspace.check(Request([target]), Scope(base=base, unsaved=unsaved))
        report = Report([CheckedProject(*checked)])
        lines = [
            f"{one.path}:{one.span.row}: {one.severity}[{one.rule}] {one.message}; {one.help}"
            for one, _ in report.gravest(_MOST_FINDINGS)
        ]
        if (more := len(report.entries) - _MOST_FINDINGS) > 0:
            lines.append(f"and {more:,} more")
        lines += map(str, report.crashes[:_MOST_HITS])
        return "\n".join([*map(printable, lines), _joined(closing_line(report))])

    def preflight(self, paths: list[str]) -> str:
        """Say what to know before changing some files: what to reuse, their users, their tests."""
        request = Request([*map(self._relative, paths)] or [""])
        return briefing_as_text(*self._workspace.preflight(request, _MOST_HITS))

    def rule(self, name: str) -> str:
        """Explain one of vglint's rules. A group's name, or `all`, lists several."""
        rules = rules_under(find_config(self._own.tree()))
        selectors = Selectors(rules)
        selectors.require([_short(name)], "`name`")
        meant = [rule for rule in rules if rule.name in selectors.meaning(name)]
        if len(meant) == 1:
            return manual(meant[0])
        return "\n".join(f"{rule.name}: {headline(rule)}" for rule in meant)

    def _relative(self, path: str) -> str:
        project = self._own.project
        real = Path(os.path.realpath(project.root / printable(_short(path))))
        if not real.is_relative_to(project.root):
            raise UsageError(f"{path} is outside the project")
        return project.relative(real)


def _short(text: str) -> str:
    if len(text) > _LONGEST_NAME:
        raise UsageError(f"give at most {_LONGEST_NAME} characters")
    return text


def _joined(segments: Iterable[Segment]) -> str:
    return "".join(text for text, _ in segments).rstrip()


def _served(tool: Callable[P, str], root: Path, tidier: Tidier) -> Callable[P, Awaitable[str]]:
    """It runs on the server's own thread, one call at a time, since a workspace has no locks."""

    @wraps(tool)
    async def call(*arguments: P.args, **keywords: P.kwargs) -> str:
        with also_masking(lambda: stored_secrets(root, root)):
            try:
                text = redact(tool(*arguments, **keywords))
            except (UsageError, OSError) as error:
                raise ToolError(printable(redact(str(error)))[:_LONGEST_NAME]) from None
            finally:
                tidier.tidy()
        if len(text) <= _MOST_CHARACTERS:
            return text
        return text[:_MOST_CHARACTERS].rpartition("\n")[0] + "\nThe rest is cut; ask for less."

    return call


def serve(folder: Path) -> None:
    workspaces = Workspaces(os.environ, is_lasting=True)
    workspace, tidier = workspaces.around(folder), Tidier(workspaces)
    os.chdir(workspace.project.root)  # Replies name files from the current folder.
    server = MCPServer("vglint", instructions=_INSTRUCTIONS, version=__version__, log_level="ERROR")
    tools = Tools(workspace)
    for name in ("find", "members", "check", "preflight", "rule"):
        tool: Callable[..., str] = getattr(tools, name)
        server.add_tool(
            _served(tool, workspace.project.root, tidier),
            description=inspect.getdoc(tool),
            annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False),
            structured_output=False,
        )
    try:
        server.run()
    finally:
        workspaces.close()
