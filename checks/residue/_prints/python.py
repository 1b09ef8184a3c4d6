"""`print`, `pprint` and the calls that open a debugger."""

import re
from collections.abc import Iterator

from vglint.api import Node, Source, SourceFile, once
from vglint.languages.python.roles import belongs_to_a_command, top_package

from .sites import Printing, Site, Unit, name_start

_HINTS = (rb"print(?:\.pp)? ?\(", rb"breakpoint\(", rb"set_trace\(", rb"embed\(\)")
_PRINTS = ("print", "pprint", "pprint.pprint", "pprint.pp")
_TRAP = (
    r"breakpoint|IPython\.embed"
    r"""|(?:(?:i?pdb|pudb|rdb|web_pdb|pytest|__import__\(["']i?pdb["']\))\.)?set_trace"""
)
_PRINT_MARKERS = ("noqa:T201", "noqa:T203", "noqa:T20", "noqa:T2", "noqa:T001", "noqa:print")
_TRAP_MARKERS = ("noqa:T100", "noqa:T10", "noqa:debugger", "pylint:forgotten-debug-statement")
_DIRECTING = ("file", "stream", "end")


def sites(source: Source) -> Iterator[Site]:
    for hint in _HINTS:
        for match in re.finditer(hint, source.data):
            call = source.node_at(match.start(), "call")
            arguments = call and call.child_by_field_name("arguments")
            if call is None or arguments is None or arguments.start_byte < match.start():
                continue
            name = source.field(call, "function")
            if name in _PRINTS and _is_plain(source, arguments) and _is_standard(source, name):
                yield Site(call, name, source.text(arguments)[1:-1], _PRINT_MARKERS)
            elif re.fullmatch(_TRAP, name) and _is_standard(source, name):
                yield Site(call, name, "", _TRAP_MARKERS, only_debugs=True)


def _is_plain(source: Source, arguments: Node) -> bool:
    """Choosing a stream or shaping a row is a sign of output that is meant."""
    return bool(arguments.named_child_count) and not any(
        one.type == "dictionary_splat" or source.field(one, "name") in _DIRECTING
        for one in arguments.named_children
    )


@once
def _is_standard(source: Source, name: str) -> bool:
    """Whether a bare name still means the builtin, or comes from the module that it should."""
    if "." in name:
        return True
    is_standard = name in ("print", "breakpoint")
    for match in re.finditer(name.encode() + rb"\b", source.data):
        if name_start(source.data, match.start()) != match.start():
            continue
        if statement := source.node_at(match.start(), "import_from_statement"):
            module = source.field(statement, "module_name")
            is_standard = module in ("builtins", "pprint") or module.endswith(("pdb", "debugger"))
            if not is_standard:
                return False
        elif _binds(source, match.start(), name):
            return False
    return is_standard


def _binds(source: Source, offset: int, name: str) -> bool:
    node = source.node_at(offset, "assignment", "parameters", "function_definition")
    if node is None:
        return False
    if node.type == "parameters":
        return source.data[offset - 3 : offset].rstrip()[-1:] != b"="
    target = node.child_by_field_name("left" if node.type == "assignment" else "name")
    if target is None or target.start_byte != offset or source.text(target) != name:
        return False
    scope = source.enclosing(node, "class_definition", "function_definition")
    return scope is None or scope.type != "class_definition"


def unit(file: SourceFile) -> Unit:
    package = top_package(file.index, file.folder)
    folder = file.folder if package is None else package
    return Unit(folder, belongs_to_a_command(file.index, file.folder))


PRINTING = Printing(
    sites, ("function_definition",), ("if_statement", "elif_clause"), unit, "`logging`"
)
