"""Signs, in a file's own text, that it is run rather than imported."""

import re

from msgspec import Struct
from tree_sitter import Node

from vglint.languages.python.outline import main_guards, module_statements
from vglint.model.memo import once
from vglint.syntax.dialects import PYTHON
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

_PARSERS = frozenset(
    {"argh", "argparse", "cleo", "click", "cloup", "configargparse", "cyclopts", "defopt", "docopt"}
    | {"fire", "getopt", "optparse", "plac", "rich_click", "asyncclick", "typer", "tyro"}
)
_TASK_RUNNERS = frozenset({"duty", "fabric", "invoke", "nox"})
_SCRIPT_CALLS = frozenset({"print", "pprint", "input", "exit", "sys.exit", "asyncio.run"})
_IMPORTED = re.compile(rb"(?:lazy\s+)?(?:from|import)\s+(\w+)|,\s*(\w+)")
_LOOPS = ("for_statement", "while_statement")


class ProgramSigns(Struct, frozen=True, array_like=True):
    is_program: bool
    """It has a shebang or a main guard, or it parses a command line."""
    works_on_import: bool
    """Its top level prints, exits or calls its own functions, as a script's does."""
    defines_tasks: bool


@fact(PYTHON)
def program_signs(source: Source) -> ProgramSigns:
    imported = imported_packages(source)
    is_program = (
        source.data.startswith(b"#!")
        or bool(main_guards(source))
        or not imported.isdisjoint(_PARSERS)
    )
    works = not is_program and _works_on_import(source)
    return ProgramSigns(is_program, works, not imported.isdisjoint(_TASK_RUNNERS))


@once
def imported_packages(source: Source) -> set[str]:
    names: set[str] = set()
    for node in source.nodes("import_statement"):
        pairs = _IMPORTED.findall(source.data, *node.byte_range)
        names.update((first or later).decode() for first, later in pairs)
    for node in source.nodes("import_from_statement"):
        if match := _IMPORTED.match(source.data, node.start_byte):
            names.add(match[1].decode())
    return names


def _works_on_import(source: Source) -> bool:
    calls: list[Node] = []
    for statement in module_statements(source):
        if statement.type == "call":
            calls.append(statement)
        elif statement.type in _LOOPS:
            calls += source.within(statement, "call")
    if not calls:
        return source.has(b"sys.argv[1")
    called = {source.field(call, "function") for call in calls}
    own = {source.field(node, "name") for node in source.nodes("function_definition")}
    return bool(called & (_SCRIPT_CALLS | own)) or source.has(b"sys.argv[1")
