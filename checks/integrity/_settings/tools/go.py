"""golangci-lint, in both versions of its format, and `go test`."""

from ..levels import (
    CEILING,
    KEPT_ON,
    OFF,
    ON,
    STRICT_OPTION,
    Level,
    at_least,
    each,
    ladder,
)
from ..lists import EXCLUDED, IGNORED, Demands, Exemptions, unsplit
from ..profile import Profile, Sections, Tool
from ..values import Value, words_in

_ON_BY_DEFAULT = ("errcheck", "govet", "ineffassign", "staticcheck", "unused")
_RETIRED = words_in(
    "deadcode execinquery exhaustivestruct exportloopref golint gomnd goerr113 gosimple ifshort"
    " interfacer maligned megacheck nosnakecase scopelint structcheck stylecheck tenv typecheck"
    " varcheck vet"
)


def _sections(root: Value) -> Sections:
    yield "", root
    for rules in (root.at("issues", "exclude-rules"), root.at("linters", "exclusions", "rules")):
        for rule in rules.members:
            linters = rule.at("linters") if rule.at("linters").row else Value("all", rule.row)
            scope = rule.at("path").text or rule.at("text").text[:60] or "some findings"
            yield scope, Value({"exclusions": linters}, rule.row)


def _stops_running(linter: str, before: Profile, after: Profile) -> bool:
    is_bare = "true" in after.texts("linters.disable-all") or "none" in after.texts(_BASE)
    is_full = "true" in after.texts("linters.enable-all") or "all" in after.texts(_BASE)
    return not is_full and linter not in _RETIRED and (is_bare or linter not in _ON_BY_DEFAULT)


def _was_running(linter: str, before: Profile, after: Profile) -> bool:
    """A linter that is switched on with some exclusions is a tightening."""
    return linter in before.texts(_ENABLE) or linter not in after.texts(_ENABLE)


_BASE, _ENABLE = "linters.default", "linters.enable"

GOLANGCI = Tool(
    "golangci-lint",
    {".golangci.*": ""},
    {
        _ENABLE: Demands(matters=_stops_running),
        _BASE: Level(ladder("none", "fast", "standard", "all"), "standard"),
        "linters.enable-all": ON,
        "linters.disable --disable -D": Exemptions(matters=lambda name, *_: name not in _RETIRED),
        "exclusions": Exemptions(matters=_was_running),
        "issues.exclude": Exemptions(split=unsplit),
        "linters.exclusions.presets": IGNORED,
        "linters.exclusions.paths issues.exclude-dirs issues.exclude-files run.skip-dirs"
        " run.skip-files": EXCLUDED,
        "run.tests": KEPT_ON,
        "run.issues-exit-code --issues-exit-code": Level(at_least, "1"),
        "issues.new": OFF,
        **each("linters.settings.*.*-complexity linters-settings.*.*-complexity", CEILING),
    },
    _sections,
    presets="version",
)
GO_TEST = Tool("go test", {}, {"-race": STRICT_OPTION, "-skip": IGNORED})

TOOLS = (GOLANGCI,)
