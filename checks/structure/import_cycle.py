from collections.abc import Iterator

from vglint.api import (
    NOT_OURS,
    RUST,
    Diagnostic,
    Index,
    Related,
    Severity,
    SourceFile,
    once,
    project_rule,
)
from vglint.api.imports import Loading
from vglint.index.graph import Edge, LoadGraph, load_graph
from vglint.languages.python.names.statements import imported

# Finding the shortest cycle costs a search for each edge that is tried.
_MOST_EDGES_TRIED = 200
_SMALLEST_TANGLE = 5


@project_rule(
    "import-cycle",
    group="structure",
    skip=NOT_OURS,
    clustered=True,
    markers=("eslint:import/no-cycle", "pylint:cyclic-import"),
)
def import_cycle(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """Modules that import each other as they load.

    ## Why it matters
    One of them runs before the other has defined its names, so the code works or fails by which
    is imported first. In Go it does not compile. In Rust it is legal, and only a note, as is a
    Python package whose `__init__` binds a name before it imports the module that takes it.

    ## Bad
    ```python orders.py
    import pricing
    ```
    ```python pricing.py
    import orders
    ```

    ## Good
    ```python orders.py
    import pricing
    ```
    ```python pricing.py
    from typing import TYPE_CHECKING

    if TYPE_CHECKING:
        import orders
    ```

    ## Limits
    Imports inside functions, and those that only name types, close no cycle. A tangle of cycles
    is reported once, by its shortest; `vglint graph` shows all of it. In a change, each import
    that newly lies on a cycle counts, as a note if five or more modules there were tangled
    already. Go is judged by package and Rust by top-level module.
    """
    if file.before and _loads_nothing_new(file.before, file):
        return
    graph = load_graph(index, file.language)
    reported = set()
    for edge in graph.cyclic_edges(file):
        group = graph.group(edge.source)
        is_wanted = index.in_change or edge == _tightest_edge(index, file.language, group)
        if is_wanted and edge.target not in reported:
            reported.add(edge.target)
            yield _describe(graph, edge, group)


def _loads_nothing_new(before: SourceFile, after: SourceFile) -> bool:
    """Then its edit closes no cycle, and the graph need not be explored."""
    old, new = (
        {
            one.target
            for one in file.imports
            if one.target is not None and file.loading(one) is Loading.EAGER
        }
        for file in (before, after)
    )
    return before.path == after.path and new <= old


@once
def _tightest_edge(index: Index, language: str, group: frozenset[str]) -> Edge:
    graph = load_graph(index, language)
    edges = [edge for unit in sorted(group) for edge in graph.edges_within(unit)]
    pairs = {(edge.source, edge.target) for edge in edges}
    mutual = next((edge for edge in edges if (edge.target, edge.source) in pairs), None)
    return mutual or min(edges[:_MOST_EDGES_TRIED], key=lambda e: len(graph.cycle_through(e)))


def _always_loads(cycle: list[Edge]) -> bool:
    """A submodule may take from its package what the package bound before it imported that."""
    for out, back in zip(cycle, [*cycle[1:], cycle[0]], strict=True):
        package = back.file
        if package.name == "__init__.py" and out.file.path.startswith(f"{package.folder}/"):
            taken = (
                one for one in out.file.fact(imported).statements if one.span == out.statement.span
            )
            wanted = {name for one in taken for name in one.names}
            row = back.statement.span.row
            bound = {one.name for one in package.definitions if one.span.row < row}
            statements = package.fact(imported).statements
            bound.update(name for one in statements if one.span.row < row for name in one.bound)
            return wanted <= bound
    return False


def _joins_an_old_tangle(cycle: list[Edge]) -> bool:
    """No one import can then be mended alone."""
    file = cycle[0].file
    if (earlier := file.index.earlier) is None:
        return False
    graph = load_graph(earlier, file.language)
    units = (edge.source for edge in cycle if earlier.is_file(edge.file.path))
    return any(len(graph.group(unit)) >= _SMALLEST_TANGLE for unit in units)


def _describe(graph: LoadGraph, edge: Edge, group: frozenset[str]) -> Diagnostic:
    cycle = graph.cycle_through(edge)
    route = " -> ".join(unit or "." for unit in (edge.source, *(step.target for step in cycle)))
    tangle = f", in a tangle of {len(group)} modules" if len(group) > len(cycle) else ""
    is_mild = edge.file.language == RUST or _always_loads(cycle) or _joins_an_old_tangle(cycle)
    return Diagnostic(
        edge.statement.span,
        f"import cycle: {route}{tangle}",
        "move what they share into a module that imports neither",
        related=tuple(
            Related(step.statement.span, f"imports `{step.statement.specifier}`", step.file.path)
            for step in cycle[1:]
        ),
        severity=Severity.NOTE if is_mild else None,
        key=edge.target,
        cluster=min(group),
    )
