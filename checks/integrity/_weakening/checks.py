"""The checks in a test's body."""

import re
from bisect import bisect
from collections.abc import Iterator

from vglint.api import GO, PYTHON, RUST, Node, Source
from vglint.syntax.code import holds

from .._tests.flaws import Flaw, flaw_of
from .._tests.model import Assertion, Relation
from .._tests.readers import READERS
from .bindings import resolved
from .claims import Claim, Resolve, claims_of, claims_of_call
from .matchers import demand_of
from .reach import NEVER, conditions_on, exits_in, trigger_of
from .terms import Check, Defeat, Demand, Operands
from .tokens import Tokens, hashes_of, tokens_of

_FAILURE = re.compile(
    r"\w+\.(?:Errorf|Fatalf?|Fail(?:Now)?)\(|t\.Error\(|[\w.]*\bfail\(|raise AssertionError|panic!"
)
_SECOND_OPINION = re.compile(r"!assert\.")
_MOCK_METHOD = re.compile(r"assert_(?:not_|any_|has_)?(?:call|await)")
_TESTIFY_EXPECTED_FIRST = re.compile(r"(?:Not)?(?:Equal|EqualValues|Exactly|JSONEq|In[DE]\w+)f?")
_MOST_EXITS = 20


def checks_in(source: Source, body: Node) -> Iterator[tuple[Node, Check]]:
    """Each with all the code that makes it."""
    seen, exits = set(), list(exits_in(source, body))
    for assertion in READERS[source.language].assertions(source, body):
        node = assertion.node
        is_failure = _FAILURE.match(source.text(node))
        branch = trigger_of(source, node, body) if is_failure else None
        if (place := branch or node) in seen:
            continue
        seen.add(place)

        def resolve(tokens: Tokens, user: Node = node) -> Tokens:
            return resolved(source, tokens, user)

        if branch and not _SECOND_OPINION.match(source.field(branch, "condition")):
            node = branch.child_by_field_name("condition") or branch
            claims = list(claims_of(_tokens(source, node), resolve, holds=False))
        elif is_failure:
            claims = [Claim(Demand.INCIDENTAL, [], [])]
        else:
            claims = _claims(source, assertion, resolve)
        conditions = list(conditions_on(source, place, body))
        last = bisect(exits, node.start_byte, key=lambda one: one.node.end_byte)
        earlier = exits[: min(last, _MOST_EXITS)]
        passed = [one for one in earlier if node.start_byte < one.end]
        is_unreached = any(one.condition is None for one in passed) or any(
            NEVER.fullmatch(source.text(one)) for one in (*conditions, *([node] if branch else ()))
        )
        conditions += (one.condition for one in passed if one.condition and not one.is_skip)
        defeat = Defeat.UNREACHED if is_unreached else _defeat(source, assertion, body)
        guard = hashes_of(token for one in conditions for token in _tokens(source, one))
        span = source.span(node)
        for demand, subject, expected, slack in claims:
            written = Operands(hashes_of(subject), hashes_of(expected))
            meant = Operands(hashes_of(resolve(subject)), hashes_of(resolve(expected)))
            yield place, Check(span, demand, written, meant, slack, defeat, guard)


def _tokens(source: Source, node: Node | None) -> Tokens:
    return tokens_of(source.text(node), source.language)


def _defeat(source: Source, assertion: Assertion, body: Node) -> Defeat | None:
    flaw = flaw_of(source, assertion, body)
    return flaw and (Defeat.SWALLOWED if flaw is Flaw.SWALLOWED else Defeat.TAUTOLOGY)


def _claims(source: Source, assertion: Assertion, resolve: Resolve) -> list[Claim]:
    """Each framework's operands, put in one order: the subject first."""
    node, matcher, language = assertion.node, assertion.matcher, source.language
    if not assertion.operands and not _MOCK_METHOD.match(matcher):
        return [Claim(Demand.INCIDENTAL, [], [])]
    operands = [tokens_of(operand, language) for operand in assertion.operands]
    if assertion.relation is Relation.NOTHING:
        return [Claim(Demand.TRUE, operands[0], [])]
    if language == PYTHON and _MOCK_METHOD.match(matcher):
        operands.insert(0, _tokens(source, node.child_by_field_name("function"))[:-2])
    elif language == PYTHON and demand_of(matcher)[0] is Demand.RAISES:
        block = source.enclosing(node, "with_statement")
        guarded = block.child_by_field_name("body") if block else None
        if guarded is not None and not holds(guarded, node):
            operands.insert(0, _tokens(source, guarded))
        else:
            details = 1 if matcher.endswith(("aises", "arns")) else 2
            call = [token for operand in operands[details:] for token in operand]
            operands = [call, *operands[:details]]
    elif language == GO and _TESTIFY_EXPECTED_FIRST.fullmatch(matcher):
        operands[:2] = operands[1::-1]
    elif language == RUST and "assert" not in matcher:
        return [Claim(Demand.INCIDENTAL, operands[0], [])]
    return claims_of_call(language, matcher, operands, resolve)
