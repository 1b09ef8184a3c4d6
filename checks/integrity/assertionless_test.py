import re
from collections.abc import Iterator

from vglint.api import (
    GO,
    NOT_OURS,
    PYTHON,
    RUST,
    Diagnostic,
    Index,
    Related,
    Role,
    SourceFile,
    project_rule,
)
from vglint.syntax.outline import regions

from ._tests.flaws import Flaw
from ._tests.helpers import may_assert, only_computes
from ._tests.suspects import screen, suspects

# Rust files that trybuild and its like only compile.
_COMPILER_INPUT = re.compile(r"tests/(?:.*[-_/])?(?:ui|fail|pass)(?:/|$)")
_TYPE_TESTS = re.compile(r"(?:\b|_)(?:types?|typings?|type_?check\w*)[./]|(?:test|spec)-d\b")
_COMPILING_IS_ENOUGH = (Flaw.UNUSED, Flaw.DISCARDED)
_ASSERT_IT = "assert what the result should be"
_WORDING = {
    Flaw.TAUTOLOGY: ("asserts only what is always true", "assert on what the code returns or does"),
    Flaw.TUPLE: ("asserts a tuple, which is always true", "remove the outer brackets"),
    Flaw.NO_MATCHER: ("calls no matcher on its `expect`", "call one, such as `.toEqual(expected)`"),
    Flaw.SWALLOWED: ("catches its own failure", "remove the handler, or fail the test in it"),
    Flaw.EMPTY: ("does nothing, and so always passes", "write it, or mark it as skipped"),
    Flaw.PRINTED: ("prints its result and asserts nothing", _ASSERT_IT),
    Flaw.RETURNED: ("returns its verdict, which the runner ignores", "assert it instead"),
    Flaw.COMPARED: ("makes a comparison and does not assert it", "assert the comparison"),
    Flaw.UNUSED: ("asserts nothing about the value that it computes", _ASSERT_IT),
    Flaw.DISCARDED: ("discards its result and asserts nothing", _ASSERT_IT),
}


@project_rule(
    "assertionless-test",
    group="integrity",
    aliases=("W-12",),
    skip=NOT_OURS | Role.EXAMPLE | Role.BENCHMARK,
    markers=("eslint:jest/expect-expect", "eslint:vitest/expect-expect"),
    facts=(screen,),
)
def assertionless_test(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """A test that cannot fail, whatever the code under test returns.

    ## Why it matters
    It counts as coverage and shows green, so nobody writes the test that it stands in for.

    ## Bad
    ```python tests/test_price.py
    def test_total():
        total = sum([100, 20])
        assert True
    ```

    ## Good
    ```python tests/test_price.py
    def test_total():
        total = sum([100, 20])
        assert total == 120
    ```

    ## Limits
    It reads pytest, unittest, Jest, Vitest, Mocha, node:test, Go's testing and testify, and Rust's
    `#[test]`. One sound assertion clears a test, in its body or in a helper that it calls; so does
    a helper that cannot be found. `raise`, `unwrap` and unknown macros count as assertions.

    A test with no assertion is a warning if it is empty, or ends by printing or returning a value,
    and a note if a comment there explains that. One that ends by dropping a value may be a smoke
    test: it is a note, or silent if it has a comment. So is one that ends in a call which returns
    nothing or can raise. Skipped tests are not read, and Go subtests are judged with their parent.
    """
    last_calls = file.fact(screen)
    if not last_calls or not _is_collected(file):
        return
    flawed = {name for name in last_calls if not name or only_computes(file, name)}
    excused = _COMPILING_IS_ENOUGH if _TYPE_TESTS.search(file.path) else ()
    for suspect in file.fact(suspects) if flawed else ():
        if suspect.last_call not in flawed or suspect.flaw in excused:
            continue
        if not may_assert(file, suspect.calls):
            fault, advice = _WORDING[suspect.flaw]
            related = () if suspect.flaw is Flaw.EMPTY else (Related(suspect.place, "here"),)
            message = f"this test {fault}"
            yield Diagnostic(suspect.span, message, advice, related, suspect.level, key=suspect.key)


def _is_collected(file: SourceFile) -> bool:
    """Whether a runner would look for tests in a file."""
    if file.language == GO:
        return file.name.endswith("_test.go")
    if file.language == RUST:
        return not _COMPILER_INPUT.search(file.folder)
    if file.language == PYTHON and ("test" not in file.name or file.name == "conftest.py"):
        return False
    return Role.TEST in file.roles or any(Role.TEST in one.role for one in file.fact(regions))
