"""Searches of a directed graph whose edges are worked out on demand.

A hook asks about one module, and must not pay for building the whole graph.
"""

from collections import deque
from collections.abc import Callable, Iterable

Successors = Callable[[str], Iterable[str]]


class Components:
    """Strongly connected components, by Tarjan's method, without recursion."""

    def __init__(self, successors: Successors) -> None:
        self._successors = successors
        self._finished: dict[str, frozenset[str]] = {}

    def around(self, node: str) -> frozenset[str]:
        if node not in self._finished:
            self._explore(node)
        return self._finished[node]

    def _explore(self, start: str) -> None:
        unfinished = [start]
        position = {start: 0}
        lowest = {start: 0}
        trail = [(start, iter(self._successors(start)))]
        while trail:
            node, successors = trail[-1]
            for successor in successors:
                if successor in self._finished:
                    continue
                if successor not in position:
                    position[successor] = lowest[successor] = len(unfinished)
                    unfinished.append(successor)
                    trail.append((successor, iter(self._successors(successor))))
                    break
                lowest[node] = min(lowest[node], position[successor])
            else:
                trail.pop()
                if lowest[node] == position[node]:
                    component = frozenset(unfinished[position[node] :])
                    del unfinished[position[node] :]
                    self._finished |= dict.fromkeys(component, component)
                else:
                    parent = trail[-1][0]
                    lowest[parent] = min(lowest[parent], lowest[node])


def shortest_path(start: str, end: str, successors: Successors) -> list[str]:
    """The nodes from `start` to `end`, which must be reachable."""
    previous = {start: start}
    queue = deque([start])
    while end not in previous:
        node = queue.popleft()
        for successor in successors(node):
            if successor not in previous:
                previous[successor] = node
                queue.append(successor)
    path = [end]
    while path[-1] != start:
        path.append(previous[path[-1]])
    return path[::-1]
