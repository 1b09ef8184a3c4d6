"""Signs that a value is made up, and that the code around it wants it so."""

import re
from collections.abc import Iterator

from vglint.api import Node, Source
from vglint.languages.origins import Origin, is_empty, origin
from vglint.model.words import word_set, words_of
from vglint.semantic.callees import Trait, has_trait
from vglint.syntax import code, kinds, reasons

from ._admissions import says_made_up

CUES = (
    *(b"mock", b"fake", b"dummy", b"sample", b"demo", b"simulat", b"synthetic", b"in a real"),
    *(b"replace ", b"john", b"jane", b"lorem ips", b"123 main", b"test user", b"random", b"rand."),
    *(word.encode() for word in ("模拟", "假数据")),
)
_SURE, _DOUBTFUL = word_set("mock mocked fake dummy"), word_set("sample demo simulated synthetic")
_MAKERS = word_set("get generate create make build load fetch gen new initial default fallback all")
_PURPOSES = (
    _SURE
    | _DOUBTFUL
    | word_set(
        "mocks fakes samples demos preview previews example examples seed seeds seeder fixture"
        " fixtures stub stubs factory factories placeholder template templates story stories"
        " showcase simulate simulation simulator faker skeleton tutorial onboarding openapi swagger"
    )
)
_MODES = _SURE | word_set(
    "demo preview sandbox dev development test testing debug dry simulate simulation"
)
_PLACEHOLDER = re.compile(
    r"(?i)\W*(?:(?:(?:dr|mrs?|ms)\.? )?(?:john|jane) (?:doe|smith)|lorem ipsum\b.*|123 main st.*"
    r"|(?:test|demo|mock|fake|dummy|sample) (?:user|customer|product|company|patient)(?: #?\w)?"
    r"|mock[-_](?:[a-z]+[-_]){0,3}(?:id|token|\d+|\$?\{.+\}))\W*"
)
_HINTS = ("placeholder", "example", "hint", "label", "description", "help")
_FAILED = re.compile(
    r"(?<![!\w.])(?:\w+\.)*\w*err(?:or)?\b(?! *(?:===? *(?:nil|null)|is None))|is_err"
    r"|(?:!(?!=)|\bnot )[\w.?]+|\bis None\b"
)
_SUCCEEDED = re.compile(r"\.ok\b|\bsuccess\b|\blet (?:Ok|Some)\b|== *(?:200|nil)\b")
_RECOVERS = (".catch", ".unwrap_or_else", ".or_else")
_MOST_PARTS = 400


def parts_of(source: Source, served: Node) -> Iterator[Node]:
    """An expression, and all whose values it carries, through the file's variables."""
    pending, seen = [served], {served}
    for node in pending:
        yield node
        fresh = [one for one in _carried(source, node) if one not in seen]
        seen.update(fresh)
        pending += fresh[: _MOST_PARTS - len(pending)]


def _carried(source: Source, node: Node) -> list[Node]:
    kind = node.type
    if kind in kinds.NAMES:
        declarers = (
            one for one in source.syntax.declarers(source, node) if one.type in kinds.BINDINGS
        )
        return [*filter(None, map(code.value, declarers))]
    if kind in kinds.CALLS:
        name, given = code.callee(source, node), code.arguments(node)
        is_holder = has_trait(name, Trait.WRAPS) or name.rpartition(".")[2][:1].isupper()
        # `rows.map(...)` carries its rows, but `name.startswith(rows)` only asks about them.
        return [*filter(None, [code.receiver(node)]), *(given if is_holder else ())]
    if kind in kinds.FIELDS:
        is_hint = source.text(node.child(0)).strip("\"'").lower().startswith(_HINTS)
        return [] if is_hint else code.code_in(node)[-1:]
    is_a_test = kind == "comparison_operator" or source.field(node, "operator") in (
        "==",
        "===",
        "!=",
        "!==",
    )
    if is_a_test or kind in kinds.FUNCTIONS or kind in kinds.STRINGS or kind == "jsx_attribute":
        return []
    test = code.condition(node) if kind in kinds.BRANCHES else None
    return [one for one in code.code_in(node) if one != test]


