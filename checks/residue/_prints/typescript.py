"""The `debugger` statement."""

from collections.abc import Iterator

from vglint.api import Source

from .sites import Printing, Site, Unit

_MARKERS = ("eslint:no-debugger", "biome:lint/suspicious/noDebugger")


def sites(source: Source) -> Iterator[Site]:
    for statement in source.nodes("debugger_statement"):
        yield Site(statement, "debugger", "", _MARKERS, only_debugs=True)


PRINTING = Printing(
    sites,
    ("function_declaration", "method_definition"),
    ("if_statement",),
    lambda file: Unit(file.folder, serves_a_command=False),
    "a logger",
)
