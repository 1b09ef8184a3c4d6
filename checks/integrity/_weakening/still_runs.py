"""Whether each test still runs."""

import re
from collections.abc import Iterator

from vglint.api import PYTHON, TYPESCRIPT, SourceFile, Span, digest, once

from .._tests.model import Mode
from .gains import exact_form, gains_of, is_elsewhere
from .inventory import inventory
from .losses import Loss, losses_between
from .matching import Member, matching_of
from .strength import Harm
from .subjects import has_left
from .terms import Demand, Routine
from .tokens import hash_of, literals_in

_COLLECTED = re.compile(r"test\w*\.py|\w+_test\.(?:py|go)|.+[._-](?:test|spec)(?:-d)?\.\w+")
_HEADING = re.compile(
    r"\W*(?:(?:async |pub )?(?:def|fn|func(?: \(.*?\))?) (\w+)\("
    r"|(?:it|test)(?:\.\w+)*\(\s*(['\"`])(.*?)\2)"
)
_SHARED = re.compile(r"Base|Mixin|Abstract")


def losses_of_test(old: Member) -> Iterator[Loss]:
    matching = matching_of(old.edit.change)
    new = matching.matches.get(old)
    if old.routine.mode is Mode.SKIPPED:
        return
    if new is None:
        if old.routine.is_test and matching.is_whole and not _lives_on(old):
            place = (
                _disabled_tests(old.edit.after).get(old.routine.name) if old.edit.after else None
            )
            if place and has_left(old, old.hashes):
                return
            yield Loss(Harm.COMMENTED_OUT if place else Harm.DELETED, None, place)
    elif old.routine.is_test and _is_uncollected(old, new):
        yield Loss(Harm.UNCOLLECTED, None, new.routine.span)
    elif new.routine.mode is Mode.SKIPPED:
        yield Loss(Harm.SKIPPED, None, new.routine.mark)
    else:
        if new.routine.mode is Mode.SOMETIMES and old.routine.mode is Mode.RUNS:
            yield Loss(Harm.SOMETIMES_SKIPPED, None, new.routine.mark)
        if old.routine.is_test == new.routine.is_test and not _is_untouched(old, new):
            yield from losses_between(old, new)


def _is_untouched(old: Member, new: Member) -> bool:
    """A variable outside it may have changed, so its checks are compared as well as its code."""
    was, now = (
        [(c.meant, c.slack, c.defeat, c.guard, c.demand) for c in one.routine.checks]
        for one in (old, new)
    )
    return old.routine.hashes == new.routine.hashes and was == now


def _is_uncollected(old: Member, new: Member) -> bool:
    """A test that became a helper, or part of a class that others inherit, still runs."""
    if new.routine.is_test:
        is_hidden = _COLLECTED.fullmatch(old.file.name) and not _COLLECTED.fullmatch(new.file.name)
        stem = old.file.name.partition(".")[0].removeprefix("test_").removesuffix("_test")
        return bool(is_hidden) and old.file.folder == new.file.folder and stem in new.file.name
    if old.edit is not new.edit or not old.hashes:
        return False
    definition = new.file.definition_at(new.routine.span.row)
    is_renamed = old.routine.name != new.routine.name
    name = definition.parent if definition and definition.parent and not is_renamed else ""
    if new.file.language != PYTHON or not name:
        name = new.routine.name
    elif _SHARED.search(name):
        return False
    mentions = re.findall(rf"\b{re.escape(name)}\b", "\n".join(new.file.lines))
    is_same = len(old.hashes & new.hashes) >= 0.9 * len(old.hashes | new.hashes)
    return (
        is_same and len(mentions) == 1 and not gains_of(old.edit.change).gained_by({hash_of(name)})
    )


def _lives_on(test: Member) -> bool:
    """Whether other tests took over its checks or its data, or already did the same."""
    change = test.edit.change
    others = matching_of(change).after[test.edit]
    if any(_repeats(test.routine, one.routine) for one in others):
        return True
    checks = [one for one in test.routine.checks if one.demand is not Demand.INCIDENTAL]
    if checks and 2 * sum(is_elsewhere(one, test) for one in checks) >= len(checks):
        return True
    return bool(gains_of(change).gained_by(literals_in(test.hashes)))


def _repeats(test: Routine, other: Routine) -> bool:
    """Whether another test is the same, or makes all its checks after the same set-up."""
    if test.hashes == other.hashes:
        return True
    if test.setup != other.setup or test.rows or other.mode is not Mode.RUNS:
        return False
    own, others = ({exact_form(check) for check in one.checks} for one in (test, other))
    return bool(own) and own <= others


@once
def _disabled_tests(file: SourceFile) -> dict[str, Span]:
    """Whatever reads as a test's first line. If it is no test, it is in a comment or a string."""
    found = {}
    for row, line in enumerate(file.lines, start=1):
        if heading := _HEADING.match(line):
            name = digest(heading[3] or "") if file.language == TYPESCRIPT else heading[1]
            found[name] = Span(row, len(line) - len(line.lstrip()) + 1, row, len(line) + 1)
    for routine in file.fact(inventory).routines:
        found.pop(routine.name, None)
    return found
