"""Which local declaration a name refers to at some place in a file."""

from bisect import bisect_right
from operator import itemgetter
from typing import Generic, NamedTuple, TypeVar

Site = TypeVar("Site")
_START = itemgetter(0)


class Binding(NamedTuple, Generic[Site]):
    start: int
    end: int
    """The bytes in which the name has this meaning."""
    site: Site
    """What declares it, in the language's own terms."""


class Scopes(Generic[Site]):
    def __init__(self) -> None:
        self.bindings: dict[str, list[Binding[Site]]] = {}
        self._outer: dict[str, list[int]] = {}

    def bind(self, name: str, start: int, end: int, site: Site) -> None:
        """All names must be bound before any is looked up."""
        self.bindings.setdefault(name, []).append(Binding(start, end, site))

    def binding(self, name: str, offset: int) -> Binding[Site] | None:
        """The innermost one. None if the name is not a local one there."""
        if (bindings := self.bindings.get(name)) is None:
            return None
        if len(bindings) == 1:
            return only if (only := bindings[0])[0] <= offset < only[1] else None
        outer = self._outer.get(name) or self._nest(name, bindings)
        at = bisect_right(bindings, offset, key=_START) - 1
        while at >= 0 and bindings[at][1] <= offset:
            at = outer[at]
        return bindings[at] if at >= 0 else None

    def _nest(self, name: str, bindings: list[Binding[Site]]) -> list[int]:
        """Sorts the bindings, and finds for each the nearest earlier one that outlasts it."""
        bindings.sort(key=lambda one: (one[0], -one[1]))
        outer = self._outer[name] = []
        for at, binding in enumerate(bindings):
            around = at - 1
            while around >= 0 and bindings[around][1] <= binding[1]:
                around = outer[around]
            outer.append(around)
        return outer