def is_named_so(source: Source, node: Node, *, is_fallback: bool) -> bool:
    """`mockUsers` or `get_fake_orders()`. A sample may be a true one, unless it hides a failure."""
    if node.type in kinds.CALLS:
        name, has_data = (
            re.split(r"[.:]", code.callee(source, node))[-1],
            _is_given_no_data(source, node),
        )
    elif node.type in kinds.NAMES:
        values = _carried(source, node)
        name, has_data = source.text(node), all(is_written_out(source, one) for one in values)
        has_data = has_data and not any(
            one.type in kinds.PARAMETERS for one in source.syntax.declarers(source, node)
        )
    else:
        return False
    words = [word for word in words_of(name) if word not in _MAKERS]
    is_data = len(words) > 1 and (
        words[-1] in ("data", "response", "result", "user") or words[-1].endswith("s")
    )
    return has_data and is_data and words[0] in (_SURE | _DOUBTFUL if is_fallback else _SURE)


def _is_given_no_data(source: Source, call: Node) -> bool:
    """`sample_tracks(genre)` picks among real ones, and `MockResult(url=url)` wraps one."""
    name = code.callee(source, call).rpartition(".")[2]
    return not code.arguments(call) or not name.startswith(("sample", "Mock", "Fake"))


def is_written_out(source: Source, node: Node) -> bool:
    """A collection that holds some values which someone chose."""
    node = code.bare(node)
    is_data = node.type in kinds.RECORDS | kinds.LISTS | kinds.CALLS and not is_empty(source, node)
    literals = (one for one in parts_of(source, node) if one.type in kinds.STRINGS | kinds.NUMBERS)
    return is_data and sum(not is_empty(source, one) for one in literals) >= 2


def is_placeholder(source: Source, node: Node) -> bool:
    return node.type in kinds.STRINGS and bool(_PLACEHOLDER.fullmatch(source.text(node)[:2000]))


def is_admitted(source: Source, node: Node) -> bool:
    """A comment on its line or above it, or the log line before it, says that it is made up."""
    statement = node
    while statement.parent and statement.parent.type not in kinds.BLOCKS:
        statement = statement.parent
    said = [*reasons.above(source, statement), *reasons.within(source, statement)[-1:]]
    earlier = statement.prev_named_sibling
    if earlier and has_trait(code.callee(source, code.bare(earlier)), Trait.LOGS):
        said += code.inside(source, earlier, kinds.STRINGS)
    return any(
        says_made_up(text) for text in map(source.text, said) if text[:3] not in ("/**", "///")
    )


def random_fields(source: Source, served: Node) -> int:
    fields = (one for one in parts_of(source, served) if one.type in kinds.FIELDS)
    return sum(origin(source, one) is Origin.RANDOM for one in fields)


def states_purpose(name: str) -> bool:
    """The name says that what it holds or makes is not meant to be real."""
    return not _PURPOSES.isdisjoint(words_of(name))


def is_asked_for(source: Source, node: Node) -> bool:
    """It is in something that is named for making samples, or behind a switch that wants them."""
    owner = code.around(source, node, kinds.FUNCTIONS | kinds.TYPES)
    while owner:
        if states_purpose(
            code.function_name(source, owner)
            + source.field(owner, "receiver")
            + source.field(owner, "type")
        ):
            return True
        owner = code.around(source, owner, kinds.FUNCTIONS | kinds.TYPES)
    return any(
        _MODES.intersection(words_of(source.text(test)))
        for test, _ in code.branches_around(source, node)
    )


def follows_failure(source: Source, node: Node) -> bool:
    arm, callback = (code.around(source, node, one) for one in (kinds.CASES, kinds.FUNCTIONS))
    call = callback and code.around(source, callback, kinds.CALLS)
    return (
        code.around(source, node, kinds.HANDLERS) is not None
        or bool(arm and source.text(arm).startswith(("Err(", "None")))
        or bool(call and code.callee(source, call).endswith(_RECOVERS))
        or any(
            (_FAILED if holds else _SUCCEEDED).search(source.text(test))
            for test, holds in code.branches_around(source, node)
        )
    )
