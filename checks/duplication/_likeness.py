"""How alike two bodies are."""

from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import chain

from vglint_checks.duplication._bodies import LOCAL, Body

# A near copy has at most this many edits, to at most this share of the two bodies.
_MOST_EDITS = 2
_MOST_CHANGED = 0.12
_MOST_STATEMENTS = 400


def are_same(one: Body, other: Body) -> bool:
    """The same tokens, once each local name is exchanged for one other."""
    spellings = zip(one.flat, chain(*one.spelt), chain(*other.spelt), strict=False)
    return one.flat == other.flat and _crossed_names(spellings) == 0


def are_near(one: Body, other: Body) -> bool:
    """Whether a statement or two were added, dropped or extended.

    A call, literal or operator that is exchanged for another makes different work.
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
            if _exchanges(old, new):
                return False
            edits += 1
            changed += abs(len(old) - len(new))
    return 0 < edits <= _MOST_EDITS and changed <= allowed and _crossed_names(spellings) <= edits


def _exchanges(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether each has something that the other lacks, or one negates the other."""
    dropped, added = set(old) - set(new) - {LOCAL, "="}, set(new) - set(old) - {LOCAL, "="}
    return bool(dropped and added) or (
        bool(old and new) and dropped | added in ({"!"}, {"not"}, {"-"})
    )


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
