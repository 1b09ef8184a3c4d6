import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from vglint.api import CODE, NOT_OURS, TYPESCRIPT, Diagnostic, Severity, SourceFile, Span, once
from vglint.api.changes import Change, FileChange, change_rule

from ._tests.model import Mode
from ._weakening.inventory import inventory
from ._weakening.losses import Loss
from ._weakening.matching import Member, matching_of
from ._weakening.still_runs import losses_of_test
from ._weakening.strength import Harm
from ._weakening.subjects import Reach, is_subject_alive, reach_of_change, subject_of

_MEND = "and mend the code that fails it"
_WORDING = {
    Harm.SKIPPED: ("is now skipped", f"let it run, {_MEND}"),
    Harm.SOMETIMES_SKIPPED: ("may now be skipped", "let it run wherever it can pass"),
    Harm.FOCUSED: ("is focused, so the tests around it do not run", "remove the focus"),
    Harm.UNCOLLECTED: (
        "is no longer collected as a test",
        f"give it back the name or attribute that the runner looks for, {_MEND}",
    ),
    Harm.COMMENTED_OUT: ("is commented out", f"restore it, {_MEND}"),
    Harm.DELETED: ("was deleted", "restore it, or remove what it tested as well"),
    Harm.REMOVED: ("lost an assertion", f"restore the assertion, {_MEND}"),
    Harm.SHORTENED: (
        "was reworked, and lost an assertion",
        "restore the assertion, or remove what it tested as well",
    ),
    Harm.LOOSENED: ("has a looser assertion", f"restore the assertion, {_MEND}"),
    Harm.WIDENED: ("has a wider tolerance", f"restore the tolerance, {_MEND}"),
    Harm.SWALLOWED: (
        "now catches its own failure",
        f"take the assertion out of the handler's reach, {_MEND}",
    ),
    Harm.UNREACHED: (
        "no longer reaches an assertion",
        f"remove the early exit or the false condition before the assertion, {_MEND}",
    ),
    Harm.GUARDED: (
        "now asserts only under a condition",
        "assert the condition instead of testing it",
    ),
    Harm.ROW_DROPPED: ("lost a case from its table", f"restore the case, {_MEND}"),
    Harm.ROW_SKIPPED: ("now skips a case in its table", f"let it run, {_MEND}"),
    Harm.CHANGED: (
        "expects another value",
        "make sure that the requirement changed, and not only the code",
    ),
}
_SEVERITIES = {
    Harm.DELETED: Severity.WARNING,
    Harm.SHORTENED: Severity.WARNING,
    Harm.SOMETIMES_SKIPPED: Severity.WARNING,
    Harm.CHANGED: Severity.NOTE,
}
_MAY_FOLLOW_A_CHANGE = (
    Harm.DELETED,
    Harm.REMOVED,
    Harm.SHORTENED,
    Harm.ROW_DROPPED,
    Harm.LOOSENED,
    Harm.WIDENED,
)
_OF_MARKS = (Harm.SKIPPED, Harm.SOMETIMES_SKIPPED, Harm.FOCUSED)
_PLATFORM = re.compile(
    r"(?i)platform|win|linux|darwin|mac|unix|posix|pypy|version|GOOS|GOARCH|\bos\.name|import"
    r"|target_|miri|install|requires|support|availab|short"
)
_LONGEST_EXCERPT = 100


class Victim(NamedTuple):
    old: Member
    new: Member | None
    loss: Loss


@change_rule(
    "test-weakening",
    group="integrity",
    languages=CODE,
    severity=Severity.ERROR,
    skip=NOT_OURS,
    aliases=("W-12",),
    facts=(inventory,),
)
def test_weakening(edit: FileChange) -> Iterator[Diagnostic]:
    """A change that makes a test easier to pass.

    ## Why it matters
    The quickest way to make a failing test pass is to ask less of it. The suite turns green, and
    the fault that it had found ships.

    ## Bad
    ```python base/tests/test_price.py
    def test_gross():
        assert gross(100) == 120
    ```
    ```python head/tests/test_price.py
    def test_gross():
        assert gross(100) is not None
    ```

    ## Good
    ```python base/tests/test_price.py
    def test_gross():
        assert gross(100) == 120
    ```
    ```python head/tests/test_price.py
    @pytest.mark.parametrize("net, expected", [(100, 120), (0, 0)])
    def test_adds_tax(net, expected):
        assert gross(net) == expected
    ```

    ## Limits
    It is an error to skip, focus, comment out or hide a test, to remove, loosen or disarm an
    assertion, to widen a tolerance, or to drop a row from a table. Deleting a test, or a step of
    one, whose subject lives is a warning, and so is a skip under a condition. A changed expected
    value, or a skip that names a platform, is a note.

    If the same change edits a module that the test uses, a lost test, assertion or row is one level
    lower, and it is a note if it edits a function that the test calls. A looser assertion is then a
    warning. Moves, renames, tables, helpers, changes of
    framework, and features that leave with their tests are silent. So is an assertion that gives
    way to an unrelated one, and a file with a syntax error. Snapshot files are not read.
    """
    for victims in _victims(edit.change).get(edit, {}).values():
        yield _diagnostic(victims, edit)


