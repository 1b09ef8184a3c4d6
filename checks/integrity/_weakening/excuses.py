"""Why a test that lost a check may ask as much as before."""

import re
from collections import Counter

from vglint.model.words import words_of

from .._tests.helpers import may_assert
from .gains import gains_of
from .matchers import demand_of
from .matching import Member
from .strength import (
    is_about,
    is_vague,
)
from .terms import Check, Demand
from .tokens import Hashes, hash_of, literals_in

_PRINT = re.compile(r"(?i)print|log|warn|debug|info")
_ERRORS = [(hash_of(name),) for name in ("err", "error", "e")]
_BLANK = hash_of("_")


def has_new_helper(old: Member, new: Member) -> bool:
    """Whether the matched test has a new call that may assert, or a helper that asserts more."""
    if any(call.name in gains_of(old.edit.change).helpers for call in new.routine.calls):
        return True
    gained = Counter(new.routine.hashes) - Counter(old.routine.hashes)
    checks = [one for one in new.routine.checks if one.demand is not Demand.INCIDENTAL]
    subjects = {hashed for one in checks for side in one.written for hashed in side}
    calls = [
        one
        for one in new.routine.calls
        if hash_of(one.name) in gained
        and hash_of(one.name) not in subjects
        and demand_of(one.name)[0] in (Demand.OTHER, Demand.INCIDENTAL)
    ]
    # Waiting for a state fails, by its time-out, where asserting that state would.
    waits = any(words_of(one.name)[:2] in (("wait", "for"), ("wait", "until")) for one in calls)
    return waits or (bool(calls) and may_assert(new.file, calls))


def is_excused(check: Check, old: Member, new: Member, arrivals: list[Check]) -> bool:
    """`arrivals` are the matched test's new and edited checks."""
    # A helper's checks are often preconditions, and it may report in other ways.
    is_plain = old.routine.setup == new.routine.setup and not is_vague(check)
    is_disarmed = all(one.demand is Demand.INCIDENTAL for one in new.routine.checks)
    return (
        not (old.routine.is_test or is_disarmed or (is_plain and check.demand is not Demand.OTHER))
        or _is_rewritten(check, old, new)
        or _is_implied(check, old, new)
        or any(_absorbs(one, check) for one in arrivals)
        or _lost_its_error(check, old, new)
    )


def _is_rewritten(check: Check, old: Member, new: Member) -> bool:
    """Whether both operands stayed, and went to a new call that may be an unknown matcher."""
    known = {call.name for call in old.routine.calls}
    if all(call.name in known or _PRINT.match(call.name) for call in new.routine.calls):
        return False
    gone = Counter(old.routine.hashes) - Counter(new.routine.hashes)
    return gone.keys().isdisjoint((*check.written.subject, *check.written.expected))


def _lost_its_error(check: Check, old: Member, new: Member) -> bool:
    """Whether a test no longer gets the error that it checked, other than by blanking it."""
    if check.written.subject not in _ERRORS or check.demand is not Demand.FALSE:
        return False
    if old.routine.setup == new.routine.setup:
        return False
    was, now = old.routine.hashes, new.routine.hashes
    call = check.meant.subject[:1]
    bound, blanked = (*check.written.subject, *call), (_BLANK, *call)
    if check.meant.subject == check.written.subject:
        return True
    return _count(now, bound) < _count(was, bound) and _count(now, blanked) <= _count(was, blanked)


def _count(code: Hashes, part: Hashes) -> int:
    return sum(code[at : at + len(part)] == part for at in range(len(code)))


def _absorbs(check: Check, lost: Check) -> bool:
    said = {*check.written.expected, *check.meant.expected}
    given = (literals_in(lost.meant.expected), set(lost.written.expected))
    return is_about(lost, check) or any(one and one <= said for one in given)


def _is_implied(check: Check, old: Member, matched: Member) -> bool:
    """What is only known to be there, often for a type checker's sake, fails when it is used."""
    subject = check.written.subject
    is_presence = is_vague(check) and not literals_in(subject)
    if is_presence and _count(matched.routine.hashes, subject) > (len(subject) == 1):
        return True
    # If the set-up is unchanged, a repeated assertion checks the state at two different times.
    may_be_twice = old.routine.setup != matched.routine.setup or _is_doubled(check, old)
    return any(
        (may_be_twice and (one.demand, one.meant) == (check.demand, check.meant))
        or (is_vague(check) and not is_vague(one) and is_about(one, check))
        for one in matched.routine.checks
        if not one.defeat and one.demand is not Demand.INCIDENTAL
    )


def _is_doubled(check: Check, test: Member) -> bool:
    return any(
        one is not check and one.written == check.written and abs(one.span.row - check.span.row) < 3
        for one in test.routine.checks
    )
