"""The signs that an error is ignored on purpose."""

import re

from vglint.api import PYTHON, Node, Source, once

from ..._nodes import code_in
from .handler import Handler

_TODO = r"(?i)\W*(?:todo|fixme|xxx)\b"
_DIRECTIVE = (
    r"(?:noqa|nosec|nolint)\b[:\w,]*(?: ?[A-Z]+\d+,?)*|pragma: ?no ?\w+|(?:type|pyright): ?\S+"
    r"|pylint: ?\S+|(?:istanbul|[cv]8) ignore \w+|eslint-disable\S*(?: [\w@/,-]+)?|vglint:.*"
)
_BEST_EFFORT = r"(?i)best[- ]effort|ignor(?:e|ing)\b(?!\[)|(?:may|might|can) (?:fail|throw|raise)"
_ALLOWED_TO_FAIL = r"\b(?:ok|okay|fine) if\b|non.?(?:fatal|critical)|not (?:fatal|critical)"
_FALLS_BACK = r"(?i)\s*(?:#|//).*\bfall(?:s|ing)? ?back\b"
_SAYS_CLEAN_UP = r"(?i)(?:#|//) *(?:clean ?(?:ing )?up|remove)\b"
_KEEPS_DATA = r"(?i)save|writ|flush|commit|send|persist|sync|upload|record|store"
_RELEASE = r"_*(?:a?close|dispose|destroy|disconnect|terminate|kill|abort|cancel|release|unlink)"
_TIDY = rf"{_RELEASE}|_*(?:remove|rm|delete|clean|clear|stop|shutdown|rollback|quit|tear|a?exit)"
_TEARDOWN = r"(?i)close|dispose|destroy|disconnect|clean_?up|stop|shutdown|tear_?down|exit|unmount"
# A longer name, such as `close_account`, may be the program's real work.
_ONLY_TEARDOWN = r"(?i)_*(?:a?close|dispose|disconnect|clean_?up|shutdown|tear_?down|a?exit__)"
_SCRATCH = r"(?i)\((?:\w*_)?te?mp(?!la)"
_LOGGING = r"(?:(?:self|this)\.)?_?(?:log|logger|logging|console|warnings)\.\w+\(|log_\w+\("
_IMPORT = r"(?:import|from) |[^\n]{0,80}\b(?:require|import|import_module|__import__)\("
# A browser's storage may be switched off or full, so code is right to carry on without it.
_BROWSER_STORAGE = r"(?:window\.)?(?:local|session)Storage\.(?:set|remove)Item\("
# Its result is thrown away, so it only asks whether the text is JSON.
_TRIAL_PARSE = r"(?:json\.loads|JSON\.parse)\([\w.]+\);?$"
_SETS_A_FLAG = r"(?:\A|[{}]\s*)[\w.]+ = [Tt]rue;?[\s}]*\Z"
_BRANCHES = ("if_statement", "for_statement", "while_statement")
_EXITS = ("return_statement", "break_statement")


def is_deliberate(source: Source, handler: Handler) -> bool:
    if _gives_reason([source.text(comment) for comment in handler.comments]):
        return True
    attempt = handler.attempt
    if attempt is None or not (steps := code_in(attempt.child_by_field_name("body"))):
        return False
    return (
        _is_announced(source, attempt, steps[0])
        or _is_probe(source, attempt, steps)
        or _is_clean_up(source, attempt, steps)
        or _has_fallback(source, attempt, steps)
    )


def _gives_reason(comments: list[str]) -> bool:
    """A TODO, with the lines that continue it, is no reason. Nor is a word to another tool."""
    if comments and re.match(_TODO, comments[0]):
        return False
    return any(re.search(r"[^\W\d]", re.sub(_DIRECTIVE, "", comment)) for comment in comments)


def _is_announced(source: Source, attempt: Node, first_step: Node) -> bool:
    """A comment next to the `try` says that failure is expected."""
    rows = source.lines[max(0, attempt.start_point.row - 3) : first_step.start_point.row]
    comments = (line for line in rows if line.lstrip().startswith(("#", "//", "/*", "*")))
    expected = f"{_BEST_EFFORT}|{_ALLOWED_TO_FAIL}"
    return any(re.search(expected, line) and "vglint:" not in line for line in comments)


