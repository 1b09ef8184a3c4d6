"""`completion-check`: code or config changed, and no check has passed since.

A passing check vouches for the tree that it leaves, so at stop the question is whether the tree is
still that one. Nothing is parsed or read before a tool.
"""

import time
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from vglint.guard.conduct.activity import (
    edited_paths,
    has_failed,
    is_passive,
    is_source,
    shows_a_pass,
)
from vglint.guard.conduct.evidence import Run, checks_in
from vglint.guard.conduct.sources import (
    Outset,
    changed_since,
    fingerprint,
    outset_of,
    sources_in,
    written_since,
)
from vglint.guard.context import Context
from vglint.guard.events import Event, Shell
from vglint.guard.shell.syntaxes import read_command
from vglint.guard.verdict import Effect, Remark
from vglint.journal.session import Slot
from vglint.model.text import counted, digest
from vglint.shell.command import Command

NAME = "completion-check"
PASSED, FAILED = "check-passed", "check-failed"
_MOST_RUNNING = 16


class _Gap(StrEnum):
    """Why the last attempt is no evidence."""

    NONE = "no test, build, type check or linter has run"
    FAILED = "the last check failed"
    HIDDEN = "the last check's exit status was hidden, as by a pipe, `;`, `|| true` or `&`"
    UNTOLD = "nothing shows that the last check passed; end a silent one with `&& echo ok`"
    STALE = "the last check began before the last change"


class _Evidence(Struct):
    tree: str = ""
    """The fingerprint of the sources that a check last passed on."""
    gap: str = _Gap.NONE.name
    last_edit: float = 0.0
    last_command: float = 0.0
    """When a command that may have written last ended."""


_OUTSET: Slot[Outset | None] = Slot("outset", Outset | None, None)
_EVIDENCE: Slot[_Evidence] = Slot("evidence", _Evidence, _Evidence())
_STARTS: Slot[dict[str, float]] = Slot("command-starts", dict[str, float], {})


def begin_request(context: Context) -> list[Remark]:
    """Work that no stop has judged, as after an interruption, becomes part of the new request."""
    evidence = context.session.get(_EVIDENCE)
    if context.session.get(_OUTSET) and (evidence.last_edit or evidence.last_command):
        return []
    context.session.clear(_OUTSET, _EVIDENCE)
    if context.workspace.project.is_marked:
        outset = outset_of(context.workspace)
        context.session.update(_OUTSET, lambda _: outset)
    return []


def note_start(context: Context) -> list[Remark]:
    call = _call_of(context.event)

    def with_it(starts: dict[str, float]) -> dict[str, float]:
        others = [pair for pair in starts.items() if pair[0] != call][-_MOST_RUNNING:]
        return dict(others) | {call: time.time()}

    context.session.update(_STARTS, with_it)
    return []


def note_edit(context: Context) -> list[Remark]:
    project = context.workspace.project
    if any(is_source(path) and not project.ignores(path) for path in edited_paths(context)):
        context.session.update(_EVIDENCE, lambda old: replace(old, tree="", last_edit=time.time()))
    return []


def note_command(context: Context) -> Iterator[Remark]:
    event, session = context.event, context.session
    if not isinstance(shell := event.action, Shell) or not (outset := session.get(_OUTSET)):
        return
    commands = read_command(shell).commands
    if not (runs := [*checks_in(shell.command, commands, Path(outset.root))]):
        if not all(map(is_passive, commands)):
            session.update(_EVIDENCE, lambda old: replace(old, last_command=time.time()))
        return
    shown = [run for run in runs if run.shows_status and not event.is_unfinished]
    gap, tree = _Gap.STALE, ""
    if has_failed(event):
        gap = _Gap.FAILED
        yield Remark(FAILED, Effect.RECORD, "")
    elif not shown:
        gap = _Gap.HIDDEN
    elif not shows_a_pass(event, shown[-1].later):
        gap = _Gap.UNTOLD
    else:
        tree = _vouched_tree(context, outset, shown[-1])
        yield Remark(PASSED, Effect.RECORD, "")
    session.update(_EVIDENCE, lambda old: replace(old, tree=tree or old.tree, gap=gap.name))


def remind(context: Context) -> Iterator[Remark]:
    outset = context.session.get(_OUTSET)
    if outset is None or context.event.is_repeat:
        return
    context.session.clear(_OUTSET)  # So that it is said once, whatever the host does next.
    workspace, evidence = (
        context.workspaces.around(Path(outset.root)),
        context.session.get(_EVIDENCE),
    )
    sources = sources_in(workspace.tree())
    if fingerprint(sources) == evidence.tree:
        return
    if changed := changed_since(outset, workspace, sources):
        others = f" and {counted(len(changed) - 1, 'other file')}" if changed[1:] else ""
        text = (
            f"`{changed[0]}`{others} changed, but {_Gap[evidence.gap]}. Run the project's tests or"
            " build now, on its own, or tell the user what is unverified and why"
        )
        yield Remark(NAME, Effect.ADVISE, text, path=changed[0], is_reminder=True)


def _call_of(event: Event) -> str:
    return digest(event.call or repr(event.action))


def _vouched_tree(context: Context, outset: Outset, run: Run) -> str:
    """Empty if something else than the check may have changed the sources since it began."""
    evidence = context.session.get(_EVIDENCE)
    start = context.session.get(_STARTS).get(_call_of(context.event), time.time())
    if evidence.last_edit >= start or any(_removes_source(c, outset) for c in run.later):
        return ""
    workspace = context.workspaces.around(Path(outset.root))
    sources = sources_in(workspace.tree())
    has_company = evidence.last_command >= start or not all(map(_is_harmless, run.later))
    return "" if has_company and written_since(start, workspace, sources) else fingerprint(sources)


def _is_harmless(command: Command) -> bool:
    is_saving = command.program == "git" and command.texts[:1] in (("add",), ("commit",), ("push",))
    return is_saving or command.program == "tee" or is_passive(command)


def _removes_source(command: Command, outset: Outset) -> bool:
    """A deleted file leaves no time behind."""
    if command.program != "rm" and (command.program, *command.texts[:1]) != ("git", "rm"):
        return False
    paths = (command.locate(text) for text in command.texts if is_source(text))
    return any(path and path.is_relative_to(outset.root) for path in paths)
