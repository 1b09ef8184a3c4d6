"""The whole module graph, by file or by package, as something to draw."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from vglint.index.cycles import CycleGroups
from vglint.index.index import SourceFile
from vglint.model.resolution import Loading
from vglint.syntax.dialects import GO, TEXT


class Arrow(NamedTuple):
    source: str
    target: str
    imports: int
    loading: Loading
    """That of its earliest import."""
    in_cycle: bool


@dataclass(frozen=True)
class Diagram:
    nodes: list[str]
    arrows: list[Arrow]
    cycles: list[list[str]]
    """The groups of nodes that all reach each other as they load."""


def by_file(file: SourceFile) -> str:
    """Go imports name packages, so its files are never drawn apart."""
    return by_package(file) if file.language == GO else file.path


def by_package(file: SourceFile) -> str:
    return file.folder or "."


def draw(files: Iterable[SourceFile], node_of: Callable[[SourceFile], str]) -> Diagram:
    """Only imports among these files are drawn."""
    code = [file for file in files if file.language != TEXT]
    nodes = {file.path: node_of(file) for file in code}
    nodes |= {file.folder: node_of(file) for file in code if file.language == GO}
    loadings: dict[tuple[str, str], Counter[Loading]] = defaultdict(Counter)
    for file in code:
        for statement in file.imports:
            target = None if statement.target is None else nodes.get(statement.target)
            if target is not None and target != nodes[file.path]:
                loadings[nodes[file.path], target][file.loading(statement)] += 1
    successors = defaultdict(list)
    for (source, target), counts in loadings.items():
        if counts[Loading.EAGER]:
            successors[source].append(target)
    group = CycleGroups(successors.__getitem__).around
    arrows = [
        Arrow(
            source,
            target,
            counts.total(),
            next(loading for loading in Loading if counts[loading]),
            bool(counts[Loading.EAGER]) and target in group(source),
        )
        for (source, target), counts in sorted(loadings.items())
    ]
    cycles = {group(arrow.source) for arrow in arrows if arrow.in_cycle}
    return Diagram(sorted(set(nodes.values())), arrows, sorted(map(sorted, cycles)))
