import re
from collections.abc import Iterator

from vglint.api import (
    NOT_OURS,
    TEXT,
    Diagnostic,
    Options,
    Severity,
    Source,
    SourceFile,
    Span,
    file_rule,
    replace,
)

_MANAGED_MARK = re.compile(r"<!--\s*(?:vglint|vibeguard)[-:](start|end)\b")


class InstructionBudget(Options, frozen=True):
    max_lines: int = 200


def _against_budget(diagnostic: Diagnostic, file: SourceFile) -> Diagnostic | None:
    lines, budget = int(diagnostic.data), file.options(InstructionBudget).max_lines
    if lines <= budget:
        return None
    message = f"these agent instructions run to {lines:,} lines; the budget is {budget:,}"
    return replace(diagnostic, message=message)


@file_rule(
    "instruction-overload",
    group="structure",
    languages=(TEXT,),
    severity=Severity.NOTE,
    skip=NOT_OURS,
    aliases=("W-19",),
    options=InstructionBudget,
    refine=_against_budget,
)
def instruction_overload(source: Source) -> Iterator[Diagnostic]:
    """An agent's instruction file that is past its budget.

    ## Why it matters
    `CLAUDE.md`, `AGENTS.md` and `GEMINI.md` are sent with every request. The more they ask, the
    less of it is followed.

    ## Limits
    A block that a tool manages, between `<!-- vglint-start -->` and `<!-- vglint-end -->` or
    VibeGuard's markers, does not count. Files that the instructions pull in are not followed.
    """
    if source.dialect == "instructions":
        yield Diagnostic(
            Span.line(1),
            "",
            "keep what every task needs, and link to the rest",
            key="size",
            data=str(source.line_count - _managed_lines(source.lines)),
        )


def _managed_lines(lines: list[str]) -> int:
    total, start = 0, None
    for row, line in enumerate(lines):
        if not (mark := _MANAGED_MARK.search(line)):
            continue
        if mark[1] == "start":
            start = row
        elif start is not None:
            total, start = total + row - start + 1, None
    return total
