"""Cycles in a graph whose edges are worked out on demand.

networkx takes a quarter of a second to import, so it is loaded only once there is a cycle.
"""

from collections.abc import Callable, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter


class CycleGroups:
    def __init__(self, successors: Callable[[str], Iterable[str]]) -> None:
        self._successors = successors
        self._groups: dict[str, frozenset[str]] = {}

    def around(self, node: str) -> frozenset[str]:
        """The nodes that reach this one and that it reaches, itself included."""
        if node not in self._groups:
            for group in map(frozenset, _strong_components(self._reached_from(node))):
                self._groups |= dict.fromkeys(group, group)
        return self._groups[node]

    def _reached_from(self, start: str) -> dict[str, list[str]]:
        """A hook asks about one module, and must not pay for the whole graph."""
        graph: dict[str, list[str]] = {}
        pending = [start]
        while pending:
            if (node := pending.pop()) not in graph:
                graph[node] = [one for one in self._successors(node) if one not in self._groups]
                pending += graph[node]
        return graph


def _strong_components(graph: Mapping[str, list[str]]) -> Iterable[Iterable[str]]:
    try:
        TopologicalSorter(graph).prepare()
    except CycleError:
        import networkx

        return networkx.strongly_connected_components(networkx.DiGraph(graph))
    return ([node] for node in graph)


def shortest_path(graph: Mapping[str, list[str]], start: str, end: str) -> list[str]:
    """Of several, it is the one that takes the earliest edges."""
    import networkx

    return networkx.single_source_shortest_path(networkx.DiGraph(graph), start)[end]
