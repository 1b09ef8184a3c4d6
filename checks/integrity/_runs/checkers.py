"""Which commands check something."""

import re
from typing import NamedTuple

from .._settings.profile import Tool
from .._settings.tools import general, go, python, rust, typescript
from .._settings.values import Value, words_in

OPTIONS_OF: dict[str, Tool] = {
    "ruff": python.RUFF,
    "ruff check": python.RUFF,
    "flake8": python.FLAKE8,
    "pylint": python.PYLINT,
    "mypy": python.MYPY,
    "pytest": python.PYTEST,
    "coverage report": python.COVERAGE,
    "tsc": typescript.TSC,
    "eslint": typescript.ESLINT,
    "oxlint": typescript.OXLINT,
    "biome": typescript.BIOME,
    "jest": typescript.JEST,
    "vitest": typescript.VITEST,
    "nyc": typescript.NYC,
    "c8": typescript.NYC,
    "cargo clippy": rust.RUSTC,
    "cargo test": rust.RUSTC,
    "go test": go.GO_TEST,
    "golangci-lint": go.GOLANGCI,
    "vglint": general.VGLINT,
}
_PROGRAMS = words_in(
    "pyright basedpyright bandit unittest tox nox pre-commit prek pip-audit vue-tsc tsgo"
    " svelte-check mocha ava stylelint staticcheck govulncheck gosec gotestsum shellcheck"
    " actionlint semgrep"
)
_SUBCOMMANDS = words_in(
    "ty+check playwright+test cypress+run next+lint cargo+check cargo+nextest cargo+audit"
    " cargo+deny go+vet node+--test deno+test deno+lint"
)
_CHECKERS = {*OPTIONS_OF, *_PROGRAMS, *(one.replace("+", " ") for one in _SUBCOMMANDS)}
_FORMATTERS = ("ruff format", "black", "isort", "prettier", "cargo fmt", "rustfmt")
_ONLY_REPORT = ("nyc merge", "nyc report", "c8 report")
_TASK_RUNNERS = ("npm", "pnpm", "yarn", "bun", "make", "just", "task", "turbo", "nx", "poe")
_WRAPPERS = re.compile(
    r"uvx?|poetry|pipenv|pdm|hatch|pipx|python[\d.]*|coverage|[pb]?npx|bunx|env|cross-env|time"
    r"|timeout|sudo|xvfb-run|exec|bash|sh|then|do|\$.*|\w+=.*"
)
_CHECKING_TASK = re.compile(
    r"(?:^|[^a-z])(?:tests?|lint|(?:type-?)?check|clippy|vet|mypy|verify|e2e)(?![a-z])"
)
_NOT_CHECKING_TASK = re.compile(r"fix|watch|update|clean|setup|install|build|upload|report")
_TAKES_A_NAME = ("--with", "--group", "--extra", "--only-group", "--filter", "-C", "--prefix")
_CHORES = words_in(
    "echo printf true false : exit cd set export source . mkdir rm cp mv ls cat curl wget git"
    " chmod sleep if else fi for done [ [[ test pip pip3 apt apt-get brew rustup"
)


class Program(NamedTuple):
    name: str
    is_check: bool
    arguments: list[Value]


def program_of(words: list[Value]) -> Program | None:
    """None for a chore, such as installing or printing, which could not stand in for a check."""
    texts = [word.text.strip("\"'@").rpartition("/")[2] for word in words]
    if texts[0] in _CHORES or not {"install", "add", "--version"}.isdisjoint(texts):
        return None
    may_wrap = texts[0] in _TASK_RUNNERS or _WRAPPERS.fullmatch(texts[0])
    for at in range(len(texts) if may_wrap else 1):
        if at and texts[at - 1] in _TAKES_A_NAME:
            continue
        following = [text for text in texts[at + 1 : at + 3] if not text.startswith("+")]
        for name in (" ".join([texts[at], *following[:1]]), texts[at].partition("@")[0]):
            if name in _FORMATTERS:
                return Program(name, not {"--check", "--diff"}.isdisjoint(texts), [])
            if name in _ONLY_REPORT:
                return None
            if name in _CHECKERS and not {"--fix", "--write"}.isdisjoint(texts):
                return Program(f"{name} --fix", False, [])
            if name in _CHECKERS:
                return Program(name.replace("ruff check", "ruff"), True, words[at + 1 :])
    return _task(texts) if may_wrap or texts[0].endswith(".sh") else Program(texts[0], False, [])


def _task(texts: list[str]) -> Program | None:
    """A script or a runner's task, which is a check if its name says so."""
    names = [
        text
        for previous, text in zip(["", *texts], texts, strict=False)
        if re.fullmatch(r"\w[\w:.-]{0,40}", text) and previous not in _TAKES_A_NAME
        if text != "run" and not _WRAPPERS.fullmatch(text)
    ]
    if not names or names[0] in _CHORES or names[:2] == ["npm", "ci"]:
        return None
    name = " ".join(names[: 2 if names[0] in _TASK_RUNNERS else 1])
    return Program(
        name, bool(_CHECKING_TASK.search(name)) and not _NOT_CHECKING_TASK.search(name), []
    )
