"""The module graph, explored only as far as it is asked about."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from vglint.index.cycles import CycleGroups, shortest_path
from vglint.index.index import Index, SourceFile
from vglint.model.memo import once
from vglint.model.resolution import Import, Loading
from vglint.model.roles import NOT_OURS


class Edge(NamedTuple):
    """An import, between the units that cycles are made of: see `Language.unit`."""

    source: str
    target: str
    file: SourceFile
    statement: Import


class LoadGraph:
    """The imports of one language that run as a module loads."""

    def __init__(self, index: Index, language: str) -> None:
        self._index = index
        self._language = index.languages(language)
        self._members: dict[str, list[SourceFile]] = defaultdict(list)
        for file in index.own_files:
            if file.language == language and (unit := self._language.unit(file)) is not None:
                self._members[unit].append(file)
        self._possible: dict[str, list[Edge]] = {}
        self._confirmed: dict[str, list[Edge]] = {}
        # Telling whether the compiler keeps an import is costly, so only suspects are asked.
        self._suspects = CycleGroups(lambda unit: _targets(self._possible_edges(unit)))
        self._cycles = CycleGroups(lambda unit: _targets(self._confirmed_edges(unit)))

    def cyclic_edges(self, file: SourceFile) -> list[Edge]:
        """The file's imports that lie on a cycle."""
        unit = self._language.unit(file)
        if unit is None or len(group := self.group(unit)) < 2:
            return []
        edges = self._confirmed_edges(unit)
        return [edge for edge in edges if edge.file is file and edge.target in group]

    def group(self, unit: str) -> frozenset[str]:
        """The units that reach this one and that it reaches, itself included."""
        return self._cycles.around(unit)

    def edges_within(self, unit: str) -> list[Edge]:
        """A unit's imports of the others in its group."""
        group = self.group(unit)
        return [edge for edge in self._confirmed_edges(unit) if edge.target in group]

    def cycle_through(self, edge: Edge) -> list[Edge]:
        """The shortest cycle that starts with an edge."""
        graph = {unit: _targets(self.edges_within(unit)) for unit in self.group(edge.source)}
        units = shortest_path(graph, edge.target, edge.source)
        steps = pairwise(units)
        return [edge, *(next(e for e in self.edges_within(a) if e.target == b) for a, b in steps)]

    def _possible_edges(self, unit: str) -> list[Edge]:
        if unit not in self._possible:
            self._possible[unit] = list(self._eager_imports(unit))
        return self._possible[unit]

    def _eager_imports(self, unit: str) -> Iterator[Edge]:
        for file in self._members.get(unit, ()):
            for statement in file.imports:
                if statement.loading is Loading.EAGER and statement.target is not None:
                    imported = self._index.files.get(statement.target)
                    target = self._language.unit(imported) if imported else statement.target
                    if target is not None and target != unit:
                        yield Edge(unit, target, file, statement)

    def _confirmed_edges(self, unit: str) -> list[Edge]:
        if unit not in self._confirmed:
            suspects = self._suspects.around(unit)
            self._confirmed[unit] = [
                edge
                for edge in self._possible_edges(unit)
                if edge.target in suspects
                and not edge.file.roles & NOT_OURS
                and edge.file.loading(edge.statement) is Loading.EAGER
            ]
        return self._confirmed[unit]


@once
def load_graph(index: Index, language: str) -> LoadGraph:
    return LoadGraph(index, language)


def _targets(edges: Iterable[Edge]) -> list[str]:
    return [edge.target for edge in edges]
