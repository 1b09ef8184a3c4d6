"""vglint itself, pre-commit and Codecov."""

import re

from ..levels import (
    FLOOR,
    LENIENT_OPTION,
    OFF,
    RULE,
    Level,
    at_least,
    at_most,
    each,
    ladder,
)
from ..lists import (
    EXCLUDED,
    IGNORED,
    REQUIRED,
    UNMEASURED,
    Demands,
    Exemptions,
    is_source,
)
from ..patterns import covers
from ..profile import Sections, Tool
from ..values import Value


def _own_sections(root: Value) -> Sections:
    yield "", root
    for pattern, rules in root.at("per-file-ignores").table.items():
        yield pattern, Value({"ignore": rules}, rules.row)
    for override in root.at("overrides").members:
        yield from ((pattern, override) for pattern in override.at("paths").texts)
    for layer in root.at("layers").members:
        yield layer.at("name").text, layer


def _rule_sections(root: Value) -> Sections:
    rules = root.at("rules").table
    yield "", Value({"rules": Value([Value(name, 1) for name in rules], 1)}, 1)
    for name, rule in rules.items():
        yield name, Value({"severity": Value("warning", rule.row)} | rule.table, rule.row)


def _hook_sections(root: Value) -> Sections:
    yield "", root
    for repository in root.at("repos").members:
        yield from ((hook.at("id").text, hook) for hook in repository.at("hooks").members)


def _alternatives(regex: str) -> list[str]:
    return re.findall(r"[^\s|()^$]*\w[^\s|()^$]*", regex.replace("(?x)", ""))


VGLINT = Tool(
    "vglint",
    {"vglint.toml": "", "pyproject.toml": "tool.vglint"},
    {
        "ignore --ignore": IGNORED,
        "select --select": Demands(
            lambda wide, narrow: wide in ("all", narrow), default=["the default rules"]
        ),
        "extend-select": REQUIRED,
        "exclude extend-exclude --exclude --extend-exclude": EXCLUDED,
        "fail-on --fail-on": Level(ladder("error", "warning", "note"), "warning"),
        "severity.*": Level(RULE.rank, "warning"),
        "rules.*.max-*": Level(at_most),
        "max-file-size": Level(at_least, "2097152"),
        "parse-timeout": Level(at_least, "3"),
        **each("roles rules.*.allow*", IGNORED),
        "may-import": Exemptions(spares_new_scopes=True),
        "--exit-zero": LENIENT_OPTION,
    },
    _own_sections,
)
PROJECT_RULES = Tool(
    "vglint",
    {"vglint-rules.toml": ""},
    {"rules": REQUIRED, "severity": Level(ladder("off", "note", "warning", "error"))},
    _rule_sections,
)
PRE_COMMIT = Tool(
    "pre-commit",
    {".pre-commit-config.y*ml": ""},
    {"exclude": Exemptions(covers, _alternatives, is_source, spares_new_scopes=True)},
    _hook_sections,
)
CODECOV = Tool(
    "Codecov",
    {"*codecov.y*ml": ""},
    {
        "coverage.status.*.*.target": Level(FLOOR.rank),
        "coverage.status.*.*.threshold": Level(at_most, "0"),
        "coverage.status.*.*.informational": OFF,
        "ignore": UNMEASURED,
    },
)

TOOLS = (VGLINT, PROJECT_RULES, PRE_COMMIT, CODECOV)
