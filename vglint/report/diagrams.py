"""A diagram as Mermaid, DOT or JSON. Cycles are red, and imports that load nothing are dashed."""

import json
import re
from collections.abc import Callable, Iterator

from vglint.index.diagram import Diagram
from vglint.model.resolution import Loading
from vglint.model.text import printable

_RED = "#d62728"


def _mermaid(diagram: Diagram) -> Iterator[str]:
    ids = {node: f"n{number}" for number, node in enumerate(diagram.nodes)}
    yield "flowchart LR"
    for node, name in ids.items():
        label = re.sub(r"[^\w./ -]", lambda match: f"#{ord(match[0])};", printable(node))
        yield f'  {name}["{label}"]'
    for arrow in diagram.arrows:
        line = "==>" if arrow.in_cycle else "-->" if arrow.loading is Loading.EAGER else "-.->"
        yield f"  {ids[arrow.source]} {line} {ids[arrow.target]}"
    if diagram.cycles:
        links = (str(number) for number, arrow in enumerate(diagram.arrows) if arrow.in_cycle)
        yield f"  linkStyle {','.join(links)} stroke:{_RED}"
        yield f"  classDef cycle stroke:{_RED},stroke-width:2px"
        yield f"  class {','.join(ids[node] for cycle in diagram.cycles for node in cycle)} cycle"


def _dot(diagram: Diagram) -> Iterator[str]:
    def quoted(node: str) -> str:
        return json.dumps(printable(node), ensure_ascii=False)

    red = f' [color="{_RED}", penwidth=2, class=cycle]'
    in_cycle = {node for cycle in diagram.cycles for node in cycle}
    yield "digraph modules {\n  rankdir=LR;\n  node [shape=box];"
    for node in diagram.nodes:
        yield f"  {quoted(node)}{red if node in in_cycle else ''};"
    for arrow in diagram.arrows:
        style = "" if arrow.loading is Loading.EAGER else " [style=dashed]"
        style = red if arrow.in_cycle else style
        yield f"  {quoted(arrow.source)} -> {quoted(arrow.target)}{style};"
    yield "}"


def _json(diagram: Diagram) -> Iterator[str]:
    edges = [arrow._asdict() | {"loading": arrow.loading.name.lower()} for arrow in diagram.arrows]
    yield json.dumps({"nodes": diagram.nodes, "edges": edges, "cycles": diagram.cycles}, indent=2)


RENDERERS: dict[str, Callable[[Diagram], Iterator[str]]] = {
    "mermaid": _mermaid,
    "dot": _dot,
    "json": _json,
}
