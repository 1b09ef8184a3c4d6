"""setup.cfg and setup.py."""

import ast
import configparser
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable

from vglint.languages.python.manifests.contents import Contents, MalformedError, Rows
from vglint.languages.python.manifests.requirements import add_line

_KEYS = ("install_requires", "extras_require", "tests_require", "setup_requires")
_FILE_NAME = re.compile(r"[\w./-]+\.(?:txt|in|pip)")
# Calls that only rearrange what is written out.
_PLAIN_CALLS = frozenset(
    {"chain", "dict", "format", "items", "list", "set", "sorted", "sum", "tuple", "values"}
)


def read_setup_cfg(text: str) -> Contents:
    parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
    try:
        parser.read_string(text)
    except (configparser.Error, AttributeError) as error:
        raise MalformedError("it is not a valid INI file", getattr(error, "lineno", 1)) from None
    options = dict(parser["options"]) if "options" in parser else {}
    contents = Contents(
        name=parser.get("metadata", "name", fallback="") or "",
        python=options.get("python_requires") or "",
        governs="install_requires" in options,
    )
    values = [options.get(key) for key in _KEYS]
    for section in ("options.extras_require", "extras"):
        values += parser[section].values() if section in parser else ()
    rows = Rows(text)
    for value in filter(None, values):
        if value.startswith("file:"):
            contents.includes += _FILE_NAME.findall(value)
            continue
        for line in value.split("\n" if "\n" in value else ";"):
            contents.require(line.partition(" #")[0], rows.of(line))
    return contents


def read_setup_py(text: str) -> Contents:
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # It may be in a newer Python than ours; if it is broken, `syntax-error` says so.
        return Contents(is_complete=False)
    values = _values_by_name(nodes)
    contents = Contents(
        name=_first_text(values["name="]),
        python=_first_text(values["python_requires="] + values["python_requires"]),
        governs=bool(values["name="] or values["install_requires="]),
    )
    starts = [value for key in _KEYS for value in values[f"{key}="] + values[key]]
    if _collect(contents, starts, values):
        texts = (node.value for node in nodes if isinstance(node, ast.Constant))
        files = [one for one in texts if isinstance(one, str) and _FILE_NAME.fullmatch(one)]
        contents.includes += [one for one in files if re.search("req|dep", one, re.IGNORECASE)]
        contents.is_complete = bool(contents.includes)
    elif not starts and values["**"]:
        contents.is_complete = False
    contents.problem = None
    return contents


def _values_by_name(nodes: list[ast.AST]) -> dict[str, list[ast.AST]]:
    """All that is ever put in each variable, dictionary key and `keyword=` of `setup`."""
    values: dict[str, list[ast.AST]] = defaultdict(list)
    for node in nodes:
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    for name in _target_names(target):
                        values[name].append(value)
            case ast.AugAssign(target=ast.Name(name), value=value):
                values[name].append(value)
            case ast.AnnAssign(target=ast.Name(name), value=ast.expr() as value):
                values[name].append(value)
            case ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" | "update"), arguments):
                values[name] += arguments
            case ast.Call(function, _, keywords) if _called(function) in ("setup", "dict"):
                for keyword in keywords:
                    values[f"{keyword.arg}=" if keyword.arg else "**"].append(keyword.value)
            case ast.Dict(keys, entries):
                for key, entry in zip(keys, entries, strict=True):
                    values[f"{_first_text([key])}="].append(entry)
    return values


def _target_names(target: ast.expr) -> list[str]:
    match target:
        case ast.Name(name):
            return [name]
        case ast.Subscript(ast.Name(name), key):
            return [name, f"{_first_text([key])}="]
    return []


def _collect(contents: Contents, pending: list[ast.AST], values: dict[str, list[ast.AST]]) -> bool:
    """Add the requirements that expressions hold, and say whether they compute any others."""
    is_computed, seen = False, set()
    while pending:
        match node := pending.pop():
            case ast.Constant(str(text)) if not _FILE_NAME.fullmatch(text):
                for line in filter(None, map(str.strip, text.split("\n"))):
                    add_line(contents, line, node.lineno)
            case ast.Name(name) if name not in seen:
                seen.add(name)
                pending += values[name]
                is_computed |= not values[name] and name not in _PLAIN_CALLS
            case ast.Dict(_, entries):
                pending += entries
            case ast.Subscript(value):
                pending.append(value)
            case ast.IfExp(_, one, other):
                pending += (one, other)
            case ast.Call(function) if _called(function) not in _PLAIN_CALLS:
                is_computed = True
            case _:
                pending += ast.iter_child_nodes(node)
    contents.dependencies.sort(key=lambda one: one.row)
    return is_computed


def _called(function: ast.expr) -> str:
    return function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")


def _first_text(nodes: Iterable[ast.AST | None]) -> str:
    values = (node.value for node in nodes if isinstance(node, ast.Constant))
    return next((value for value in values if isinstance(value, str)), "")
