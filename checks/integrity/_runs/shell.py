"""The commands of a script, and what keeps each from failing it. Nothing here is executed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vglint.shell.command import UNKNOWN, Joint
from vglint.shell.reader import read_script

from .._settings.values import Value

# A workflow's or a Makefile's own expressions are filled in before a shell sees the script.
_TEMPLATE = re.compile(r"\$\{\{.*?\}\}|\$\([A-Z_]+\)|\{\{.*?\}\}")
_ALWAYS_SUCCEEDS = ("true", ":", "echo", "printf", "/bin/true")


class Command(NamedTuple):
    words: list[Value]
    excuse: Value | None
    """Why its failure is not noticed."""


class _Step(NamedTuple):
    words: list[Value]
    joint: Joint
    """From the command before."""
    gap: str
    """The text since that command."""

    @property
    def head(self) -> str:
        first, *rest = (word.text for word in self.words)
        return f"exit {''.join(rest)}" if first == "exit" else first

    @property
    def succeeds(self) -> bool:
        return self.head in (*_ALWAYS_SUCCEEDS, "exit 0")


def commands_in(script: Value) -> Iterator[Command]:
    steps = list(_steps(script))
    reads_status = "$?" in script.text or "PIPESTATUS" in script.text
    lenience = None
    for step, excuse in zip(steps, _excuses(steps), strict=True):
        spelling = " ".join(word.text for word in step.words[:2])
        if spelling in ("set +e", "exit 0") and "if " not in script.text and not reads_status:
            is_certain = step.joint is Joint.THEN
            lenience = Value(f"`{spelling}`", step.words[0].row) if is_certain else lenience
        elif spelling.startswith("set -e"):
            lenience = None
        yield Command(step.words, excuse or lenience)


def _excuses(steps: list[_Step]) -> list[Value | None]:
    """Found from the end, since `|| true` covers the whole chain before it."""
    excuses: list[Value | None] = []
    excuse = None
    fails_later = False
    for step in reversed(steps):
        excuses.append(excuse)
        fails_later |= step.head == "false" or (step.head.startswith("exit") and not step.succeeds)
        shown = step.head if step.head != "echo" else "echo ..."
        if step.joint is Joint.OR:
            opens_group = "{" in step.gap or "(" in step.gap
            is_masked = step.succeeds and not (fails_later and opens_group)
            excuse = Value(f"`|| {shown}`", step.words[0].row) if is_masked else None
        elif step.gap.strip(" \"'") == ";" and step.head in ("true", "exit 0"):
            excuse = Value(f"`; {shown}`", step.words[0].row)
        elif step.joint not in (Joint.AND, Joint.PIPE):
            excuse = None
    return excuses[::-1]


def _steps(script: Value) -> Iterator[_Step]:
    """The reader keeps no places, so each word is sought in the text, after the one before."""
    text = _TEMPLATE.sub("$_", script.text)
    at, row, joint = 0, script.row, Joint.THEN
    for command in read_script(text, None, {}).commands:
        if command.captor or not command.words:
            continue
        words: list[Value] = []
        gap = ""
        for word in (*command.wrappers, *(word.text for word in command.words)):
            if (start := text.find(known := word.partition(UNKNOWN)[0], at)) >= 0:
                gap = gap if words else text[at:start]
                row += text.count("\n", at, start)
                at = start + len(known.partition("\n")[0])
            words.append(Value(word.replace(UNKNOWN, "$_"), row))
        yield _Step(words, joint, gap)
        joint = command.joint
