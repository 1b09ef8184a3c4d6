"""Whether a command line runs a test, a build, a type check or a linter, and shows its result."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from vglint.shell.command import Command, Joint
from vglint.shell.options import parse_options
from vglint.shell.phrases import Phrases, only_shows

_CHECKERS = Phrases("""
    pytest|py.test|unittest|nose2|doctest|mypy|pyright|basedpyright|flake8|pylint|pyflakes|tox|nox
    py_compile|compileall|tsc|tsgo|vue-tsc|svelte-check|jest|vitest|mocha|ava|eslint|oxlint|tsup
    staticcheck|govulncheck|gotestsum|rustc|shellcheck|actionlint|yamllint|hadolint|tflint
    rspec|rubocop|phpunit|phpstan|ctest|ninja|javac|xcodebuild|gcc|g++|clang|clang++|bats
    ruff|ty|pyrefly|vglint|biome|manage.py|django-admin|astro check
    biome|golangci-lint|pre-commit|prek|cypress run|lint|ci
    manage.py|django-admin|playwright|hatch|artisan|rails|forge test
    vite|next|nuxt|astro|webpack|ng|uv|poetry|hatch|maturin|docker build
    next|ng|helm|buf lint|test
    cargo|cross test|t|nextest|check|c|build|b|clippy|miri
    go test|build|vet
    deno test|check|lint
    node --test|--check
    cmake --build
    terraform|tofu validate
    dotnet|swift|mix|zig|bazel|dart|flutter|sbt|meson test|build|compile|analyze
    mvn|mvnw|gradle|gradlew *test|build|check|compile*|verify|package|assemble*
    mvn|mvnw|gradle|gradlew clean *test|build|check|compile*|verify|package|install
