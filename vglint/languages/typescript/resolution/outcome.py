"""What a specifier resolves to."""

from collections.abc import Iterable
from typing import NamedTuple

from vglint.model.errors import nearest_name
from vglint.model.resolution import Absence, Reason

_CLOSE = 0.75


class Outcome(NamedTuple):
    """With neither `paths` nor `absence`, it is unknown."""

    paths: tuple[str, ...] = ()
    """Alternatives, the likeliest first: a name exists if any of them has it."""
    absence: Absence | None = None
    is_installed: bool = False
    """The paths are the environment's."""
    is_built: bool = False
    """The paths are the sources of what is really loaded."""
    is_partial: bool = False
    """There are other alternatives, which cannot be seen."""


UNKNOWN = Outcome()


def no_such_module(specifier: str, suggestion: str = "") -> Outcome:
    return Outcome(absence=Absence(Reason.NO_SUCH_MODULE, specifier, suggestion=suggestion))


def likely_meant(name: str, candidates: Iterable[str]) -> str:
    """The candidate that differs only in case or punctuation, else one that is spelt much alike."""
    folded = {_folded(one): one for one in sorted(candidates) if one != name}
    key = _folded(name)
    return folded.get(key) or folded.get(nearest_name(key, folded, _CLOSE) or "/", "")


def _folded(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "")