def _is_probe(source: Source, attempt: Node, steps: list[Node]) -> bool:
    """An optional import or storage, or a test whose outcome an `else` or a flag records."""
    first = source.text(steps[0])
    return (
        any(child.type == "else_clause" for child in attempt.children)
        or (len(steps) <= 3 and bool(re.match(_IMPORT, first)))
        or all(re.match(_BROWSER_STORAGE, source.text(step)) for step in steps)
        or (len(steps) == 2 and bool(re.match(_TRIAL_PARSE, first)))
        or bool(re.search(_SETS_A_FLAG, source.text(steps[-1])[-200:]))
    )


def _is_clean_up(source: Source, attempt: Node, steps: list[Node]) -> bool:
    """Letting go of a resource, or reporting an earlier error, must not raise a new one."""
    is_python = source.language == PYTHON
    kinds = ("function_definition",) if is_python else ("function_declaration", "method_definition")
    function = source.enclosing(attempt, *kinds)
    name = source.field(function, "name") if function else ""
    if name == "__del__":
        return True
    texts = [source.text(_under_its_guard(step)) for step in steps]
    is_unwinding = (
        re.search(_TEARDOWN, name)
        or re.search(_SCRATCH, texts[0])
        or source.enclosing(
            attempt, "finally_clause", "except_clause" if is_python else "catch_clause"
        )
    )
    if is_unwinding and len(texts) <= 2 and _only_undoes(source, attempt, name, texts):
        return True
    above = "\n".join(source.lines[max(0, attempt.start_point.row - 2) : attempt.start_point.row])
    verbs = _TIDY if is_unwinding or re.search(_SAYS_CLEAN_UP, above) else _RELEASE
    return all(re.match(verbs, _last_call(text)) or re.match(_LOGGING, text) for text in texts)


def _only_undoes(source: Source, attempt: Node, function: str, texts: list[str]) -> bool:
    """In a `finally` or a teardown, any brief step is clean-up unless it keeps data."""
    is_leaving = re.fullmatch(_ONLY_TEARDOWN, function) or source.enclosing(
        attempt, "finally_clause"
    )
    return bool(is_leaving) and not any(re.search(_KEEPS_DATA, text) for text in texts)


def _under_its_guard(step: Node) -> Node:
    """The one statement in an `if` with no `else`; any other statement as it is."""
    if step.type != "if_statement" or step.child_by_field_name("alternative"):
        return step
    body = step.child_by_field_name("consequence") or step
    inner = code_in(body) if body.type.endswith("block") else [body]
    return inner[0] if len(inner) == 1 else step


def _last_call(statement: str) -> str:
    """The name of the outermost call on the statement's last line that has one."""
    for line in reversed(statement[-500:].splitlines()):
        if call := re.search(r"\b(\w+)(?:\?\.)?\(", line):
            return call[1]
    return ""


def _has_fallback(source: Source, attempt: Node, steps: list[Node]) -> bool:
    """Success leaves or replaces a default, so what is left is the answer to failure."""
    below = source.lines[attempt.end_point.row + 1 : attempt.end_point.row + 3]
    if any(re.match(_FALLS_BACK, line) for line in below):
        return True
    last = source.text(_under_its_guard(steps[-1]))
    if assigned := re.match(r"([\w.]+) \+?= ", last):
        variable = re.escape(assigned[1])
        return bool(re.search(rf"\({variable}\)", last)) or _has_default(source, attempt, variable)
    if not source.within(steps[-1], *_EXITS):
        return False
    is_python = source.language == PYTHON
    block = source.enclosing(attempt, "block" if is_python else "statement_block")
    if block is not None and _last_statement(source, block) != attempt:
        return True
    branches = _BRANCHES if is_python else (*_BRANCHES, "for_in_statement")
    return source.enclosing(attempt, *branches) is not None


def _has_default(source: Source, attempt: Node, variable: str) -> bool:
    """The variable is set just above the `try`, or tested just below it."""
    first, last = attempt.start_point.row, attempt.end_point.row
    above = "\n".join(source.lines[max(0, first - 3) : first])
    below = "\n".join(source.lines[last + 1 : last + 4])
    return bool(
        re.search(rf"(?<![\w.]){variable}(?::[^=\n]+)? = ", above)
        or re.search(rf"\bif (?:not |[(!]+)?{variable}\b", below)
    )


@once
def _last_statement(source: Source, block: Node) -> Node:
    return code_in(block)[-1]