""")
# Each runs a task of the project's own, which only its name describes. With their valued options.
_TASK_RUNNERS = {
    **dict.fromkeys(("make", "gmake"), "-C -f --directory --file -I"),
    **dict.fromkeys(("just", "task", "mise", "rake", "poe", "composer"), "-f --justfile -d --dir"),
    **dict.fromkeys(
        ("npm", "pnpm", "yarn", "bun", "turbo", "nx", "lerna", "deno"),
        "-w --workspace -F --filter -C --dir --prefix --cwd",
    ),
}
_RUN = ("run", "run-script", "task", "run-many")
_SYSTEM = ("/usr/", "/bin/")
_INTERPRETER = re.compile(r"(?:ba|z)?sh|python[\d.]*|node|tsx")
_CHECKING_WORDS = re.compile(
    r"(?:run)?tests?|(?:type)?checks?|lint|build|verify|validate|compile|tsc|mypy|pytest|vitest|jest"
    r"|eslint|clippy|vet|e2e|coverage"
)
_IDLE_WORDS = {"watch", "dev", "serve", "help", "clean", "list", "install", "setup", "ui"}
_IDLE_OPTIONS = re.compile(
    r"--(?:version|watch(?:All)?(?:=true)?|looponfail|collect-?only|co|fixtures|markers|init|ui"
    r"|list(?:Tests|Files(?:Only)?|envs|-sessions)?|show-?[cC]onfig|print-config|just-print"
    r"|show-(?:files|settings)|exit-zero|ignore-errors)|-h|-V|-list(?:=.*)?"
)
_IDLE_BY_PROGRAM = {
    "make": "-n -q -t -i -v",
    "just": "-n -l",
    "go": "-n",
    **dict.fromkeys(("tsc", "vue-tsc"), "-w -v"),
    **dict.fromkeys(("eslint", "jest"), "-v"),
    **dict.fromkeys(("vitest", "mocha"), "-w -v watch dev list"),
    **dict.fromkeys(("tox", "nox"), "-l list"),
    "pytest": "-f",
    "cargo": "list",
}
_SHELL_OPTION = re.compile(r"\b(?:ba|z)sh +(?:-\w+ +){0,3}-\w*o +pipefail\b")


class Run(NamedTuple):
    shows_status: bool
    """The line cannot succeed unless the check ran and passed."""
    later: Sequence[Command]
    """The commands that follow it."""


def checks_in(line: str, commands: Sequence[Command], root: Path) -> Iterator[Run]:
    """Those that are run on this project."""
    passing = {Joint.AND, Joint.PIPE} if _SHELL_OPTION.search(line) else {Joint.AND}
    for at, command in enumerate(commands):
        if command.program == "set":
            passing = _after_set(command, passing)
        elif _is_check(command) and _is_near(command.folder, root):
            yield Run(_shows_status(commands, at, passing), commands[at + 1 :])


def _after_set(command: Command, passing: set[Joint]) -> set[Joint]:
    """The joints that a failure gets through, once `set` has run."""
    passing, sign = set(passing), ""
    for text in command.texts:
        is_flags = text.startswith(("-", "+"))
        sign = text[0] if is_flags else sign
        change = passing.add if sign == "-" else passing.discard
        if text == "pipefail":
            change(Joint.PIPE)
        elif text == "errexit" or (is_flags and "e" in text):
            change(Joint.THEN)
    return passing


def _shows_status(commands: Sequence[Command], at: int, passing: set[Joint]) -> bool:
    command, following = commands[at], commands[at + 1 : at + 2]
    if at and commands[at - 1].joint is Joint.OR and not _is_check(commands[at - 1]):
        return False  # It may not have run.
    if command.joint is Joint.OR and following and following[0].program == "exit":
        is_enclosed = bool(command.onward - {Joint.OR, Joint.THEN})
        return following[0].texts != ("0",) and not is_enclosed
    # `set -e` overlooks a failure on the left of `&&`.
    return command.onward <= passing and not {Joint.AND, Joint.THEN} <= command.onward


def _is_near(folder: Path | None, root: Path) -> bool:
    return folder is None or folder.is_relative_to(root) or root.is_relative_to(folder)


def _is_check(command: Command) -> bool:
    if command.program == "coverage" and "-m" in command.texts:
        command = replace(command, words=command.arguments[command.texts.index("-m") + 1 :])
    idle = _IDLE_BY_PROGRAM.get(command.program, "").split()
    if (
        not command.words
        or command.is_guess
        or "watch" in command.wrappers
        or only_shows(command.texts)
        or any(text in idle or _IDLE_OPTIONS.fullmatch(text) for text in command.texts)
    ):
        return False
    return _CHECKERS.match(command) or any(map(_is_checking_name, _task_names(command)))


def _task_names(command: Command) -> list[str]:
    """The names of the project's own tasks or scripts that it runs."""
    program = command.program
    if program not in _TASK_RUNNERS:
        if _INTERPRETER.fullmatch(program):
            options = parse_options(command.arguments, "-c -e", in_front=True)
            return [] if options.has("-c -e") else [Path(t).stem for t in options.texts[:1]]
        is_own = "/" in command.words[0].text and not command.words[0].text.startswith(_SYSTEM)
        is_task = bool({"hatch", "pdm", "pipenv", "python", "python3"} & {*command.wrappers})
        return [program] if is_own or is_task else []
    names = [t for t in parse_options(command.arguments, _TASK_RUNNERS[program]).texts if t]
    if program in ("make", "gmake"):
        targets = [name for name in names if "=" not in name and not name.isdecimal()]
        return ["build" if name in ("all", "ci") else name for name in targets or ["all"]]
    names = names[2:] if names[:1] == ["workspace"] else names
    names = names[1:] if names and names[0] in _RUN else names
    # `npm ci` installs, but a task of that name checks.
    is_task = program in ("just", "task") or "run" in command.texts
    return ["test" if name == "t" or (name == "ci" and is_task) else name for name in names[:1]]


def _is_checking_name(name: str) -> bool:
    words = re.split(r"[^a-z\d]+", name.lower())
    return any(map(_CHECKING_WORDS.fullmatch, words)) and _IDLE_WORDS.isdisjoint(words)
