"""Ruff, Flake8, Pylint, mypy, Pyright, pytest and coverage.py."""

import re
from collections import defaultdict

from ..levels import (
    CEILING,
    FLOOR,
    KEPT_ON,
    LENIENT_OPTION,
    OFF,
    ON,
    ON_IF_STRICT,
    RULE,
    STRICT_OPTION,
    Level,
    each,
    ladder,
)
from ..lists import (
    EXCLUDED,
    IGNORED,
    INCLUDED,
    REQUIRED,
    UNMEASURED,
    Both,
    Demands,
    Exemptions,
    unsplit,
)
from ..options import options_in
from ..profile import Knob, Profile, Sections, Tool
from ..values import Value, words_in

_RUFF_DEFAULTS = ("E4", "E7", "E9", "F")
_RENAMED_PREFIXES = {"TCH": "TC"}
_USUALLY_UNCOVERED = re.compile(
    "pragma|TYPE_CHECKING|__main__|__repr__|NotImplemented|abstract|overload|Protocol|assert_never"
    r"|\\\.(?:\\\.|\{3)"
)


def _code_covers(wide: str, narrow: str) -> bool:
    """`E` covers `E501` but not `EM101`."""
    for old, new in _RENAMED_PREFIXES.items():
        wide, narrow = wide.replace(old, new), narrow.replace(old, new)
    rest = narrow.removeprefix(wide)
    return wide in ("ALL", narrow) or (rest != narrow and (wide == "PL" or rest.isdigit()))


def _was_selected(code: str, before: Profile, after: Profile) -> bool:
    """To select a family of rules bar a few is to tighten."""
    old, new = (
        [*(side.texts("select") or _RUFF_DEFAULTS), *side.texts("extend-select")]
        for side in (before, after)
    )
    if any(_code_covers(one, code) or _code_covers(code, one) for one in old):
        return True
    return not any(_code_covers(one, code) for one in new)


def _is_dropped(code: str, before: Profile, after: Profile) -> bool:
    elsewhere = (*after.texts("select"), *after.texts("extend-select"), *before.texts("ignore"))
    return not any(_code_covers(one, code) for one in elsewhere)


def _ruff_sections(root: Value) -> Sections:
    for table in (root, root.at("lint")):
        yield "", table
        for _, patterns in table.find("*per-file-ignores"):
            for pattern, codes in patterns.table.items():
                yield pattern, Value({"ignore": codes}, codes.row)


def _flake8_sections(root: Value) -> Sections:
    yield "", root
    codes = defaultdict(list)
    pattern = ""
    for _, listing in root.find("per-file-ignores"):
        for line in listing.members:
            for word in words_in(line.text.replace(":", ": ")):
                if word.endswith(":"):
                    pattern = word[:-1]
                else:
                    codes[pattern].append(Value(word, line.row))
    for pattern, listed in codes.items():
        yield pattern, Value({"ignore": Value(listed, listed[0].row)}, listed[0].row)


def _subtables(root: Value) -> Sections:
    """Pylint takes any option in any of its sections."""
    return [("", table) for table in (root, *root.table.values())]


def _mypy_sections(root: Value) -> Sections:
    yield "", root.at("mypy")
    scoped = [(name[5:], table) for name, table in root.find("mypy-*")]
    scoped += [(",".join(t.at("module").texts), t) for t in root.at("mypy", "overrides").members]
    for modules, table in scoped:
        # For one library, this is the usual answer to its having no types.
        kept = {k: v for k, v in table.table.items() if k not in _ABOUT_UNTYPED_LIBRARIES}
        yield from ((module, Value(kept, table.row)) for module in words_in(modules))


def _pyright_sections(root: Value) -> Sections:
    yield "", root
    yield from ((one.at("root").text, one) for one in root.at("executionEnvironments").members)


def _pytest_sections(root: Value) -> Sections:
    for table in (root, root.at("ini_options")):
        yield "", table
        yield "", options_in(table.at("addopts"))


def _coverage_sections(root: Value) -> Sections:
    return [("", one) for name in ("run", "report") for _, one in root.find(f"*{name}")]


def _is_blanket(warning_filter: str, *_: Profile) -> bool:
    """One that names a message, module or library is how a project lives with its dependencies."""
    action, message, category, module, *_rest = f"{warning_filter}:::".split(":")
    return action == "ignore" and not message.strip(".*") and not module and "." not in category


def _deselected(expression: str) -> list[str]:
    return re.findall(r"\bnot\s+\(?\s*[\w.:-]+", expression)


_ABOUT_UNTYPED_LIBRARIES = ("ignore_missing_imports", "follow_imports")
_ONLY_IN_STRICT_MODE = Level(
    ladder("none false off basic standard", "information", "warning", "error true strict all"),
    "none",
    follows="typeCheckingMode",
)
_CODES = Exemptions(_code_covers, matters=_was_selected)
_LINTER_KNOBS: dict[str, Knob] = {
    "ignore extend-ignore --ignore --extend-ignore": _CODES,
    "--select": Demands(_code_covers, default=None),
    "select": Demands(_code_covers, default=_RUFF_DEFAULTS, matters=_is_dropped),
    "extend-select --extend-select": Demands(_code_covers, matters=_is_dropped),
    "exclude extend-exclude --exclude --extend-exclude": EXCLUDED,
    "include": INCLUDED,
    "max-complexity mccabe.max-complexity --max-complexity": CEILING,
    "pylint.max-*": CEILING,
    "--exit-zero": LENIENT_OPTION,
}

