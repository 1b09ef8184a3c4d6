"""How one check compares with the check that took its place."""

from enum import Enum

from .terms import EMPTY, PRESENT, Check, Defeat, Demand
from .tokens import Hashes, hash_of, literals_in


class Harm(Enum):
    SKIPPED = "skipped"
    SOMETIMES_SKIPPED = "sometimes-skipped"
    FOCUSED = "focused"
    UNCOLLECTED = "uncollected"
    COMMENTED_OUT = "commented-out"
    DELETED = "deleted"
    REMOVED = "removed"
    SHORTENED = "shortened"
    """An assertion went with the step that it checked, or as the test was reworked."""
    LOOSENED = "loosened"
    WIDENED = "widened"
    SWALLOWED = "swallowed"
    UNREACHED = "unreached"
    GUARDED = "guarded"
    ROW_DROPPED = "row-dropped"
    ROW_SKIPPED = "row-skipped"
    CHANGED = "changed"


_EXACT, _PARTIAL, _VAGUE = 3, 2, 1
_RANKS = {
    **dict.fromkeys((Demand.EQUAL, Demand.NEARLY, Demand.CLOSE), _EXACT),
    **dict.fromkeys((Demand.CONTAINS, Demand.BELOW, Demand.ABOVE, Demand.ONE_OF), _PARTIAL),
    **dict.fromkeys((Demand.TYPE, Demand.UNEQUAL, Demand.TRUE), _VAGUE),
}
_HARMS = {
    Defeat.SWALLOWED: Harm.SWALLOWED,
    Defeat.UNREACHED: Harm.UNREACHED,
    Defeat.TAUTOLOGY: Harm.LOOSENED,
}
_MEASURED = (Demand.CLOSE, Demand.BELOW, Demand.ABOVE)
# Exact equality of floats is a fault, and a tolerance this small mends it.
_ROUNDING = 0.005
_NOTICEABLY = 2
_LENGTH = hash_of("len")


def is_exact(check: Check) -> bool:
    return _RANKS.get(check.demand) == _EXACT or check.demand is Demand.RAISES


def is_vague(check: Check) -> bool:
    return _RANKS.get(check.demand) == _VAGUE


def starts_with(whole: Hashes, part: Hashes) -> bool:
    return bool(part) and whole[: len(part)] == part


def is_about(check: Check, other: Check) -> bool:
    """Whether a check's subject is the other's, or a part of it."""
    return starts_with(check.written.subject, other.written.subject) or starts_with(
        check.meant.subject, other.meant.subject
    )


def harm_between(old: Check, new: Check) -> Harm | None:
    if old.defeat or old.demand is Demand.INCIDENTAL:
        return None
    if new.defeat:
        return _HARMS[new.defeat]
    if old.demand is new.demand and _has_more_slack(old, new):
        return Harm.WIDENED if old.demand in _MEASURED else Harm.LOOSENED
    if is_looser(old, new):
        return Harm.WIDENED if new.demand is Demand.CLOSE else Harm.LOOSENED
    if not old.guard and not set(new.guard).isdisjoint(new.written.subject[:1]):
        return Harm.GUARDED
    has_subject = old.meant.subject == new.meant.subject
    if has_subject and old.demand is new.demand and old.demand is not Demand.RAISES:
        was, now = literals_in(old.meant.expected), literals_in(new.meant.expected)
        if was - now and now - was and old.demand not in (Demand.BELOW, Demand.ABOVE):
            return Harm.CHANGED
    return None


def _has_more_slack(old: Check, new: Check) -> bool:
    if old.demand is Demand.NEARLY:
        return False
    if old.demand in (Demand.TRUE, Demand.FALSE):
        return False
    if old.slack is None or new.slack is None or new.slack - old.slack <= abs(old.slack) * 1e-6:
        return False
    if old.demand is Demand.RAISES:
        was, now = set(old.written.expected), set(new.written.expected)
        return was <= now or now <= was
    if old.demand is Demand.EQUAL:
        was, now = set(old.meant.expected), set(new.meant.expected)
        return bool(was - now) and not literals_in(now - was)
    return old.demand not in _MEASURED or old.written.subject == new.written.subject


def is_looser(old: Check, new: Check) -> bool:
    if (old.slack, new.slack) == (EMPTY, PRESENT):
        return True
    if old.demand is Demand.EQUAL and new.demand is Demand.CLOSE:
        return (new.slack or 0) > _ROUNDING
    if old.demand is Demand.NEARLY and new.demand is Demand.CLOSE:
        return (new.slack or 0) > _NOTICEABLY * (old.slack or 0)
    if old.demand is Demand.EQUAL and new.written.subject == (*old.written.subject, _LENGTH):
        return True
    given = set(old.written.expected)
    if old.written.subject != new.written.subject and given and given < set(new.written.expected):
        return new.demand is Demand.ONE_OF  # Otherwise a field became part of a pattern.
    is_deeper = old.written.subject != new.written.subject and is_about(new, old)
    if is_deeper and not literals_in(old.meant.expected):
        return False  # A property may say as much as a comparison with a name.
    if new.demand is Demand.HOLDS and old.demand in _RANKS and not is_vague(old):
        return is_about(old, new)
    return _RANKS.get(new.demand, _EXACT) < _RANKS.get(old.demand, 0)
