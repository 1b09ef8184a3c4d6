"""What an assertion claims, in terms that a change of style or framework leaves alone."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from vglint.api import TYPESCRIPT
from vglint.model.words import word_set

from .matchers import demand_of
from .terms import EMPTY, PRESENT, Demand
from .tokens import (
    OPENERS,
    Tokens,
    bare,
    hash_of,
    last_call,
    number_in,
    outermost,
    split,
)

Resolve = Callable[[Tokens], Tokens]
"""Replaces a variable with its value."""

_OPERATORS = {
    **dict.fromkeys(("==", "===", "is"), (Demand.EQUAL, True)),
    **dict.fromkeys(("!=", "!==", "is not"), (Demand.EQUAL, False)),
    **dict.fromkeys(("<", "<="), (Demand.BELOW, True)),
    **dict.fromkeys((">", ">="), (Demand.ABOVE, True)),
    "in": (Demand.CONTAINS, True),
    "not in": (Demand.CONTAINS, False),
    "instanceof": (Demand.TYPE, True),
}
_OPPOSITES = {
    Demand.EQUAL: Demand.UNEQUAL,
    Demand.UNEQUAL: Demand.EQUAL,
    Demand.BELOW: Demand.ABOVE,
    Demand.ABOVE: Demand.BELOW,
    Demand.TRUE: Demand.FALSE,
    Demand.FALSE: Demand.TRUE,
    Demand.LACKS: Demand.CONTAINS,
    Demand.INCIDENTAL: Demand.INCIDENTAL,
}
_METHODS = {
    **dict.fromkeys(
        word_set("contains includes startswith endswith startsWith endsWith starts_with ends_with"),
        Demand.CONTAINS,
    ),
    **dict.fromkeys(word_set("is_some is_ok is_err"), Demand.TRUE),
    **dict.fromkeys(word_set("is_none is_empty"), Demand.FALSE),
}
_FUNCTIONS = {
    **dict.fromkeys(word_set("DeepEqual Equal Is Diff matches"), Demand.EQUAL),
    **dict.fromkeys(word_set("Contains HasPrefix HasSuffix"), Demand.CONTAINS),
    **dict.fromkeys(word_set("isinstance isArray callable"), Demand.TYPE),
    **dict.fromkeys(word_set("isclose allclose"), Demand.CLOSE),
}
_EMPTY = (["[", "]"], ["{", "}"], ["(", ")"], ["vec", "!", "[", "]"], ["§0"])
_FAILING = (["0"], ["false"], ["False"])
_NONE = word_set("None nil null undefined")
_WILDCARDS = word_set(
    "_ ANY any anything Anything objectContaining arrayContaining stringContaining"
)
_BROAD_ERRORS = word_set("Exception BaseException Error")
_EXPECTED = re.compile(r"(?i)want\w*|exp(?:ect\w*)?(?:_\w+)?|approx")
_RELATIVE, _ABSOLUTE = word_set("rel rtol rel_tol max_relative"), word_set("abs atol abs_tol delta")
_DIGITS = word_set("places decimal")
_OF_PRESENCE = word_set("defined exist exists none null nil undefined")
_DEEPEST = 8


class Claim(NamedTuple):
    demand: Demand
    subject: Tokens
    expected: Tokens
    slack: float | None = 0.0


def claims_of_call(
    language: str, matcher: str, operands: list[Tokens], resolve: Resolve
) -> list[Claim]:
    """`operands` start with the subject, unless the matcher takes it second."""
    demand, holds, name = demand_of(matcher)
    if not operands or demand is Demand.INCIDENTAL:
        return [Claim(demand if demand is Demand.RAISES else Demand.INCIDENTAL, [], [])]
    subject, expected, *rest = _padded(operands)
    if name in ("true", "false", "ok", "", "truthy", "falsy"):
        return list(claims_of(subject, resolve, holds=holds == (demand is Demand.TRUE)))
    if demand in (Demand.TRUE, Demand.FALSE):
        claim = _claim(demand, holds, subject, [], resolve)
        is_presence = claim.demand is Demand.TRUE and name in _OF_PRESENCE
        return [claim._replace(slack=PRESENT) if is_presence else claim]
    if name in ("in", "notin"):
        subject, expected = expected, subject
    elif name in ("length", "lengthof", "len", "calledtimes"):
        subject = [*subject, "len"]
    if demand is Demand.CLOSE:
        return [_close(name, subject, expected, rest, resolve)]
    if demand is Demand.RAISES and holds:
        return [_raises(subject, [expected, *rest])]
    if name.endswith("with") or demand is Demand.OTHER:
        expected = [token for operand in operands[1:] for token in operand]
    if demand is Demand.EQUAL and expected in (["true"], ["True"], ["false"], ["False"]):
        inner = list(claims_of(subject, resolve, holds=holds == (expected[0].lower() == "true")))
        is_plain = len(inner) == 1 and inner[0].subject == subject
        # Only in JavaScript do tests tell `true` from what is truthy.
        if not (is_plain and language == TYPESCRIPT):
            return inner
        return [Claim(Demand.EQUAL if holds else Demand.UNEQUAL, subject, expected)]
    return [_claim(demand, holds, subject, expected, resolve)]


def claims_of(code: Tokens, resolve: Resolve, *, holds: bool, depth: int = 0) -> Iterator[Claim]:
    """The claims in saying that a condition holds, or that it does not."""
    code = bare(code)
    if not code or depth > _DEEPEST:
        return
    for connectives, is_all in ((("or", "||"), not holds), (("and", "&&"), holds)):
        if len(parts := split(code, connectives)) > 1:
            found = [c for p in parts for c in claims_of(p, resolve, holds=holds, depth=depth + 1)]
            if is_all:
                yield from found
            elif found:
                expected = [token for claim in found for token in claim.expected]
                yield Claim(Demand.ONE_OF, found[0].subject, expected, len(parts))
            return
    if code in _FAILING and holds:
        yield Claim(Demand.INCIDENTAL, [], [])
        return
    operator = next(((at, one) for at, one in outermost(code) if one in _OPERATORS), None)
    if code[0] == "not" or (code[0] == "!" and operator is None):
        yield from claims_of(code[1:], resolve, holds=not holds, depth=depth + 1)
    elif operator:
        at, word = operator
        left, right = bare(code[:at]), bare(code[at + 1 :])
        demand, is_positive = _OPERATORS[word]
        if demand is Demand.CONTAINS:
            left, right = right, left
        if demand is Demand.EQUAL and right in (["True"], ["true"], ["False"], ["false"]):
            is_true = (right[0].lower() == "true") == (holds == is_positive)
            yield from claims_of(left, resolve, holds=is_true, depth=depth + 1)
        else:
            yield _claim(demand, holds == is_positive, left, right, resolve)
    else:
        yield _predicate(code, holds, resolve)


def _padded(operands: list[Tokens]) -> list[Tokens]:
    return [*operands, [], []]


def _predicate(code: Tokens, holds: bool, resolve: Resolve) -> Claim:
    receiver, name, arguments = last_call(code) or ([], "", [])
    first, second, *rest = _padded(arguments)
    if name in _METHODS and receiver:
        return _claim(_METHODS[name], holds, receiver, first, resolve)
    if _FUNCTIONS.get(name) is Demand.CLOSE and holds:
        return _close(name, first, second, rest, resolve)
    if name in _FUNCTIONS and first:
        if name == "Equal" and not second:
            first, second = receiver, first
        return _claim(_FUNCTIONS[name], holds, first, second, resolve)
    if name and (arguments or receiver):
        return Claim(Demand.HOLDS if holds else Demand.FALSE, code, [])
    return _claim(Demand.TRUE, holds, code, [], resolve)


def _claim(
    demand: Demand, holds: bool, subject: Tokens, expected: Tokens, resolve: Resolve
) -> Claim:
    if not holds:
        demand = _OPPOSITES.get(demand, Demand.LACKS)
    if _is_given(subject) and expected and not _is_given(expected):
        if demand is Demand.CONTAINS and subject[0] in OPENERS:
            return Claim(Demand.ONE_OF, expected, subject, len(split(subject[1:-1], ",")))
        if demand in (Demand.EQUAL, Demand.UNEQUAL, Demand.BELOW, Demand.ABOVE):
            subject, expected = expected, subject
            demand = _OPPOSITES[demand] if demand in (Demand.BELOW, Demand.ABOVE) else demand
    if subject[:2] == ["len", "("] and len(list(outermost(subject))) == 3:
        subject = [*subject[2:-1], "len"]
    if subject[:1] == ["typeof"] or subject[:2] == ["type", "("]:
        return Claim(Demand.TYPE, subject[1:], expected)
    if demand in (Demand.BELOW, Demand.ABOVE):
        return _bound(demand, subject, expected, resolve)
    if demand in (Demand.EQUAL, Demand.UNEQUAL):
        return _equality(demand, subject, expected, resolve)
    return Claim(demand, subject, expected)


def _equality(demand: Demand, subject: Tokens, expected: Tokens, resolve: Resolve) -> Claim:
    if expected in _EMPTY or "".join(expected) in _NONE or _is_empty(subject, expected):
        whole = _measured(subject) or subject
        is_none = "".join(expected) in _NONE
        if demand is Demand.EQUAL:
            return Claim(Demand.FALSE, whole, [], 0.0 if is_none else EMPTY)
        return Claim(Demand.TRUE, whole, [], PRESENT if is_none else 0.0)
    _, name, arguments = last_call(expected) or ([], "", [])
    if name == "approx" and arguments and demand is Demand.EQUAL:
        return _close(name, subject, arguments[0], arguments[1:], resolve)
    return Claim(demand, subject, expected, sum(map(_WILDCARDS.__contains__, expected)))


def _bound(demand: Demand, subject: Tokens, expected: Tokens, resolve: Resolve) -> Claim:
    limit = number_in(resolve(expected))
    if demand is Demand.ABOVE and _is_empty(subject, expected):
        return Claim(Demand.TRUE, _measured(subject), [])
    receiver, name, arguments = last_call(subject) or ([], "", [])
    if name.lower() == "abs" and demand is Demand.BELOW:
        sides = split(arguments[0] if arguments else bare(receiver), "-")
        if len(sides) == 2:
            return Claim(Demand.CLOSE, sides[0], sides[1], limit)
    slack = limit if demand is Demand.BELOW or limit is None else -limit
    return Claim(demand, subject, expected, slack)


def _is_given(code: Tokens) -> bool:
    """Whether an operand looks like the expected value."""
    if not code or code[0] in ("[", "{", "-", "vec") or hash_of(code[0]) < 0:
        return True
    if code[0] == "(":
        return len(split(code[1:-1], ",")) > 1
    return any(map(_EXPECTED.fullmatch, code[:3:2]))


def _measured(subject: Tokens) -> Tokens:
    """What a subject is the length of."""
    code = subject[:-2] if subject[-2:] == ["(", ")"] else subject
    return code[:-1] if code[-1:] in (["len"], ["length"]) else []


def _is_empty(subject: Tokens, expected: Tokens) -> bool:
    return expected == ["0"] and bool(_measured(subject))


def _close(
    name: str, subject: Tokens, expected: Tokens, options: list[Tokens], resolve: Resolve
) -> Claim:
    if _is_given(subject) and not _is_given(expected):
        subject, expected = expected, subject
    size = abs(number_in(resolve(expected)) or 1)
    usual = {"almostequal": "places", "closeto": "digits", "indelta": "abs"}.get(name, "rel")
    tolerances = []
    for position, option in enumerate(filter(None, options)):
        keyword, code = (option[0], option[2:]) if option[1:2] == ["="] else ("", option)
        keyword = keyword or (usual if position == 0 else "")
        if keyword in (*_RELATIVE, *_ABSOLUTE, *_DIGITS, "digits", "epsilon"):
            if (value := number_in(resolve(code))) is None:
                return Claim(Demand.CLOSE, subject, expected, None)
            if keyword in _DIGITS or (keyword == "digits" and value.is_integer()):
                value = 0.5 * 10 ** -max(-99, min(value, 99))
            tolerances.append(value * size if keyword in _RELATIVE else value)
    default = {"places": 5e-8, "digits": 5e-3}.get(usual, 1e-6 * size)
    demand = Demand.CLOSE if tolerances else Demand.NEARLY
    return Claim(demand, subject, expected, max(tolerances, default=default))


def _raises(subject: Tokens, details: list[Tokens]) -> Claim:
    """Each detail, a class or a message, takes slack away."""
    telling = [one for one in details if one and _BROAD_ERRORS.isdisjoint(one)]
    choices = sum(len(split(one[1:-1], ",")) - 1 for one in telling if one[0] == "(")
    expected = [token for one in telling for token in (one[2:] if one[1:2] == ["="] else one)]
    return Claim(Demand.RAISES, subject, expected, choices / 100 - len(telling))
