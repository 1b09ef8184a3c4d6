"""How sure it is that a test which cannot fail was not meant so."""

import re

from vglint.api import Severity, Source
from vglint.syntax import code, kinds, reasons

from .flaws import Flaw, Verdict
from .model import Case

_CONSTANT = re.compile(r"(?i)true|false|none|nil|null")
_ASSERTION = re.compile(r"\b(?:expect|assert[\w.]*!?|require\.\w+)\(|#\s*assert .*==")
_SMOKE_TESTS = (Flaw.UNUSED, Flaw.DISCARDED)


def level_of(source: Source, case: Case, verdict: Verdict) -> Severity | None:
    """A test that only runs some code may be a smoke test, and a comment may say so."""
    flaw, place, assertion = verdict
    if flaw in (Flaw.TUPLE, Flaw.NO_MATCHER, Flaw.COMPARED, Flaw.RETURNED) or (
        assertion and flaw is Flaw.SWALLOWED
    ):
        return Severity.WARNING
    is_explained = reasons.has_reason(source, place)
    if flaw in _SMOKE_TESTS:
        remarks = reasons.within(source, case.body)
        if any(_ASSERTION.search(source.text(one)) for one in remarks):
            return Severity.WARNING
        is_explained = is_explained or reasons.is_reason(source, remarks)
        return None if is_explained else Severity.NOTE
    if assertion:
        # `assert x == x` tries the operator, and `assert True` after a call may mark a smoke test.
        names = re.findall(r"[A-Za-z_]\w*", assertion.operands[0])
        runs_code = any(
            not code.holds(place, one) for one in code.inside(source, case.body, kinds.CALLS)
        )
        is_explained = (is_explained and runs_code) or (_is_reflexive(assertion.operands, names))
    return Severity.NOTE if is_explained else Severity.WARNING


def _is_reflexive(operands: tuple[str, ...], names: list[str]) -> bool:
    words = re.findall(r"\w+", " ".join(operands))
    return (
        not all(map(_CONSTANT.fullmatch, names))
        and words[: len(words) // 2] == words[len(words) // 2 :]
    )
