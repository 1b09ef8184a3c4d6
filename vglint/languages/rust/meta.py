"""What is written between an attribute's brackets."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|//.*|/\*(?s:.*?)\*/|[\w:]+|[(),]')
_MAX_DEPTH = 32
_TEST_FLAGS = ("test", "doctest", "fuzzing", "kani")
_TEST_FEATURE = re.compile(r"_*(?:testing|test[-_]?(?:utils?|support|helpers?))")


class Meta(NamedTuple):
    """`name`, `name = "value"` or `name(arguments)`."""

    name: str
    value: str
    arguments: list["Meta"]

    def __str__(self) -> str:
        if self.arguments:
            return f"{self.name}({', '.join(map(str, self.arguments))})"
        return f'{self.name} = "{self.value}"' if self.value else self.name


def parse_meta(text: str) -> Meta:
    lists: list[list[Meta]] = [[]]
    for token in _TOKEN.findall(text):
        current = lists[-1]
        if token == "(":
            is_kept = current and len(lists) < _MAX_DEPTH
            lists.append(current[-1].arguments if is_kept else [])
        elif token == ")":
            if len(lists) > 1:
                lists.pop()
        elif token[0] == '"':
            if current:
                current[-1] = current[-1]._replace(value=token[1:-1])
        elif token[0] not in "/," and token != "r":
            current.append(Meta(token, "", []))
    return lists[0][0] if lists[0] else Meta("", "", [])


def unfold(
    meta: Meta, conditions: tuple[Meta, ...] = ()
) -> Iterator[tuple[Meta, tuple[Meta, ...]]]:
    """The attributes that a `cfg_attr` stands for, each with the conditions on it."""
    if meta.name != "cfg_attr":
        yield meta, conditions
        return
    for inner in meta.arguments[1:]:
        yield from unfold(inner, (*conditions, meta.arguments[0]))


def needs_test(condition: Meta, holds: bool = True) -> bool:
    """Whether a `cfg` condition can hold (or else fail) only in a build made for testing."""
    name, value, arguments = condition
    if name == "not":
        return any(needs_test(one, not holds) for one in arguments)
    if name in ("all", "any"):
        combine = any if (name == "all") == holds else all
        return bool(arguments) and combine(needs_test(one, holds) for one in arguments)
    is_test_feature = name == "feature" and _TEST_FEATURE.fullmatch(value) is not None
    return holds and (name in _TEST_FLAGS or is_test_feature)
