"""Signs that console output is meant: the code is a logger, or is behind a debug switch."""

import re
from collections import Counter

from vglint.api import Node, Source, once
from vglint.languages.typescript.scopes import FUNCTIONS
from vglint.model.words import words_of

from .._printing import only_prints

_LOGGERS = {"logger", "loggers", "logging"}
_MODULES = {"log", "debug", "console"}
_SWITCH = re.compile(
    r"(?P<negated>!(?!=))?[\w$.?#]*?"
    r"(?:(?:debug|Debug|DEBUG|\.verbose|VERBOSE|[lL]ogging|[lL]ogLevel|LOG_LEVEL)"
    r"|(?:__DEV__|\.DEV|\bisDev(?:Env|Mode|elopment)?)\b"
    r"""|NODE_ENV(?:===?["']development|!==?["']production))"""
    r"(?P<off>\w*===?false)?"
)
_BRANCHES = ("if_statement", "ternary_expression", "binary_expression")
_CHARACTERS_READ = 200
_TAG = rb"""\(\s*+["'`]\[(?!(?i:debug|dbg|te?mp|test))([\w :.-]{2,40})\]"""
_ERROR = r"""(?i)^\W*(?:error|failed|could not|unable)\b|(?:^|["'`],)\s*(?:e|err|error)\s*[,).?]"""
_IF_VERBOSE = rb"if \(verbose\) \{\s*+"
_LOGS_IN_A_CONVENTION = 2
_ANNOUNCEMENT = r"(?i)\b(?:listening|running|started|ready) (?:on|at)\b|://localhost"
_TERMINAL_STYLING = (
    r"""\\(?:x1[bB]|u001[bB]|033)\[|["'](?:ansis|chalk|colorette|kleur|picocolors)["']"""
)


def is_logging_module(path: str) -> bool:
    """By whole words: `requestLogger.ts` is one, and `blogger.ts` is not."""
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    if not _LOGGERS.isdisjoint((*words_of(stem), *folders)):
        return True
    module = folders[-1] if stem == "index" and folders else stem
    return module.lower() in _MODULES or not _LOGGERS.isdisjoint(words_of(module))


def is_meant(source: Source, call: Node) -> bool:
    if _writes_for_a_terminal(source) or _announces_a_server(source, call):
        return True
    if _follows_a_convention(source, call) or _is_a_fallback(source, call):
        return True
    inner = call
    while outer := source.enclosing(inner, *FUNCTIONS, *_BRANCHES):
        if outer.type in _BRANCHES:
            if _is_switched_by(source, outer, call):
                return True
        elif only_prints(source, outer) or _switched_from(source, outer) <= call.start_byte:
            return True
        inner = outer
    return False


def reports_an_error(source: Source, call: Node) -> bool:
    arguments = source.text(source.enclosing(call, "call_expression")).partition("(")[2]
    return bool(re.search(_ERROR, arguments[:_CHARACTERS_READ]))


@once
def _writes_for_a_terminal(source: Source) -> bool:
    return bool(re.search(_TERMINAL_STYLING, source.content))


def _follows_a_convention(source: Source, call: Node) -> bool:
    """A file that often logs under one `[Tag]`, or under `if (verbose)`, has no other logger."""
    lead = source.data[max(0, call.start_byte - _CHARACTERS_READ) : call.start_byte]
    if re.search(_IF_VERBOSE + rb"\Z", lead):
        return len(re.findall(_IF_VERBOSE + b"console", source.data)) >= _LOGS_IN_A_CONVENTION
    tagged = re.compile(_TAG).match(source.data, call.end_byte)
    return bool(tagged and _tag_counts(source)[tagged[1]] >= _LOGS_IN_A_CONVENTION)


@once
def _tag_counts(source: Source) -> Counter[bytes]:
    return Counter(re.findall(rb"console\.\w+" + _TAG, source.data))


def _is_a_fallback(source: Source, call: Node) -> bool:
    """As in `if (send) send(text); else console.log(text)`."""
    otherwise = source.enclosing(call, "else_clause")
    branch = source.enclosing(otherwise, "if_statement") if otherwise else None
    if branch is None:
        return False
    outlet = source.field(branch, "condition").strip("()")
    shown = re.findall(r"console\.log(\(\w+\))", source.text(otherwise))
    return any(outlet + argument in source.field(branch, "consequence") for argument in shown)


def _announces_a_server(source: Source, call: Node) -> bool:
    text = source.text(source.enclosing(call, "call_expression"))[:_CHARACTERS_READ]
    return bool(re.search(_ANNOUNCEMENT, text)) and _starts_a_server(source)


@once
def _starts_a_server(source: Source) -> bool:
    return bool(re.search(r"\.listen\(|\bserve\(", source.content))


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
    match = _SWITCH.search("".join(source.text(condition)[:_CHARACTERS_READ].split()))
    return bool(match["negated"]) == bool(match["off"]) if match else None
