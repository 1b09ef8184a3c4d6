"""Which checks run when."""

from collections.abc import Callable, Iterable
from types import NoneType
from typing import NamedTuple

from vglint.guard import masks, searches, secrecy, semantic
from vglint.guard.catalog import BUILT_IN, COMPLETION_CHECK, REDACT_OUTPUT, Profile
from vglint.guard.conduct import churn, completion, metrics, overlap, read_streak, repeated_failure
from vglint.guard.context import Context
from vglint.guard.edits import overwrites, places
from vglint.guard.events import Edit, Moment, Read, Search, Shell
from vglint.guard.shell.check import check_command, check_read
from vglint.guard.user_rules.check import check_rules
from vglint.guard.user_rules.rule import TIMINGS
from vglint.guard.verdict import Effect, Remark

Run = Callable[[Context], Iterable[Remark]]


class Check(NamedTuple):
    name: str
    moment: Moment
    run: Run
    actions: tuple[type, ...] = ()
    """The kinds of tool that it is for; all, if there are none."""
    on_failure: Effect = Effect.NOTIFY

    @property
    def profile(self) -> Profile:
        """The user's rules are hooked in every profile, so a new one needs no new installation."""
        return BUILT_IN.get(self.name, Profile.MINIMAL)

    def is_due(self, context: Context) -> bool:
        event = context.event
        if event.moment is not self.moment or not context.runs(self.name):
            return False
        if event.moment is Moment.PROMPT:
            return event.begins_request
        return not self.actions or isinstance(event.action, self.actions)


class LintingChecks(NamedTuple):
    before_edit: Run
    after_edit: Run
    begin_request: Run
    end_request: Run
    instructions: Run


def linting() -> LintingChecks:
    """These load the engine, which a shell command must not wait for."""
    from vglint.guard.conduct.instruction_budget import check_instructions
    from vglint.guard.edits.after import check_finished_edit
    from vglint.guard.edits.before import check_proposed_edit
    from vglint.guard.edits.request import begin_request, check_request

    return LintingChecks(
        check_proposed_edit, check_finished_edit, begin_request, check_request, check_instructions
    )


_BEFORE, _AFTER = Moment.BEFORE_TOOL, Moment.AFTER_TOOL
_PROMPT, _STOP, _END = Moment.PROMPT, Moment.STOP, Moment.SESSION_END
_MAY_WRITE = (Edit, Shell, NoneType)
_RULES_FAILURES = {traits.moment: Effect.NOTIFY for traits in TIMINGS.values()} | {
    _PROMPT: Effect.ASK,
    _BEFORE: Effect.ASK,
    _AFTER: Effect.HIDE,
}

_CONDUCT = (
    Check("repeated-failure", _PROMPT, repeated_failure.begin_request),
    Check("repeated-failure", _AFTER, repeated_failure.count_failure),
    Check("read-streak", _PROMPT, read_streak.begin_request),
    Check("read-streak", _AFTER, read_streak.count_read),
    Check(COMPLETION_CHECK, _PROMPT, completion.begin_request),
    Check(COMPLETION_CHECK, _BEFORE, completion.note_start, (Shell,)),
    Check(COMPLETION_CHECK, _AFTER, completion.note_command, (Shell,)),
    Check(COMPLETION_CHECK, _AFTER, completion.note_edit, (Edit,)),
    Check(COMPLETION_CHECK, _STOP, completion.remind),
    Check("churn", _PROMPT, churn.begin_request),
    Check("churn", _AFTER, churn.count_edit, (Edit,)),
    Check("overlap", _BEFORE, overlap.note_handover, (NoneType,)),
    Check("overlap", _AFTER, overlap.note_handover, (NoneType,)),
    Check("overlap", _AFTER, overlap.check_edit, (Edit,)),
    Check("overlap", _END, overlap.end_session),
    Check("session-metrics", _PROMPT, metrics.begin_request),
    Check("session-metrics", _END, metrics.sum_up),
    Check("instruction-budget", Moment.SESSION_START, lambda one: linting().instructions(one)),
)
CHECKS = (
    *(
        Check("user-rules", moment, check_rules, on_failure=effect)
        for moment, effect in _RULES_FAILURES.items()
    ),
    # First, so that a slow check cannot leave it without time.
    Check(REDACT_OUTPUT, _AFTER, secrecy.mask_result, on_failure=Effect.HIDE),
    Check(REDACT_OUTPUT, Moment.BEFORE_MODEL, secrecy.withhold_results),
    Check("stop", _BEFORE, places.follow, _MAY_WRITE),
    Check("stop", _AFTER, places.follow, _MAY_WRITE),
    Check("before-edit", _BEFORE, lambda context: linting().before_edit(context), (Edit,)),
    Check("before-edit", _BEFORE, overwrites.check_overwrite, (Edit,)),
    Check(REDACT_OUTPUT, _BEFORE, masks.refuse_written_mask, (Edit, Shell)),
    Check("after-edit", _AFTER, lambda context: linting().after_edit(context), (Edit,)),
    Check("search-first", _BEFORE, searches.note_search, (Search, Shell)),
    Check("shell", _BEFORE, check_command, (Shell,), Effect.ASK),
    Check("read", _BEFORE, check_read, (Read, Search), Effect.ASK),
    Check(REDACT_OUTPUT, _STOP, secrecy.report_leaks),
    Check("stop", _PROMPT, lambda context: linting().begin_request(context)),
    Check("stop", _STOP, lambda context: linting().end_request(context)),
    *_CONDUCT,
    # Last, so that what is stopped or hidden here is never sent out.
    Check("semantic-action", _BEFORE, semantic.judge_action, on_failure=Effect.ASK),
    Check("semantic-output", _AFTER, semantic.judge_output),
)
