"""The limits on rules that only watch, so that they flood neither the user nor the judge."""

import msgspec

from vglint.guard.context import Context
from vglint.guard.user_rules.rule import Timing, UserRule
from vglint.journal.session import Slot
from vglint.model.text import digest

MOST_WARNINGS = 20
"""In one request."""
MOST_PROGRESS_CHECKS = 3
"""Of one call."""


class _Watched(msgspec.Struct, frozen=True):
    warned: tuple[str, ...] = ()
    progress_checks: dict[str, int] = msgspec.field(default_factory=dict)


WATCHED: Slot[_Watched] = Slot("watched", _Watched, _Watched())


def still_watching(context: Context, rules: list[UserRule]) -> list[UserRule]:
    """Of the rules that match at one timing, those that may be tried. It counts as a check."""
    watched = context.session.get(WATCHED)
    if len(watched.warned) >= MOST_WARNINGS:
        return []
    rules = [rule for rule in rules if _occasion(context, rule) not in watched.warned]
    if any(rule.question and rule.when is Timing.TOOL_EXECUTION_UPDATE for rule in rules):
        call = _call(context)
        if (checks := watched.progress_checks.get(call, 0)) >= MOST_PROGRESS_CHECKS:
            return [rule for rule in rules if not rule.question]
        context.session.update(
            WATCHED, lambda old: _Watched(old.warned, old.progress_checks | {call: checks + 1})
        )
    return rules


def take_warning(context: Context, rule: UserRule) -> bool:
    """Whether the rule may warn now. If so, that is remembered."""
    occasion = _occasion(context, rule)
    is_taken = False

    def with_it(old: _Watched) -> _Watched:
        nonlocal is_taken
        is_taken = occasion not in old.warned and len(old.warned) < MOST_WARNINGS
        return _Watched((*old.warned, occasion), old.progress_checks) if is_taken else old

    context.session.update(WATCHED, with_it)
    return is_taken


def _occasion(context: Context, rule: UserRule) -> str:
    return digest(rule.id, _call(context))


def _call(context: Context) -> str:
    event = context.event
    return event.call or digest(event.tool, repr(event.arguments))
