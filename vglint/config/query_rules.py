"""The format of vglint-rules.toml: a project's own rules, each a tree-sitter query."""

import re
from functools import lru_cache
from typing import Annotated, Any

from msgspec import Meta, Struct

from vglint.config.globs import Globs
from vglint.config.schema import Options, RoleName
from vglint.config.validation import validate
from vglint.model.errors import UsageError
from vglint.model.findings import Severity

FORMAT_VERSION = 1
_NAME = re.compile(r"[a-z][a-z0-9]*(?:-[a-z0-9]+)*")
_SUFFIXES = {
    "bash": "sh bash",
    "c": "c h",
    "cpp": "cc cpp cxx hh hpp hxx",
    "csharp": "cs",
    "elixir": "ex exs",
    "haskell": "hs",
    "hcl": "hcl tf tfvars",
    "javascript": "js jsx mjs cjs",
    "kotlin": "kt kts",
    "markdown": "md",
    "perl": "pl pm",
    "powershell": "ps1 psm1",
    "python": "py pyi pyw",
    "ruby": "rb rake",
    "rust": "rs",
    "solidity": "sol",
    "terraform": "tf tfvars",
    "tsx": "tsx js jsx mjs cjs",
    "typescript": "ts mts cts tsx js jsx mjs cjs",
    "yaml": "yaml yml",
}
_NAMED_AS_SUFFIX = (
    "css dart go graphql groovy html java json lua nix php proto scala scss sql svelte swift toml"
    " vue xml zig"
)
_FILES = {
    language: tuple(f"*.{suffix}" for suffix in suffixes.split())
    for language, suffixes in ({s: s for s in _NAMED_AS_SUFFIX.split()} | _SUFFIXES).items()
} | {"dockerfile": ("Dockerfile", "Dockerfile.*", "*.dockerfile"), "make": ("Makefile", "*.mk")}

_Text = Annotated[str, Meta(min_length=1)]
_globs = lru_cache(maxsize=256)(Globs)


class QueryRule(Options, frozen=True, kw_only=True):
    name: str
    language: str
    query: str
    message: _Text
    help: _Text
    severity: Severity = Severity.WARNING
    files: tuple[str, ...] = ()
    """The names of the files that are in this language, if they are not the usual ones."""
    paths: tuple[str, ...] = ()
    skip: tuple[RoleName, ...] = ("fixture", "generated", "vendored")
    bad: tuple[str, ...] = ()
    good: tuple[str, ...] = ()

    @property
    def patterns(self) -> tuple[str, ...]:
        return self.files or _FILES.get(self.language, ())

    def reads(self, path: str) -> bool:
        return _fits(self.patterns, path) and (not self.paths or _fits(self.paths, path))


@lru_cache(maxsize=2**16)
def _fits(patterns: tuple[str, ...], path: str) -> bool:
    """Rules share patterns, and the resident process asks of every path at every edit."""
    return _globs(patterns).match(path)


class _RulesFile(Struct, frozen=True):
    version: int = FORMAT_VERSION
    rules: dict[str, Any] = {}


def rules_in(document: dict[str, Any], origin: str) -> tuple[QueryRule, ...]:
    """Their grammars and queries are checked by the engine."""
    tables = validate(document, _RulesFile, origin).rules
    return tuple(_rule(name, table, origin) for name, table in tables.items())


def require_name(name: str, origin: str) -> None:
    if not _NAME.fullmatch(name):
        raise UsageError(f"{origin}: `rules.{name}`: a name is lower-case words joined by hyphens")


def _rule(name: str, table: object, origin: str) -> QueryRule:
    require_name(name, origin)
    key = f"rules.{name}"
    if isinstance(table, dict):
        examples = {k: [table[k]] for k in ("bad", "good") if isinstance(table.get(k), str)}
        table = table | examples | {"name": name}
    rule = validate(table, QueryRule, origin, key)
    try:
        _globs(rule.patterns), _globs(rule.paths)
    except ValueError as error:
        raise UsageError(f"{origin}: `{key}`: {error}") from None
    return rule
