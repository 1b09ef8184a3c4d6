"""The format of vglint.toml and of [tool.vglint]."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from vglint.model.findings import Severity

FORMAT_VERSION = 1

RoleName = Literal[
    "test", "fixture", "example", "benchmark", "tooling", "generated", "vendored", "cli"
]


class Options(Struct, frozen=True, rename="kebab"):
    """The base of a rule's options. Fields are set, in kebab-case, under `[rules.NAME]`."""


class Tuning(Options, frozen=True, kw_only=True):
    """What the top level, an override and the command line can all set."""

    select: list[str] | None = None
    extend_select: list[str] = []
    ignore: list[str] = []
    severity: dict[str, Severity] = {}
    rules: dict[str, dict[str, Any]] = {}


class Override(Tuning, frozen=True, kw_only=True):
    paths: list[str]
    roles: list[RoleName] | None = None


class Layer(Options, frozen=True):
    name: str
    paths: list[str]
    may_import: list[str] = []


class Config(Tuning, frozen=True, kw_only=True):
    version: int = FORMAT_VERSION
    exclude: list[str] | None = None
    extend_exclude: list[str] = []
    force_exclude: bool | None = None
    fail_on: Severity | None = None
    max_file_size: Annotated[int, Meta(gt=0)] = 2 * 2**20
    parse_timeout: Annotated[float, Meta(gt=0)] = 3
    per_file_ignores: dict[str, list[str]] = {}
    overrides: list[Override] = []
    layers: list[Layer] = []
