"""Assertions that hold whatever the code under test does."""

import re

from vglint.api import PYTHON

from .model import Assertion, Relation

_STRING = r"\"[^\"\\{]+\"|'[^'\\{]+'"
_TRUE = re.compile(rf"[tT]rue|[1-9]\d*|!false|not False|{_STRING}")
_FALSE = re.compile(r"[fF]alse|0|None|nil|null|undefined")
# Reading a name has no effect, but a call may give another value each time.
_SIMPLE = re.compile(rf"[\w$]+(?:\.[\w$]+)*|{_STRING}|\[\]|\{{\}}")
_SUM = re.compile(r"\d+(?: ?[-+*] ?\d+)+")
_EQUALITY = re.compile(r"(.+?)(?: ?={2,3} ?| is )(.+)")
_ALWAYS = re.compile(r"[^()]*(?:\([^()]*\)[^()]*)*(?: or True|\|\| ?true)|len\([\w.]+\) ?>= ?0")
_EXCLUDED_MIDDLE = re.compile(r"([\w.]+)(?: or not \1| ?\|\| ?!\1)")
_STRING_OR_BRACKET = re.compile(r"\"(?:[^\"\\]|\\.)*\"|'(?:[^'\\]|\\.)*'|[][(){},]|\bfor\b")
_LONGEST = 2000


def is_tautology(assertion: Assertion, language: str) -> bool:
    operands = [" ".join(one.split()) for one in assertion.operands[:2] if len(one) < _LONGEST]
    if not operands or len(operands) < len(assertion.operands[:2]):
        return False
    first = operands[0]
    if assertion.relation is Relation.TRUE:
        return _is_true(first) or (language == PYTHON and is_tuple(first))
    if assertion.relation is Relation.FALSE:
        return bool(_FALSE.fullmatch(first))
    return assertion.relation is Relation.EQUAL and len(operands) == 2 and _are_equal(*operands)


def is_tuple(code: str) -> bool:
    """Whether Python code is one pair of brackets around a comma, as in `(x, "message")`."""
    depth, has_comma = 0, False
    for token in _STRING_OR_BRACKET.finditer(code) if code.startswith("(") else ():
        depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
        has_comma |= depth == 1 and token[0] == ","
        if depth == 0 or (depth == 1 and token[0] == "for"):
            return has_comma and token.end() == len(code)
    return False


def _is_true(code: str) -> bool:
    if code.startswith("(") and code.count("(") == 1 and code.endswith(")"):
        code = code[1:-1].strip()
    if any(pattern.fullmatch(code) for pattern in (_TRUE, _ALWAYS, _EXCLUDED_MIDDLE)):
        return True
    sides = _EQUALITY.fullmatch(code)
    return sides is not None and _are_equal(sides[1], sides[2])


def _are_equal(left: str, right: str) -> bool:
    if left == right:
        return bool(_SIMPLE.fullmatch(left))
    if right in ("true", "True"):
        return not _SIMPLE.fullmatch(left) and _is_true(left)
    # Nobody writes `1 + 1 == 3` and keeps it.
    return any(_SUM.fullmatch(a) and b.isdigit() for a, b in ((left, right), (right, left)))
