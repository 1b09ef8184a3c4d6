"""The user's own settings for the guard. No repository can change them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from vglint.config.loading import parse_toml, require_version
from vglint.config.schema import Options
from vglint.config.validation import validate
from vglint.guard.catalog import BUILT_IN
from vglint.guard.user_rules.rule import UserRule
from vglint.model.errors import UsageError, unknown_name
from vglint.model.text import decode

FORMAT_VERSION = 1
MOST_RULES = 32


_Threshold = Annotated[float, msgspec.Meta(gt=0, le=1)]


class JudgeSettings(Options, frozen=True, kw_only=True):
    model: Annotated[str, msgspec.Meta(min_length=1)] = "jev-latest"
    # An event may need two answers, and all its checks share `CHECK_SECONDS`.
    timeout: Annotated[float, msgspec.Meta(gt=0, le=8)] = 2.5
    """In seconds. The rest say how sure the judge must be before its built-in checks act."""
    leak: _Threshold = 0.9
    destructive: _Threshold = 0.9
    warning: _Threshold = 0.85


class UserConfig(Options, frozen=True, kw_only=True):
    version: int = FORMAT_VERSION
    write_mode: Literal["warn", "block"] = "warn"
    mode: Literal["guard", "observe"] = "guard"
    registry: bool = False
    """Whether to ask registries about the packages that a change declares."""
    judge: JudgeSettings = JudgeSettings()
    checks: dict[str, bool] = msgspec.field(default_factory=dict)
    """False switches off the built-in check with that id."""
    rules: tuple[UserRule, ...] = ()


def user_config_path() -> Path:
    from platformdirs import user_config_path

    return user_config_path("vglint") / "config.toml"


def read_user_config() -> bytes | None:
    """None if there is no file. Raises UsageError."""
    path = user_config_path()
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None


def load_user_config() -> UserConfig:
    """The file is read every time, so a change applies at once. Raises UsageError."""
    content = read_user_config()
    return parse_user_config(str(user_config_path()), decode(content)) if content else UserConfig()


def may_hold_rules() -> bool:
    """For a config that cannot be loaded."""
    try:
        return bool(re.search(r"(?m)^[\s\[\"']*rules?\b", decode(read_user_config() or b"")))
    except UsageError:
        return True


@lru_cache(maxsize=4)
def parse_user_config(origin: str, text: str) -> UserConfig:
    """`origin` begins the message of a UsageError."""
    table = parse_toml(origin, text)
    require_version(origin, table, FORMAT_VERSION)
    config = validate(table, UserConfig, origin)
    if fault := next(_faults(config), None):
        raise UsageError(f"{origin}: {fault}")
    return config


def _faults(config: UserConfig) -> Iterator[str]:
    for name in config.checks:
        if name not in BUILT_IN:
            yield f"`checks`: {unknown_name('check', name, BUILT_IN)}"
    if len(config.rules) > MOST_RULES:
        yield f"there are {len(config.rules)} rules, and the most allowed is {MOST_RULES}"
    taken = dict.fromkeys(BUILT_IN, "a built-in check")
    for rule in config.rules:
        if rule.id in taken:
            yield f"rule `{rule.id}`: {taken[rule.id]} has that id"
        if fault := rule.fault():
            yield f"rule `{rule.id}`: {fault}"
        taken[rule.id] = "another rule"