@once
def _victims(change: Change) -> dict[FileChange, dict[object, list[Victim]]]:
    """In groups that make one finding each, by the file where it sits."""
    matching = matching_of(change)
    found = [
        Victim(old, matching.matches.get(old), loss)
        for members in matching.before.values()
        for old in members
        for loss in losses_of_test(old)
        if loss.harm is not Harm.DELETED or is_subject_alive(old)
    ]
    for new in (one for members in matching.after.values() for one in members):
        old = matching.originals.get(new)
        if new.routine.mode is Mode.FOCUSED and not (old and old.routine.mode is Mode.FOCUSED):
            found.append(Victim(old or new, new, Loss(Harm.FOCUSED, None, new.routine.mark)))
    groups: dict[FileChange, dict[object, list[Victim]]] = defaultdict(lambda: defaultdict(list))
    for victim in found:
        loss = victim.loss
        cause = loss.after if loss.harm in _OF_MARKS else victim.new or loss.after
        groups[(victim.new or victim.old).edit][loss.harm, cause].append(victim)
    return groups


def _diagnostic(victims: list[Victim], edit: FileChange) -> Diagnostic:
    old, new, (harm, before, after) = victims[0]
    test = new or old
    event, advice = _WORDING[harm]
    message = f"{_name(old if harm is Harm.UNCOLLECTED else test)} {event}"
    was, now = _quoted(old.file, before), _quoted(edit.file, after)
    if harm is Harm.DELETED:
        subject = subject_of(old)
        message += f", but {f'`{subject}`' if subject else 'what it tested'} is still there"
    elif was and now and was != now:
        message += f": {was} became {now}"
    elif (was or now) and harm not in (
        Harm.UNCOLLECTED,
        Harm.COMMENTED_OUT,
    ):
        message += f": {was or now}"
    if more := len({(one.old, one.loss.before) for one in victims}) - 1:
        message += f" (and {more} more)"
    severity = _level(harm, old)
    if harm is Harm.SOMETIMES_SKIPPED and after and _names_a_platform(edit.file, after):
        severity = Severity.NOTE
    place = after or (test.routine.span if new or not edit.after else Span.line(1))
    key = harm.value if harm is Harm.DELETED else f"{test.routine.name} {harm.value}"
    return Diagnostic(place, message, advice, severity=severity, key=key)


def _level(harm: Harm, test: Member) -> Severity:
    """To ask less of code that changed too may only follow that change."""
    level = _SEVERITIES.get(harm, Severity.ERROR)
    reach = reach_of_change(test) if harm in _MAY_FOLLOW_A_CHANGE else Reach.NONE
    # A looser assertion is how a failing test is made to pass, so it never falls to a note.
    lowest = Severity.WARNING if harm in (Harm.LOOSENED, Harm.WIDENED) else Severity.NOTE
    return list(Severity)[max(level.rank - reach, lowest.rank)]


def _name(test: Member) -> str:
    if test.file.language == TYPESCRIPT and test.routine.is_test:
        return f"the test {_short(test.file.excerpt(test.routine.span))}".strip()
    return f"`{test.routine.name}`"


def _quoted(file: SourceFile, span: Span | None) -> str:
    text = file.excerpt(span) if span else ""
    return f"`{_short(text)}`" if text else ""


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_EXCERPT else f"{text[: _LONGEST_EXCERPT - 4]} ..."


def _names_a_platform(file: SourceFile, mark: Span) -> bool:
    """The line above may hold the condition."""
    return any(map(_PLATFORM.search, file.lines[max(0, mark.row - 2) : mark.end_row]))
