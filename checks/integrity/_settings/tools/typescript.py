"""The TypeScript compiler, ESLint, oxlint, Biome, Jest, Vitest, nyc and c8."""

from ..levels import (
    FLOOR,
    KEPT_ON,
    LENIENT_OPTION,
    OFF,
    ON,
    ON_IF_STRICT,
    RULE,
    STRICT_OPTION,
    Level,
    at_most,
    each,
)
from ..lists import EXCLUDED, INCLUDED, NEGATABLE, UNMEASURED
from ..profile import Sections, Tool
from ..values import Value

_MEASURES = ("lines", "branches", "functions", "statements")


def _objects(root: Value) -> list[Value]:
    """The tables of a file in JavaScript, or the one of any other."""
    return [root, *root.at("objects").members]


def _scoped(table: Value) -> Sections:
    patterns = [text for _, one in table.find("includ*") for text in one.texts]
    return [(pattern, table) for pattern in table.at("files").texts or patterns or ["some files"]]


def _linter_sections(root: Value) -> Sections:
    for table in _objects(root):
        yield from _scoped(table) if table.at("files").members else [("", table)]
        for override in table.at("overrides").members:
            yield from _scoped(override)


def _runner_sections(root: Value) -> Sections:
    return [("", table) for table in _objects(root)]


TSC = Tool(
    "TypeScript",
    {"tsconfig*.json": "", "jsconfig.json": ""},
    {
        **each(
            "strict checkJs noUnusedLocals noUnusedParameters noImplicitReturns noImplicitOverride"
            " noFallthroughCasesInSwitch noUncheckedIndexedAccess exactOptionalPropertyTypes"
            " noPropertyAccessFromIndexSignature noEmitOnError",
            ON,
        ),
        **each(
            "noImplicitAny noImplicitThis strictNullChecks strictFunctionTypes strictBindCallApply"
            " strictPropertyInitialization useUnknownInCatchVariables alwaysStrict",
            ON_IF_STRICT,
        ),
        **each("noCheck allowUnreachableCode allowUnusedLabels suppress*Errors", OFF),
        "exclude": EXCLUDED,
        "include": INCLUDED,
        "--strict": STRICT_OPTION,
        "--noCheck": LENIENT_OPTION,
    },
    lambda root: [("", root), ("", root.at("compilerOptions"))],
    is_per_file=True,
)
_LINTER_KNOBS = {
    **each("rules.* categories.*", RULE),
    "ignores ignorePatterns --ignore-pattern": EXCLUDED,
    "--max-warnings": Level(at_most, "unlimited"),
    "--deny-warnings": STRICT_OPTION,
}
ESLINT = Tool(
    "ESLint",
    {"eslint.config.*": "", ".eslintrc*": "", ".eslintignore": "", "package.json": "eslintConfig"},
    _LINTER_KNOBS,
    _linter_sections,
)
OXLINT = Tool(
    "oxlint",
    {"*oxlintrc.json*": "", "oxlint.config.*": ""},
    _LINTER_KNOBS,
    _linter_sections,
    presets="extends plugins",
)
BIOME = Tool(
    "Biome",
    {"biome.json*": ""},
    {
        **each("linter.enabled linter.rules.recommended", KEPT_ON),
        "linter.rules.*.*": RULE,
        "files.ignore linter.ignore": EXCLUDED,
        "files.includes linter.includes": NEGATABLE,
        "--error-on-warnings": STRICT_OPTION,
    },
    lambda root: [("", root), *(s for one in root.at("overrides").members for s in _scoped(one))],
    presets="extends $schema",
)
JEST = Tool(
    "Jest",
    {"jest.config.*": "", "package.json": "jest"},
    {
        "coverageThreshold.*.*": FLOOR,
        "testPathIgnorePatterns --testPathIgnorePatterns": EXCLUDED,
        "coveragePathIgnorePatterns": UNMEASURED,
        "collectCoverageFrom": NEGATABLE,
        **each("testMatch roots", INCLUDED),
        "passWithNoTests": OFF,
        "--passWithNoTests": LENIENT_OPTION,
    },
    _runner_sections,
    presets="",
)
VITEST = Tool(
    "Vitest",
    {"vitest.config.*": "", "vite.config.*": ""},
    {
        **{f"test.coverage.thresholds.{one} test.coverage.{one}": FLOOR for one in _MEASURES},
        "test.exclude --exclude": EXCLUDED,
        "test.coverage.exclude": UNMEASURED,
        **each("test.include test.coverage.include", INCLUDED),
        **each("test.passWithNoTests test.dangerouslyIgnoreUnhandledErrors test.allowOnly", OFF),
        "--passWithNoTests": LENIENT_OPTION,
    },
    _runner_sections,
    presets="",
)
NYC = Tool(
    "the coverage check",
    {".nycrc.json": "", ".c8rc.json": "", "package.json": "nyc"},
    {
        **{f"{one} --{one}": FLOOR for one in _MEASURES},
        "check-coverage": ON,
        "exclude --exclude": UNMEASURED,
        **each("--100 --check-coverage", STRICT_OPTION),
    },
)

TOOLS = (TSC, ESLINT, OXLINT, BIOME, JEST, VITEST, NYC)
