"""Following the agent into each worktree and project that it works in."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from vglint.guard.conduct.activity import is_passive
from vglint.guard.context import Context
from vglint.guard.edits.ledger import BASELINES, REQUEST, OpenRequest, store
from vglint.guard.events import Edit, Moment, Shell
from vglint.guard.shell.syntaxes import read_command
from vglint.guard.verdict import Remark
from vglint.snapshot.reflog import moves_since, stretches_in
from vglint.workspace.workspace import Workspace

# Each costs a comparison at stop, and a loop may visit any number.
_MOST_PLACES = 12
_MOST_PATHS = 64
# No event says when an interrupted tool ended.
_LONGEST_TOOL_SECONDS = 600
SETTLING_SECONDS = 30


def follow(context: Context) -> Iterator[Remark]:
    """Gives a baseline to each place that a tool is about to write in, or has just made."""
    event, request = context.event, context.session.get(REQUEST)
    if request is None or event.is_read_only:
        return
    may_run_long = event.moment is Moment.BEFORE_TOOL and not isinstance(event.action, Edit)
    until = time.time() + (_LONGEST_TOOL_SECONDS if may_run_long else SETTLING_SECONDS)
    context.session.update(
        REQUEST, lambda old: old and replace(old, is_judged=False, busy_until=until)
    )
    if may_run_long:
        _copy_reflogs(context, request)
    for workspace in dict.fromkeys(_workspaces_written(context)):
        yield from enter(context, workspace)


def enter(context: Context, workspace: Workspace) -> Iterator[Remark]:
    session, root = context.session, str(workspace.project.root)
    request = session.get(REQUEST)
    if not request or root in request.roots or len(request.roots) >= _MOST_PLACES:
        return
    if not workspace.project.is_marked:
        return
    # These load the engine, which most commands never need.
    from vglint.guard.edits.baselines import baseline_at, baseline_now
    from vglint.guard.edits.findings import crash_notices

    # It is listed first, so that a place which cannot be judged is not tried at every tool.
    session.update(REQUEST, lambda old: old and replace(old, roots=[*old.roots, root]))
    is_early = context.event.moment in (Moment.PROMPT, Moment.BEFORE_TOOL)
    baseline, outcome = (
        baseline_now(workspace) if is_early else baseline_at(workspace, request.began)
    )
    store(session, baseline)
    yield from crash_notices(outcome)


def _workspaces_written(context: Context) -> Iterator[Workspace]:
    action = context.event.action
    if isinstance(action, Edit):
        yield from (context.workspaces.around(one.target) for one in action.operations)
    elif isinstance(action, Shell):
        paths = [*dict.fromkeys(_paths_named(action))][:_MOST_PATHS]
        tops = dict.fromkeys(filter(None, map(_worktree_around, paths)))
        yield from map(context.workspaces.around, tops)
        if paths:
            yield context.workspace


def _paths_named(shell: Shell) -> Iterator[Path]:
    for command in read_command(shell).commands:
        if not command.is_remote and not is_passive(command):
            texts = (".", *command.texts, *(one.target.text for one in command.redirects))
            yield from filter(None, map(command.locate, texts))


def _worktree_around(path: Path) -> Path | None:
    return next((up for up in (path, *path.parents) if os.path.exists(up / ".git")), None)


def _copy_reflogs(context: Context, request: OpenRequest) -> None:
    """Any tool may remove a linked worktree that the agent went into."""
    for root in request.roots:
        if root == request.home or not os.path.isfile(Path(root, ".git")):
            continue
        baseline = context.session.get(BASELINES).get(root)
        repository = context.workspaces.around(Path(root)).project.repository
        if baseline and repository and (moves := moves_since(repository, baseline.mark)):
            store(context.session, replace(baseline, committed=stretches_in(moves, baseline.head)))
