"""What the user lets a check do beyond reading files. No repository can grant it."""

from contextlib import suppress

from vglint.config.request import Request
from vglint.guard.user_config import load_user_config
from vglint.model.errors import UsageError
from vglint.snapshot.git import Repository

BUILD = "vglint.build"
BUILD_LIMIT = ("vglint.buildTimeout", 60.0)


def permitted(
    request: Request, repository: Repository | None, *, checkers: bool = False
) -> Request:
    """Adds what the user's config and git's allow. A clone copies neither."""
    seconds = 0.0
    if repository and (checkers or may_build(repository)):
        seconds = seconds_in(repository, *BUILD_LIMIT)
    # A broken config allows nothing. The guard and `doctor` say what is wrong with it.
    with suppress(UsageError):
        request = request._replace(registry=request.registry or load_user_config().registry)
    return request._replace(toolchain_seconds=seconds)


def may_build(repository: Repository) -> bool:
    return repository.setting(BUILD, "bool") == "true"


def seconds_in(repository: Repository, key: str, default: float) -> float:
    if not (text := repository.setting(key)):
        return default
    if not text.replace(".", "", 1).isdecimal() or not float(text):
        raise UsageError(f"git config {key}: `{text}` is not a positive number of seconds")
    return float(text)
