"""The programs that CI, hooks, task runners and scripts run."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from vglint.api import SourceFile, once

from .._settings.formats import document_of
from .._settings.values import Value
from .checkers import Program, program_of
from .shell import commands_in

_CHECKING_ACTION = re.compile(
    r"lint|ruff|pre-commit/action|clippy|pyright|mypy|codeql-action/analyze"
)
_CHORE_ACTION = re.compile(r"checkout|setup|cache|artifact|toolchain|install")
_NEVER = re.compile(r"(?:\$\{\{\s*)?(?:false|0)\s*(?:&&[^|]*|\}\})?|[^|]*&&\s*false[\s}]*")
_ALWAYS = re.compile(r"(?:\$\{\{\s*)?true[\s}]*", re.IGNORECASE)
_TARGET = re.compile(r"([^\s#:=][^#:=]*):(?!=)(.*)")


class Run(NamedTuple):
    task: str
    """The job, script, target or hook."""
    program: Program
    row: int
    excuse: Value | None
    """Why its failure would not be noticed."""


class Plan(NamedTuple):
    tasks: dict[str, int]
    """The row of each."""
    runs: list[Run]

    def add(self, task: str, script: Value, excuse: Value | None = None) -> None:
        for line in script.members:
            for words, own_excuse in commands_in(line):
                if program := program_of(words):
                    self.runs.append(Run(task, program, words[0].row, excuse or own_excuse))


def is_pipeline(path: str) -> bool:
    return _reader(path) in (_github, _gitlab)


@once
def plan_of(file: SourceFile) -> Plan | None:
    """None if the file runs nothing, or cannot be read."""
    reader = _reader(file.path)
    if reader is None or (text := file.index.read(file.path)) is None:
        return None
    document = Value(text, 1) if reader in (_makefile, _script) else document_of(file)
    if document is None:
        return None
    plan = Plan({}, [])
    reader(document, plan)
    return plan


def _reader(path: str) -> Callable[[Value, Plan], None] | None:
    name = path.rpartition("/")[2]
    if name.endswith((".yml", ".yaml")):
        if name.startswith(".pre-commit-config."):
            return _pre_commit
        if path.startswith(".github/workflows/") or name.startswith("action."):
            return _github
        return _gitlab if ".gitlab-ci." in name or path.startswith(".gitlab/ci") else None
    if name.lower().endswith(("makefile", "justfile", ".mk")):
        return _makefile
    return _script if name.endswith(".sh") else {"package.json": _npm, "tox.ini": _tox}.get(name)


def _github(document: Value, plan: Plan) -> None:
    events = document.at("on")
    is_manual = {*events.table, *events.texts} == {"workflow_dispatch"}
    trigger = Value("the workflow now starts only by hand", events.row) if is_manual else None
    for name, job in (document.at("jobs").table or {"runs": document.at("runs")}).items():
        plan.tasks[name] = job.row
        for step in (job, *job.at("steps").members):
            excuse = _github_excuse(step) or _github_excuse(job) or trigger
            plan.add(name, step.at("run"), excuse)
            action = step.at("uses").text.partition("@")[0]
            if action and not _CHORE_ACTION.search(action):
                program = Program(action, bool(_CHECKING_ACTION.search(action)), [])
                plan.runs.append(Run(name, program, step.at("uses").row, excuse))


def _github_excuse(part: Value) -> Value | None:
    if _ALWAYS.fullmatch((lenient := part.at("continue-on-error")).text):
        return Value("`continue-on-error: true`", lenient.row)
    condition = part.at("if")
    return Value("`if: false`", condition.row) if _NEVER.fullmatch(condition.text) else None


def _gitlab(document: Value, plan: Plan) -> None:
    for name, own in document.table.items():
        templates = [document.at(one).table for one in own.at("extends").texts]
        job = Value({key: one for table in (*templates, own.table) for key, one in table.items()})
        plan.tasks[name] = own.row
        if not name.startswith("."):
            for lines in job.at("script").members:
                plan.add(name, lines, _gitlab_excuse(job))
    plan.add("include", Value([Value("include", 1)] * len(document.at("include").members), 1))


def _gitlab_excuse(job: Value) -> Value | None:
    unconditional = [rule for rule in job.at("rules").members[:1] if "if" not in rule.table]
    for part in (job, *unconditional):
        if _ALWAYS.fullmatch((lenient := part.at("allow_failure")).text):
            return Value("`allow_failure: true`", lenient.row)
        if (when := part.at("when")).text in ("manual", "never") and "changes" not in part.table:
            return Value(f"`when: {when.text}`", when.row)
    return None


def _pre_commit(document: Value, plan: Plan) -> None:
    for repository in document.at("repos").members:
        for hook in repository.at("hooks").members:
            name, stages = hook.at("id").text, hook.at("stages")
            excuse = Value("`stages: [manual]`", stages.row) if stages.texts == ["manual"] else None
            plan.tasks[name] = hook.row
            # Ruff's hook has had two names.
            program = Program(name.replace("ruff-check", "ruff"), True, hook.at("args").members)
            plan.runs.append(Run(name, program, hook.row, excuse))


def _npm(document: Value, plan: Plan) -> None:
    for name, script in document.at("scripts").table.items():
        plan.tasks[name] = script.row
        plan.add(name, script)


def _tox(document: Value, plan: Plan) -> None:
    for name, section in document.table.items():
        plan.tasks[name] = section.row
        for line in section.at("commands").members:
            _add_recipe(plan, name, line.text, line.row)


def _makefile(document: Value, plan: Plan) -> None:
    target = ""
    for row, line in _logical_lines(document.text):
        if line[:1] in ("\t", " "):
            _add_recipe(plan, target, line, row)
        elif (rule := _TARGET.match(line)) and not line.startswith("."):
            target = rule[1].strip()
            plan.tasks[target] = row
            for needed in rule[2].partition("#")[0].split():
                plan.add(target, Value(f"make {needed}", row))


def _add_recipe(plan: Plan, task: str, line: str, row: int) -> None:
    command = line.lstrip("\t @+-")
    is_ignored = "-" in line[: len(line) - len(command)]
    plan.add(task, Value(command, row), Value("a leading `-`", row) if is_ignored else None)


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    row = 1
    for line in re.split(r"(?<!\\)\n", text):
        yield row, line
        row += line.count("\n") + 1


def _script(document: Value, plan: Plan) -> None:
    plan.add("", document)
