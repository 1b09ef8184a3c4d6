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
from vglint.api.instructions import unmanaged_lines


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
            data=str(len(unmanaged_lines(source.lines[: source.line_count]))),
        )
