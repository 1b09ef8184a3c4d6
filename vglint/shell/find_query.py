"""Which paths a `find` command could act on."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import takewhile
from typing import NamedTuple

from vglint.shell.command import UNKNOWN, Word
from vglint.shell.wrappers import FIND_RUNNERS

_NAME_TESTS = ("-name", "-iname", "-path", "-ipath", "-wholename")
_VALUED = (*_NAME_TESTS, "-type", "-maxdepth", "-mindepth")
_ACTIONS = (*FIND_RUNNERS, "-delete", "-print", "-print0")
_NOT = ("!", "-not")
_OPERATORS = (*_NOT, "(", ")", "-o", "-or", "-a", "-and")
_ALWAYS_TRUE = (*_ACTIONS, "-prune", "-depth", "-xdev", "-true", "-maxdepth", "-mindepth")
_ANY_DEPTH = 9999


class _Term(NamedTuple):
    name: str
    value: str = ""


@dataclass
class _Group:
    """What can be so at one point of an expression, given that some tests can go either way."""

    holds: bool = True
    has_failed: bool = False
    has_passed: bool = False
    """An earlier alternative."""
    negates_next: bool = False

    def take(self, can_pass: bool, can_fail: bool) -> None:
        if self.negates_next:
            can_pass, can_fail, self.negates_next = can_fail, can_pass, False
        self.has_failed |= self.holds and can_fail
        self.holds &= can_pass


class FindQuery:
    def __init__(self, arguments: Sequence[Word]) -> None:
        words = [word for word in arguments if word.text not in ("-H", "-L", "-P", "-E")]
        roots = [*takewhile(lambda word: word.text[:1] not in "-(!", words)]
        self.roots = roots or [Word(".")]
        self._terms = [*_terms(word.text for word in words[len(roots) :])]
        self._has_action = any(term.name in _ACTIONS for term in self._terms)

    @property
    def deletes(self) -> bool:
        return _Term("-delete") in self._terms

    @property
    def names(self) -> list[str]:
        """The patterns that it looks for, less those that it leaves out."""
        names: list[str] = []
        for before, term, after in zip(
            [_Term(""), *self._terms], self._terms, [*self._terms[1:], _Term("")], strict=False
        ):
            if term.name == "-prune" and after.name in ("-o", "-or"):
                names.clear()
            elif term.name in _NAME_TESTS and before.name not in _NOT and term.value != "*":
                names.append(term.value)
        return names

    @property
    def finds_only_empty(self) -> bool:
        return _Term("-empty") in self._terms and not any(t.name in _OPERATORS for t in self._terms)

    def selection(self, root: str, paths: Mapping[str, bool]) -> Iterator[str]:
        """Of paths from the root, each marked if it is a folder. The root itself is empty."""
        least, most = self._depth("-mindepth", 0), self._depth("-maxdepth", _ANY_DEPTH)
        pruned: set[str] = set()
        for path in sorted(paths):
            depth = path.count("/") + bool(path)
            if path and path.rpartition("/")[0] in pruned:
                pruned.add(path)
            elif least <= depth <= most:
                acts, prunes = self._try(os.path.join(root, path) if path else root, paths[path])
                if prunes:
                    pruned.add(path)
                if acts:
                    yield path

    def _depth(self, option: str, default: int) -> int:
        given = (term.value[:4] for term in self._terms if term.name == option)
        return next((int(text) for text in given if text.isdecimal()), default)

    def _try(self, path: str, is_folder: bool) -> tuple[bool, bool]:
        """Whether the path may be acted on, and whether it is pruned."""
        groups, reached = [_Group()], set()
        for term in self._terms:
            group = groups[-1]
            if term.name == "(":
                groups.append(_Group(group.holds))
            elif term.name == ")" and groups[1:]:
                groups.pop()
                groups[-1].take(group.holds or group.has_passed, group.has_failed)
            elif term.name in _NOT:
                group.negates_next = not group.negates_next
            elif term.name in ("-o", "-or"):
                groups[-1] = _Group(group.has_failed, has_passed=group.has_passed or group.holds)
            elif term.name not in _OPERATORS:
                if group.holds:
                    reached.add(term.name)
                passes = _test(term, path, is_folder)
                group.take(passes is not False, passes is not True)
        is_found = groups[0].holds or groups[0].has_passed
        return not reached.isdisjoint(
            _ACTIONS
        ) if self._has_action else is_found, "-prune" in reached


def _terms(texts: Iterator[str]) -> Iterator[_Term]:
    for text in texts:
        if text in FIND_RUNNERS:
            next((end for end in texts if end in (";", "+")), None)
        if text in _VALUED:
            yield _Term(text, next(texts, ""))
        elif text in _OPERATORS or (text[:1] == "-" and text[1:2].isalpha()):
            yield _Term(text)


def _test(term: _Term, path: str, is_folder: bool) -> bool | None:
    """None if it could go either way."""
    if term.name in _NAME_TESTS:
        text = os.path.basename(path.rstrip("/")) if term.name in ("-name", "-iname") else path
        pattern = term.value.replace(UNKNOWN, "*")
        if term.name.startswith("-i"):
            text, pattern = text.lower(), pattern.lower()
        matches = fnmatchcase(text, pattern)
        return None if matches and UNKNOWN in term.value else matches
    if term.name == "-type":
        return ("d" if is_folder else "f") in term.value
    if term.name == "-empty":
        return False  # An empty thing holds nothing to lose.
    return term.name in _ALWAYS_TRUE or None
