"""Tests and their assertions, in the same words for every language and framework."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from vglint.api import Node, Source
from vglint.model.words import word_set, words_of
from vglint.syntax.code import code_in

_START = attrgetter("start_byte")
_ASSERTING = word_set(
    "assert asserts assertion assertions expect expects should must fail raises throws warns"
    " snapshot snapshots"
)


class Mode(Enum):
    RUNS = auto()
    SKIPPED = auto()
    """Skipped, ignored or expected to fail, whatever the circumstances."""
    SOMETIMES = auto()
    FOCUSED = auto()


class Case(NamedTuple):
    """Its names may be the text of literals, so a fact must hold only their digests."""

    node: Node
    label: Node
    """Where a finding about the whole test sits."""
    name: str
    suites: tuple[str, ...]
    """The classes, `describe` blocks or modules around it, outermost first."""
    body: Node
    mode: Mode
    """Its own, or that of a suite around it."""
    judged_outside: bool
    """Something other than its body may decide it: a decorator, the compiler, its caller."""


class Relation(Enum):
    """What an assertion asks of its operands."""

    TRUE = auto()
    FALSE = auto()
    EQUAL = auto()
    OTHER = auto()
    NOTHING = auto()
    """It was left unfinished, as `expect(x)` is."""


class Assertion(NamedTuple):
    """Any place where a test means to be able to fail: `raise` and `unwrap` count."""

    node: Node
    matcher: str
    """As in `assertEqual`, `not.toBe` or `assert_eq`."""
    relation: Relation = Relation.OTHER
    operands: tuple[str, ...] = ()
    """The code of its arguments, messages included, without the test's handle."""


class Call(NamedTuple):
    name: str
    is_suspected: bool
    """It may be a helper that asserts, unless its definition shows otherwise."""


class Reader(NamedTuple):
    """What a language knows about its tests."""

    find: Callable[[Source], Iterator[Node]]
    """The nodes that may be tests. Cheap."""
    body: Callable[[Node], Node | None]
    read: Callable[[Source, Node], Case | None]
    assertions: Callable[[Source, Node], Iterator[Assertion]]
    """Those in a test's body or a helper."""
    is_swallowed: Callable[[Source, Node, Node], bool]
    """Whether a failure of the first node is caught before it leaves the second."""
    functions: Callable[[Source], Iterator[tuple[str, Node]]]
    """All that have a name, however deeply nested."""
    call_kind: str
    is_helper_call: Callable[[Source, Node], bool]
    """Whether a call is written as that of a test's helper would be."""
    plain_assertion: re.Pattern[bytes]
    """The start of a common assertion, up to its first operand."""

    def cases(self, source: Source) -> Iterator[Case]:
        return filter(None, (self.read(source, node) for node in self.find(source)))


def strongest(modes: set[Mode]) -> Mode:
    ranked = (Mode.SKIPPED, Mode.FOCUSED, Mode.SOMETIMES)
    return next((mode for mode in ranked if mode in modes), Mode.RUNS)


@lru_cache(maxsize=4096)
def sounds_asserting(name: str) -> bool:
    return not _ASSERTING.isdisjoint(words_of(name))


def first_from(source: Source, offset: int, kind: str) -> Node | None:
    """The outermost of the first nodes of a kind that start at or after an offset."""
    nodes = source.nodes(kind)
    at = bisect_left(nodes, offset, key=_START)
    return nodes[at] if at < len(nodes) else None


def around(source: Source, node: Node, *kinds: str) -> Iterator[Node]:
    """The nodes of these kinds around one, innermost first."""
    while outer := source.enclosing(node, *kinds):
        yield outer
        node = outer


def body_of(function: Node) -> Node | None:
    return function.child_by_field_name("body")


def arguments_of(call: Node) -> list[Node]:
    return code_in(call.child_by_field_name("arguments"))


def operands_of(source: Source, call: Node) -> tuple[str, ...]:
    return tuple(map(source.text, arguments_of(call)))


def callee_name(source: Source, call: Node) -> str:
    """The last name in what a call calls: `c` in `a.b().c()`."""
    callee = call.child_by_field_name("function")
    if callee is not None and callee.type == "generic_function":
        callee = callee.child_by_field_name("function")
    while callee is not None and callee.named_child_count:
        callee = callee.named_children[-1]
    return source.text(callee) if callee and callee.type.endswith("identifier") else ""
