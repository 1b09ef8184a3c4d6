"""Which checks run when. Each is imported on first use, so a hook loads only what it needs."""

from collections.abc import Callable, Iterable
from importlib import import_module
from types import NoneType
from typing import NamedTuple

from vglint.guard.context import Context
from vglint.guard.events import Edit, Moment, Read, Search, Shell
from vglint.guard.user_config import Profile
from vglint.guard.user_rules.rule import TIMINGS
from vglint.guard.verdict import Effect, Remark


class Check(NamedTuple):
    name: str
    moment: Moment
    function: str
    """Below `vglint.guard`."""
    actions: tuple[type, ...] = ()
    """The kinds of tool that it is for; all, if there are none."""
    profile: Profile = Profile.MINIMAL
    on_failure: Effect = Effect.NOTIFY

    def is_on(self, context: Context) -> bool:
        return context.profile.includes(self.profile) and context.config.checks.get(self.name, True)

    def is_due(self, context: Context) -> bool:
        event = context.event
        if event.moment is not self.moment or not self.is_on(context):
            return False
        if event.moment is Moment.PROMPT:
            return event.begins_request
        return not self.actions or isinstance(event.action, self.actions)

    def load(self) -> Callable[[Context], Iterable[Remark]]:
        module, _, name = self.function.partition(":")
        function: Callable[[Context], Iterable[Remark]] = getattr(
            import_module(f"vglint.guard.{module}"), name
        )
        return function


_BEFORE, _AFTER = Moment.BEFORE_TOOL, Moment.AFTER_TOOL
_PROMPT, _END = Moment.PROMPT, Moment.SESSION_END
_CORE, _FULL = Profile.CORE, Profile.FULL
REDACT_OUTPUT = Check(
    "redact-output", _AFTER, "secrecy:mask_result", profile=Profile.CORE, on_failure=Effect.HIDE
)
_RULES = "user-rules"
_MAY_WRITE = (Edit, Shell, NoneType)
# The user's rules are hooked in every profile, so that a new one needs no new installation.
_RULES_FAILURES = {traits.moment: Effect.NOTIFY for traits in TIMINGS.values()} | {
    Moment.PROMPT: Effect.ASK,
    _BEFORE: Effect.ASK,
    _AFTER: Effect.HIDE,
}

COMPLETION_CHECK = Check("completion-check", Moment.STOP, "conduct.completion:remind", (), _FULL)
_CONDUCT = (
    Check("repeated-failure", _PROMPT, "conduct.repeated_failure:begin_request", (), _CORE),
    Check("repeated-failure", _AFTER, "conduct.repeated_failure:count_failure", (), _CORE),
    Check("read-streak", _PROMPT, "conduct.read_streak:begin_request", (), _CORE),
    Check("read-streak", _AFTER, "conduct.read_streak:count_read", (), _CORE),
    Check("completion-check", _PROMPT, "conduct.completion:begin_request", (), _FULL),
    Check("completion-check", _BEFORE, "conduct.completion:note_start", (Shell,), _FULL),
    Check("completion-check", _AFTER, "conduct.completion:note_command", (Shell,), _FULL),
    Check("completion-check", _AFTER, "conduct.completion:note_edit", (Edit,), _FULL),
    COMPLETION_CHECK,
    Check("churn", _PROMPT, "conduct.churn:begin_request", (), _FULL),
    Check("churn", _AFTER, "conduct.churn:count_edit", (Edit,), _FULL),
    Check("overlap", _BEFORE, "conduct.overlap:note_handover", (NoneType,), _FULL),
    Check("overlap", _AFTER, "conduct.overlap:note_handover", (NoneType,), _FULL),
    Check("overlap", _AFTER, "conduct.overlap:check_edit", (Edit,), _FULL),
    Check("overlap", _END, "conduct.overlap:end_session", (), _FULL),
    Check("session-metrics", _PROMPT, "conduct.metrics:begin_request", (), _FULL),
    Check("session-metrics", _END, "conduct.metrics:sum_up", (), _FULL),
    Check(
        "instruction-budget",
        Moment.SESSION_START,
        "conduct.instruction_budget:check_instructions",
        profile=Profile.STRICT,
    ),
)
CHECKS = (
    *(
        Check(_RULES, moment, "user_rules.check:check_rules", on_failure=effect)
        for moment, effect in _RULES_FAILURES.items()
    ),
    REDACT_OUTPUT,  # First, so that a slow check cannot leave it without time.
    Check(REDACT_OUTPUT.name, Moment.BEFORE_MODEL, "secrecy:withhold_results", profile=_CORE),
    Check("stop", _BEFORE, "edits.places:follow", _MAY_WRITE, _CORE),
    Check("stop", _AFTER, "edits.places:follow", _MAY_WRITE, _CORE),
    Check("before-edit", _BEFORE, "edits.before:check_proposed_edit", (Edit,)),
    Check("before-edit", _BEFORE, "edits.overwrites:check_overwrite", (Edit,)),
    Check(REDACT_OUTPUT.name, _BEFORE, "masks:refuse_written_mask", (Edit, Shell), Profile.CORE),
    Check("after-edit", _AFTER, "edits.after:check_finished_edit", (Edit,)),
    Check("search-first", _BEFORE, "searches:note_search", (Search, Shell)),
    Check("shell", _BEFORE, "shell.check:check_command", (Shell,), on_failure=Effect.ASK),
    Check("read", _BEFORE, "shell.check:check_read", (Read, Search), on_failure=Effect.ASK),
    Check(REDACT_OUTPUT.name, Moment.STOP, "secrecy:report_leaks", profile=Profile.CORE),
    Check("stop", Moment.PROMPT, "edits.request:begin_request", profile=Profile.CORE),
    Check("stop", Moment.STOP, "edits.request:check_request", profile=Profile.CORE),
    *_CONDUCT,
    # Last, so that what is stopped or hidden here is never sent out.
    Check("semantic-action", _BEFORE, "semantic:judge_action", (), Profile.CORE, Effect.ASK),
    Check("semantic-output", _AFTER, "semantic:judge_output", profile=Profile.CORE),
)


def built_in_ids() -> dict[str, Profile]:
    """The checks that the user can switch off, each with the first profile that runs it."""
    return {check.name: check.profile for check in CHECKS if check.name != _RULES}
