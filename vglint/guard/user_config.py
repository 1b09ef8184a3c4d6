"""The user's own settings for the guard. No repository can change them."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from vglint.config.loading import parse_toml, require_version
from vglint.config.schema import Options
from vglint.config.validation import validate
from vglint.model.errors import UsageError
from vglint.model.text import decode

FORMAT_VERSION = 1


class Profile(StrEnum):
    """Each runs the checks of those before it too."""

    MINIMAL = "minimal"
    CORE = "core"
    FULL = "full"
    STRICT = "strict"

    def includes(self, other: "Profile") -> bool:
        return list(Profile).index(other) <= list(Profile).index(self)


_Threshold = Annotated[float, msgspec.Meta(gt=0, le=1)]


class Thresholds(Options, frozen=True, kw_only=True):
    """How sure the judge must be before its built-in checks act."""

    leak: _Threshold = 0.9
    destructive: _Threshold = 0.9
    warning: _Threshold = 0.85


class UserConfig(Options, frozen=True, kw_only=True):
    version: int = FORMAT_VERSION
    write_mode: Literal["warn", "block"] = "warn"
    mode: Literal["guard", "observe"] = "guard"
    judge: Thresholds = Thresholds()
    checks: dict[str, bool] = msgspec.field(default_factory=dict)
    """False switches off the built-in check with that id."""


def user_config_path() -> Path:
    from platformdirs import user_config_path

    return user_config_path("vglint") / "config.toml"


def load_user_config() -> UserConfig:
    path = user_config_path()
    try:
        text = decode(path.read_bytes())
    except FileNotFoundError:
        return UserConfig()
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    table = parse_toml(str(path), text)
    require_version(str(path), table, FORMAT_VERSION)
    return validate(table, UserConfig, str(path))
