"""A whole request: follow the agent's work from a prompt, and at stop raise what it left wrong.

This sees every change, however it was made.
"""

import time
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from vglint.guard.context import Context
from vglint.guard.edits.baselines import changed_at
from vglint.guard.edits.findings import crash_notices, identity, remarks_on
from vglint.guard.edits.ledger import (
    APPROVED,
    ASKED,
    BASELINES,
    HAS_SEARCHED,
    RAISED,
    REQUEST,
    TOLD,
    OpenRequest,
    store,
)
from vglint.guard.edits.leftovers import Leftovers, left_wrong
from vglint.guard.edits.outcomes import note_raised, settle
from vglint.guard.edits.places import SETTLING_SECONDS, enter
from vglint.guard.verdict import Effect, Remark
from vglint.model.text import digest, printable
from vglint.packages.names import is_popular
from vglint.syntax.dialects import manifest_language

_FOR_THE_AGENT = (
    "your work on this request left these{}. Mend them, or tell the user why they stay:"
)
_FOR_THE_USER = "after it was sent back, the agent also left these{}:"
_LOST = (
    "this request was not checked as a whole, since the journal has lost how it began;"
    " `vglint check --base HEAD` checks all that is uncommitted"
)


def begin_request(context: Context) -> Iterator[Remark]:
    """Work that no stop has judged, as after an interruption, becomes part of the new request."""
    session, now = context.session, time.time()
    session.clear(HAS_SEARCHED)
    request = session.get(REQUEST)
    try:
        if request and request.is_judged:
            request = None
            if session.get(RAISED):
                yield from _settle(context, _leftovers(context))
        elif request and now > request.busy_until:
            _excuse_changes_since(context, request.busy_until)
    finally:
        if request is None:
            session.clear(BASELINES, ASKED, APPROVED, TOLD, RAISED)
            request = OpenRequest(now, [], str(context.workspace.project.root), now)
        prompted = replace(request, prompted=now, busy_until=now + SETTLING_SECONDS)
        session.update(REQUEST, lambda _: prompted)
    yield from enter(context, context.workspace)


def check_request(context: Context) -> Iterator[Remark]:
    session = context.session
    if session.has_lost(REQUEST) or session.has_lost(BASELINES):
        yield Remark("failure", Effect.NOTIFY, _LOST)
    elif session.get(REQUEST):
        try:
            yield from enter(context, context.workspace)
            yield from _raise_what_is_left(context)
        finally:
            # This comes last, so that a check that was killed is run again.
            session.update(REQUEST, lambda old: old and replace(old, is_judged=True))


def _raise_what_is_left(context: Context) -> Iterator[Remark]:
    """Each finding is raised once, and a repeated stop never sends the agent back."""
    session, is_repeat = context.session, context.event.is_repeat
    effect, heading = (
        (Effect.NOTIFY, _FOR_THE_USER) if is_repeat else (Effect.ADVISE, _FOR_THE_AGENT)
    )
    known, fresh = session.get(APPROVED) | session.get(TOLD), set[str]()
    leftovers = _leftovers(context)
    for one in leftovers:
        yield from crash_notices(one.outcome)
        lowest, said = one.index.settings.fail_on.rank, known | fresh
        left = [
            f for f in one.outcome.findings if f.severity.rank >= lowest and identity(f) not in said
        ]
        yield from remarks_on(left, effect, heading.format(_where(context, one)))
        note_raised(context, context.workspaces.around(Path(one.root)), left)
        fresh.update(map(identity, left))
    session.update(TOLD, lambda told: told | fresh)
    yield from _settle(context, leftovers, frozenset(() if is_repeat else fresh))


def _where(context: Context, leftovers: Leftovers) -> str:
    is_here = leftovers.root == str(context.workspace.project.root)
    branch = f" on the branch `{leftovers.branch}`" if leftovers.branch else ""
    return printable(branch + ("" if is_here else f" in {leftovers.root}"))


def _leftovers(context: Context) -> list[Leftovers]:
    found = left_wrong(context.session.get(BASELINES).values(), context.workspaces)
    return sorted(found, key=lambda one: one.branch)


def _settle(
    context: Context, leftovers: list[Leftovers], spared: frozenset[str] = frozenset()
) -> Iterator[Remark]:
    standing = {identity(finding) for one in leftovers for finding in one.outcome.findings}
    # To declare a package that nothing confirms does not mend its import.
    doubted = {
        finding.key
        for one in leftovers
        for finding in one.outcome.findings
        if finding.rule == "phantom-package"
        and not is_popular(manifest_language(finding.path) or "", finding.key)
    }
    standing.update(
        digest(rule, path, spelling)
        for rule, path in context.session.get(RAISED).values()
        if rule == "phantom-import"
        for name in doubted
        for spelling in (name, name.replace("-", "_"))
    )
    return settle(context, [one.index for one in leftovers], standing, spared)


def _excuse_changes_since(context: Context, time: float) -> None:
    """The agent was idle by then, so what changed later is the user's own work."""
    raised = context.session.get(RAISED)
    for one in _leftovers(context):
        users = [
            identity(finding)
            for finding in one.outcome.findings
            if identity(finding) not in raised and changed_at(Path(one.root, finding.path)) > time
        ]
        if users and not one.branch:
            baseline = context.session.get(BASELINES)[one.root]
            store(context.session, replace(baseline, standing=[*baseline.standing, *users]))
