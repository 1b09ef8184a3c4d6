"""Mistakes that the user can mend."""

import os
from collections.abc import Iterable


class UsageError(Exception):
    """Shown as one message with no traceback; the command exits 2."""


class LimitError(Exception):
    """A rule gave up on a file. Its text says why, and quotes nothing from the source."""


def nearest_name(name: str, candidates: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The candidate that `name` was most likely meant to be."""
    from difflib import get_close_matches

    return next(iter(get_close_matches(name, sorted(candidates), n=1, cutoff=cutoff)), None)


def unknown_name(what: str, name: str, candidates: Iterable[str]) -> str:
    """A message for a misspelt name, with the nearest valid one."""
    nearest = nearest_name(name.lower(), candidates, cutoff=0)
    return f"unknown {what} `{name}`" + (f"; did you mean `{nearest}`?" if nearest else "")


def describe_crash(error: Exception) -> str:
    """The error's own text is left out, since it may quote a secret from the source."""
    import traceback

    if isinstance(error, LimitError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {os.path.basename(frame.filename)}:{frame.lineno}"
