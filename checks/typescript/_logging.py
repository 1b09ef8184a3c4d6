"""Signs that console output is meant: the code is a logger, or is behind a debug switch."""

import re

from vglint.api import Node, Source, once
from vglint.api.typescript import FUNCTIONS

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_LOGGERS = {"logger", "loggers", "logging"}
_MODULES = {"log", "debug", "console"}
_VERBS = {"log", "debug", "print", "dump"}
_LEVELS = {"trace", "verbose", "info", "warn"}
_NOT_LOGGING = (["log", "in"], ["log", "out"], ["log", "on"], ["log", "off"])
_SWITCH = re.compile(
    r"(?P<negated>!(?!=))?[\w$.?#]*?"
    r"(?:(?:debug|Debug|DEBUG|\.verbose|VERBOSE|[lL]ogging|[lL]ogLevel|LOG_LEVEL)"
    r"|(?:__DEV__|\.DEV|\bisDev(?:Env|Mode|elopment)?)\b"
    r"""|NODE_ENV(?:===?["']development|!==?["']production))"""
    r"(?P<off>\w*===?false)?"
)
_NAMED = (*FUNCTIONS, "class_declaration", "variable_declarator", "pair", "public_field_definition")
_BRANCHES = ("if_statement", "ternary_expression", "binary_expression")
_CONDITION_CHARACTERS = 200


def is_logging_module(path: str) -> bool:
    """By whole words: `requestLogger.ts` is one, and `blogger.ts` is not."""
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    if not _LOGGERS.isdisjoint((*_words(stem), *folders)):
        return True
    module = folders[-1] if stem == "index" and folders else stem
    return module.lower() in _MODULES or not _LOGGERS.isdisjoint(_words(module))


def is_meant(source: Source, call: Node) -> bool:
    inner = call
    while outer := source.enclosing(inner, *_NAMED, *_BRANCHES):
        if outer.type in _BRANCHES:
            if _is_switched_by(source, outer, call):
                return True
        elif _is_for_logging(source, outer) or _switched_from(source, outer) <= call.start_byte:
            return True
        inner = outer
    return False


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def _is_for_logging(source: Source, named: Node) -> bool:
    words = _words(source.field(named, "name") or source.field(named, "key"))
    if not words or words[:2] in _NOT_LOGGING or words[-1] in ("in", "out"):
        return False
    if not _LOGGERS.isdisjoint(words) or words[-1] in ("reporter", "printer"):
        return True
    if named.type == "class_declaration":
        return words[0] in ("console", "debug")
    if named.type not in FUNCTIONS and words[-1] != "log":
        value = named.child_by_field_name("value")
        if value is None or value.type not in FUNCTIONS:
            return False
    return words[0] in _VERBS or words[-1] == "log" or " ".join(words) in _LEVELS


def _is_switched_by(source: Source, branch: Node, call: Node) -> bool:
    if branch.type != "binary_expression":
        condition, body = map(branch.child_by_field_name, ("condition", "consequence"))
    elif source.field(branch, "operator") == "&&":
        condition, body = map(branch.child_by_field_name, ("left", "right"))
    else:
        return False
    is_inside = body is not None and body.start_byte <= call.start_byte < body.end_byte
    return is_inside and _switch_state(source, condition) is True


@once
def _switched_from(source: Source, function: Node) -> int:
    """The offset past a function's `if (!debug) return`, or past the file if it has none."""
    body = function.child_by_field_name("body") if function.type in FUNCTIONS else None
    for statement in body.named_children if body else ():
        if (
            statement.type == "if_statement"
            and source.field(statement, "consequence").strip("{}; \t\n") == "return"
            and _switch_state(source, statement.child_by_field_name("condition")) is False
        ):
            return statement.end_byte
    return len(source.data)


@once
def _switch_state(source: Source, condition: Node | None) -> bool | None:
    """Whether a condition holds with debugging on, or with it off; None if it tests no switch."""
    match = _SWITCH.search("".join(source.text(condition)[:_CONDITION_CHARACTERS].split()))
    return bool(match["negated"]) == bool(match["off"]) if match else None
