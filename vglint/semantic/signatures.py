"""Whether arguments fit parameters, by their number and names alone."""

from enum import Enum, auto
from typing import NamedTuple

from vglint.semantic.references import Arguments
from vglint.semantic.terms import Parameter, Passing

_BY_POSITION = (Passing.POSITIONAL, Passing.EITHER)
_BY_NAME = (Passing.EITHER, Passing.KEYWORD)
_PREFIXES = {Passing.REST: "...", Passing.ANY_KEYWORD: "**"}
_MOST_SHOWN = 12


class Signature(NamedTuple):
    name: str
    parameters: tuple[Parameter, ...]
    unshown: frozenset[str] = frozenset()
    """Names that every type accepts, and nobody means."""

    def __str__(self) -> str:
        shown = [
            _PREFIXES.get(one.passing, "") + one.name + "?" * one.is_optional
            for one in self.parameters
            if one.name not in self.unshown
        ]
        return f"{self.name}({', '.join(shown[:_MOST_SHOWN] + ['…'] * (len(shown) > _MOST_SHOWN))})"

    @property
    def keywords(self) -> list[str]:
        return [one.name for one in self.parameters if one.passing in _BY_NAME]


class Misfit(Enum):
    UNKNOWN_KEYWORD = auto()
    TOO_MANY = auto()
    MISSING = auto()


class Mismatch(NamedTuple):
    misfit: Misfit
    names: tuple[str, ...] = ()
    most: int = 0
    """How many positional arguments it takes."""


def mismatch(signature: Signature, arguments: Arguments) -> Mismatch | None:
    places, required, names = 0, [], set()
    takes_rest = takes_any_keyword = False
    for one in signature.parameters:
        passing = one.passing
        takes_rest |= passing is Passing.REST
        takes_any_keyword |= passing is Passing.ANY_KEYWORD
        places += passing in _BY_POSITION
        if passing in _BY_NAME:
            names.add(one.name)
        is_filled = passing in _BY_POSITION and (places <= arguments.count or arguments.has_spread)
        if not (one.is_optional or is_filled or passing in _PREFIXES):
            required.append(one.name)
    unknown = () if takes_any_keyword else tuple(k for k in arguments.keywords if k not in names)
    if unknown:
        return Mismatch(Misfit.UNKNOWN_KEYWORD, unknown)
    if arguments.count > places and not takes_rest:
        return Mismatch(Misfit.TOO_MANY, most=places)
    missing = tuple(name for name in required if name not in arguments.keywords)
    return (
        Mismatch(Misfit.MISSING, missing) if missing and not arguments.has_keyword_spread else None
    )
