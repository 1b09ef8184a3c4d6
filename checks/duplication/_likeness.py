"""How alike two bodies are."""

from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import chain

from ._bodies import LOCAL, Body
from ._tokens import is_literal

# A near copy has at most this many edits, to at most this share of the two bodies.
_MOST_EDITS = 2
_MOST_CHANGED = 0.15
_MOST_STATEMENTS = 400


def are_same(one: Body, other: Body) -> bool:
    """The same tokens, once each local name is exchanged for one other."""
    spellings = zip(one.flat, chain(*one.spelt), chain(*other.spelt), strict=False)
    return one.flat == other.flat and _crossed_names(spellings) == 0


def are_near(one: Body, other: Body, *, may_rewrite: bool) -> bool:
    """Whether a statement or two were added, dropped or extended, or one was rewritten.

    A call, literal or operator that is merely exchanged for another makes different work.
    """
    if one.flat > other.flat:
        one, other = other, one  # The matcher may answer differently for each order.
    first, second = Counter(one.flat), Counter(other.flat)
    dropped, added = first - second, second - first
    allowed = _MOST_CHANGED * (len(one.flat) + len(other.flat))
    if dropped.total() + added.total() > allowed or len(one.statements) > _MOST_STATEMENTS:
        return False
    edits, changed = 0, 0
    spellings: list[tuple[str, str, str]] = []
    matcher = SequenceMatcher(None, one.statements, other.statements, autojunk=False)
    for action, start, end, other_start, other_end in matcher.get_opcodes():
        old = [*chain.from_iterable(one.statements[start:end])]
        new = [*chain.from_iterable(other.statements[other_start:other_end])]
        if action == "equal":
            sides = one.spelt[start:end], other.spelt[other_start:other_end]
            spellings += zip(old, *map(chain.from_iterable, sides), strict=True)
        elif old != new:
            is_rewritten = _exchanges(old, new)
            if _negates(old, new) or (is_rewritten and not (may_rewrite and _rewrites(old, new))):
                return False
            edits += _MOST_EDITS if is_rewritten else 1
            changed += max(len(old), len(new)) if is_rewritten else abs(len(old) - len(new))
    return 0 < edits <= _MOST_EDITS and changed <= allowed and _crossed_names(spellings) <= edits


def _exchanges(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether each has something that the other lacks."""
    first, second = {*old} - {LOCAL, "="}, {*new} - {LOCAL, "="}
    return bool(first - second and second - first)


def _rewrites(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether a statement took another form, and not just another name or value."""
    first, second = ({token for token in side if is_literal(token)} for side in (old, new))
    return len(old) != len(new) and (first <= second or second <= first)


def _negates(old: Sequence[str], new: Sequence[str]) -> bool:
    return bool(old and new) and {*old} ^ {*new} in ({"!"}, {"not"}, {"-"})


def _crossed_names(spellings: Iterable[tuple[str, ...]]) -> int:
    """How far the pairing of local names is from being one to one.

    One name may stand for several in turn, as when a copy reuses a variable, but not by turns.
    """
    forward: dict[str, str] = {}
    backward: dict[str, str] = {}
    seen: set[tuple[str, str]] = set()
    crossed = 0
    for token, old, new in spellings:
        if token == LOCAL and (forward.get(old), backward.get(new)) != (new, old):
            crossed += (old, new) in seen or (old in forward and new in backward)
            forward[old], backward[new] = new, old
            seen.add((old, new))
    return crossed
