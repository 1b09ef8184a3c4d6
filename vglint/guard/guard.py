"""Running the checks that an event is due, and recording the verdict."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from vglint.guard.catalog import Profile
from vglint.guard.checks import CHECKS, Check, linting
from vglint.guard.conduct.rationing import ration
from vglint.guard.conduct.strictness import fail_closed
from vglint.guard.consent import settle_questions
from vglint.guard.context import Context
from vglint.guard.deadline import Overdue, deadline
from vglint.guard.events import Edit, Event, Moment, Shell
from vglint.guard.secrecy import without_secrets
from vglint.guard.twins import is_taken
from vglint.guard.user_config import UserConfig, load_user_config, may_hold_rules
from vglint.guard.verdict import Effect, Remark, Verdict, let_through
from vglint.journal.database import journal_path, memory_journal, open_journal
from vglint.journal.records import EventRecord, RemarkRecord, record
from vglint.journal.session import Session
from vglint.model.errors import UsageError, describe_crash
from vglint.model.limits import CHECK_SECONDS
from vglint.model.text import printable
from vglint.secrets.known import also_masking
from vglint.secrets.stored import stored_secrets
from vglint.workspace.workspaces import Workspaces

_JOURNAL_FAULTS = (sqlite3.Error, OSError, UsageError, UnicodeDecodeError)


class Guard:
    """One may serve many events. It keeps only caches, so a fresh one gives the same verdicts."""

    def __init__(self, *, is_lasting: bool = False) -> None:
        self.workspaces = Workspaces(os.environ, is_lasting=is_lasting)
        self._journals: dict[tuple[Path, int], sqlite3.Connection] = {}

    def load_checks(self) -> None:
        """Imports now what the first events would wait for."""
        linting()

    def close(self) -> None:
        self.workspaces.close()
        self._close_journal()

    def judge(self, event: Event, profile: Profile, settings_files: tuple[Path, ...]) -> Verdict:
        root = self.workspaces.around(event.cwd).project.root
        with also_masking(lambda: stored_secrets(root, event.cwd)):
            return self._judge(event, profile, settings_files)

    def _judge(self, event: Event, profile: Profile, settings_files: tuple[Path, ...]) -> Verdict:
        started = time.monotonic()
        remarks: list[Remark] = []
        try:
            config = load_user_config()
        except UsageError as error:
            config = UserConfig()
            remarks.append(failure(str(error), _without_config(event)))
        try:
            journal, is_kept = self._journal(), True
        except _JOURNAL_FAULTS as error:
            journal, is_kept = memory_journal(), False
            remarks.append(_journal_failure("opened", error))
        session = Session(journal, printable(f"{event.host}:{event.session}"), is_kept=is_kept)
        with suppress(*_JOURNAL_FAULTS):
            if is_taken(session, event, profile):
                return Verdict()
        context = Context(event, profile, config, session, self.workspaces, settings_files, remarks)
        for check in CHECKS:
            if check.is_due(context):
                remarks += _run(check, context, started + CHECK_SECONDS - time.monotonic())
        remarks = [without_secrets(remark) for remark in remarks]
        remarks = fail_closed(remarks, event.moment, profile)
        if not event.can_hide:
            remarks = let_through(remarks)
        if not event.can_advise:
            remarks = [_for_the_user(remark) for remark in remarks]
        if config.mode == "observe":
            remarks = [_only_observed(remark) for remark in remarks]
        try:
            remarks = ration(context, remarks)
            if Verdict(remarks).effect is Effect.ASK and not event.can_ask:
                remarks = settle_questions(journal, event, remarks)
            _record(journal, context, Verdict(remarks), time.monotonic() - started)
        except _JOURNAL_FAULTS as error:
            remarks.append(_journal_failure("written", error))
        return Verdict(remarks)

    def _journal(self) -> sqlite3.Connection:
        """Opened anew if the file has been deleted or replaced."""
        path = journal_path()
        if not path.exists() or (path, path.stat().st_ino) not in self._journals:
            self._close_journal()
            journal = open_journal(path)
            self._journals = {(path, path.stat().st_ino): journal}
        return next(iter(self._journals.values()))

    def _close_journal(self) -> None:
        while self._journals:
            self._journals.popitem()[1].close()


def failure(cause: str, effect: Effect = Effect.NOTIFY) -> Remark:
    return Remark("failure", effect, printable(cause))


def _journal_failure(verb: str, error: Exception) -> Remark:
    return failure(f"the journal cannot be {verb}: {error}. `vglint doctor` says how to mend it")


def _without_config(event: Event) -> Effect:
    """What the user's config might have stopped is put to the user."""
    is_command = event.moment is Moment.BEFORE_TOOL and isinstance(event.action, Shell)
    is_ruled = event.moment in (Moment.PROMPT, Moment.BEFORE_TOOL) and may_hold_rules()
    return Effect.ASK if is_command or is_ruled else Effect.NOTIFY


def _for_the_user(remark: Remark) -> Remark:
    return remark._replace(effect=Effect.NOTIFY) if remark.effect is Effect.ADVISE else remark


def _only_observed(remark: Remark) -> Remark:
    if remark.effect not in (Effect.ASK, Effect.DENY):
        return remark
    heading = "observe mode let this through:"
    return remark._replace(effect=Effect.NOTIFY, heading=heading)


def _run(check: Check, context: Context, seconds: float) -> Iterator[Remark]:
    """What a check said before it failed still counts."""
    remarks: list[Remark] = []
    try:
        with deadline(seconds):
            remarks.extend(check.run(context))
    except Overdue:
        remarks.append(failure(f"the {check.name} check ran out of time", check.on_failure))
    except sqlite3.Error as error:
        cause = f"the {check.name} check could not use the journal: {error}"
        remarks.append(failure(cause, check.on_failure))
    except Exception as error:
        cause = str(error) if isinstance(error, UsageError) else describe_crash(error)
        remarks.append(failure(f"the {check.name} check failed: {cause}", check.on_failure))
    return iter(remarks)


def _record(
    journal: sqlite3.Connection, context: Context, verdict: Verdict, seconds: float
) -> None:
    event, subject = context.event, ""
    if isinstance(event.action, Edit):
        subject = "\n".join(str(operation.target) for operation in event.action.operations)
    elif isinstance(event.action, Shell) and verdict.effect in (Effect.ASK, Effect.DENY):
        subject = event.action.command
    row = EventRecord(
        time=time.time(),
        project=str(context.workspace.project.root),
        host=event.host,
        session=event.session,
        moment=event.moment,
        tool=event.tool,
        effect=verdict.effect,
        milliseconds=round(seconds * 1000, 1),
        subject=subject,
    )
    record(
        journal,
        row,
        (RemarkRecord(r.check, r.effect, r.text, r.path, r.key) for r in verdict.remarks),
    )
