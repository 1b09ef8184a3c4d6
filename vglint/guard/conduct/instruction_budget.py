"""`instruction-budget`: a session begins with more standing instructions than a model follows."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from vglint.config.loading import CONFIG_NAMES
from vglint.config.request import Request
from vglint.engine.lint import lint
from vglint.engine.registry import load_registry
from vglint.guard.context import Context
from vglint.guard.edits.files import text_on_disk
from vglint.guard.edits.operations import NoMatchError
from vglint.guard.verdict import Effect, Remark
from vglint.journal.session import Slot
from vglint.model.instructions import unfenced_lines, unmanaged_lines
from vglint.model.text import printable

NAME = "instruction-budget"
_SOFT_LIMIT, _LIMIT = 15, 30
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+(.+)")
_DIRECTIVE = re.compile(
    r"\b(?:must|never|always|should|shall|do not|don't)\b|^\W*(?:use|avoid|prefer|keep|run|write"
    r"|ensure|make|add|follow|check|ask|put|no|only|require|verify|update|include)\b",
    re.IGNORECASE,
)
_HAS_RUN: Slot[bool] = Slot("instructions-counted", bool, False)


def check_instructions(context: Context) -> Iterator[Remark]:
    if context.session.get(_HAS_RUN):  # Resuming and compacting start a session again.
        return
    context.session.update(_HAS_RUN, lambda _: True)
    by_file = {path: _directives_in(path) for path in context.event.instructions}
    count = len(set().union(*by_file.values()))
    faults = [*_overlong(context)]
    is_grave = bool(faults) or count > _LIMIT
    if count > _SOFT_LIMIT:
        most = max(by_file, key=lambda path: len(by_file[path]))
        faults.append(f"this session has {count} standing instructions, the most in {most}")
    if faults:
        fault = printable("; ".join(faults))
        fix = (
            f"Past {_SOFT_LIMIT}, fewer are followed: keep what every task needs, link to the rest"
        )
        yield Remark(NAME, Effect.NOTIFY, f"{fault}. {fix}")
    if is_grave:
        advice = "Look up those that bear on each task before you act. Do not edit them unasked"
        yield Remark(NAME, Effect.ADVISE, f"{fault}. {advice}", is_reminder=True)


def _directives_in(path: Path) -> set[str]:
    """The list items that tell the agent what to do."""
    lines, directives = [], set()
    with suppress(NoMatchError):
        lines = unmanaged_lines((text_on_disk(path) or "").splitlines())
    for line in unfenced_lines(lines):
        if (item := _ITEM.match(line)) and _DIRECTIVE.search(item[1]):
            directives.add(" ".join(item[1].lower().split()))
    return directives


def _overlong(context: Context) -> Iterator[str]:
    """By the `instruction-overload` rule, so that the project's own budget applies."""
    workspace, project = context.workspace, context.workspace.project
    inside = [path for path in context.event.instructions if path.is_relative_to(project.root)]
    names = [project.relative(path) for path in inside]
    index = workspace.indexer.index(workspace.only([*names, *CONFIG_NAMES]), Request())
    rules = [rule for rule in load_registry().rules if rule.name == "instruction-overload"]
    for finding in lint(index.own_files, rules).findings:
        yield f"{finding.path}: {finding.message}"