RUFF = Tool(
    "Ruff",
    {"pyproject.toml": "tool.ruff", "ruff.toml": "", ".ruff.toml": ""},
    _LINTER_KNOBS,
    _ruff_sections,
    presets="extend",
)
FLAKE8 = Tool(
    "Flake8",
    {"setup.cfg": "flake8", "tox.ini": "flake8", ".flake8": "flake8"}
    | {"pyproject.toml": "tool.flake8"},
    _LINTER_KNOBS,
    _flake8_sections,
)
PYLINT = Tool(
    "Pylint",
    {"pyproject.toml": "tool.pylint", "*pylintrc": "", "setup.cfg": "pylint*"},
    {
        "disable --disable": IGNORED,
        "ignore ignore-paths ignore-patterns --ignore": EXCLUDED,
        "fail-under --fail-under": Level(FLOOR.rank, "10"),
        "--exit-zero": LENIENT_OPTION,
        **each("max-args max-branches max-locals max-returns max-statements", CEILING),
    },
    _subtables,
)
MYPY = Tool(
    "mypy",
    {"pyproject.toml": "tool", "mypy.ini": "", ".mypy.ini": "", "setup.cfg": ""},
    {
        **each("strict warn_unreachable disallow_any_explicit disallow_any_unimported", ON),
        **each(
            "disallow_untyped_* disallow_incomplete_defs disallow_any_generics check_untyped_defs"
            " disallow_subclassing_any warn_return_any warn_unused_ignores warn_redundant_casts"
            " strict_equality no_implicit_reexport",
            ON_IF_STRICT,
        ),
        **each("strict_optional warn_no_return", KEPT_ON),
        **each("ignore_errors ignore_missing_imports implicit_optional allow_untyped_*", OFF),
        "follow_imports": Level(ladder("skip", "silent normal error"), "normal"),
        "disable_error_code --disable-error-code": IGNORED,
        "enable_error_code": REQUIRED,
        "exclude --exclude": EXCLUDED,
        "files": INCLUDED,
        "--strict": STRICT_OPTION,
        **each("--ignore-missing-imports --no-strict-optional --allow-untyped-*", LENIENT_OPTION),
    },
    _mypy_sections,
)
PYRIGHT = Tool(
    "Pyright",
    {"pyproject.toml": "tool.*pyright", "pyrightconfig.json": ""},
    {
        "typeCheckingMode": Level(
            ladder("off", "basic", "standard", "strict", "recommended", "all"), "standard"
        ),
        "report*": RULE,
        **each(
            "reportUnknown* reportMissing*Type* reportUnused* reportUnnecessary* reportPrivate*"
            " reportImplicit* reportUninitialized* reportUnannotated* reportUntyped*",
            _ONLY_IN_STRICT_MODE,
        ),
        "exclude ignore": EXCLUDED,
        "include": INCLUDED,
        "strict": Demands(INCLUDED.covers),
    },
    _pyright_sections,
)
PYTEST = Tool(
    "pytest",
    {"pyproject.toml": "tool.pytest", "setup.cfg": "tool:pytest"}
    | dict.fromkeys(("pytest.ini", ".pytest.ini", "pytest.toml", "tox.ini"), "pytest"),
    {
        "testpaths": INCLUDED,
        **each("norecursedirs --ignore --ignore-glob", EXCLUDED),
        "--deselect": IGNORED,
        **each("-k -m", Exemptions(split=_deselected)),
        "filterwarnings -W": Both(
            Exemptions(split=unsplit, matters=_is_blanket),
            Demands(
                lambda wide, narrow: wide in ("error", narrow),
                matters=lambda text, *_: text.startswith("error"),
            ),
        ),
        "strict": ON,
        "xfail_strict strict_xfail": ON_IF_STRICT,
        "--cov-fail-under": FLOOR,
        **each("--strict-markers --doctest-modules", STRICT_OPTION),
        "--collect-only --co": LENIENT_OPTION,
    },
    _pytest_sections,
)
COVERAGE = Tool(
    "coverage",
    {"pyproject.toml": "tool.coverage"}
    | dict.fromkeys((".coveragerc", "setup.cfg", "tox.ini"), ""),
    {
        "fail_under --fail-under": FLOOR,
        "branch": ON,
        "omit --omit": UNMEASURED,
        "exclude_lines exclude_also": Exemptions(
            split=unsplit, matters=lambda text, *_: not _USUALLY_UNCOVERED.search(text)
        ),
    },
    _coverage_sections,
)

TOOLS = (RUFF, FLAKE8, PYLINT, MYPY, PYRIGHT, PYTEST, COVERAGE)
