"""Finding a definition's copies by hash, with a bounded number of comparisons."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any, Generic, TypeVar

from vglint.api import NOT_PRODUCTION, Index, SourceFile, once
from vglint.index.tables import Table
from vglint.languages.homes import home_of
from vglint.syntax.facts import Fact

from ._canonical_copy import preference
from ._member import Entry, Member, member_of
from ._variants import are_kept_apart, is_frozen

E = TypeVar("E", bound=Entry)

# The most that one definition is compared with in one bucket.
CROWD = 24


@dataclass(frozen=True, eq=False)
class Search(Generic[E]):
    entries: Fact[list[E]]
    may_match: Callable[[E, E], bool]
    """A cheap look at two entries that share a key."""
    matches: Callable[[Member[E], Member[E]], bool]
    """Must give the same answer either way round."""
    exact_form: Callable[[Member[E]], Hashable]
    """What a crowded bucket is split by."""

    @cached_property
    def buckets(self) -> Table[int, E]:
        """Of the files that do not look like tests."""
        return Table(lambda file: () if file.looks_like_a_test else self.keyed(file))

    def keyed(self, file: SourceFile) -> Iterator[tuple[int, E]]:
        return ((key, entry) for entry in file.fact(self.entries) for key in entry.keys)

    def suspects(self, file: SourceFile) -> Iterator[Member[E]]:
        """The file's definitions that share a bucket with one that may match."""
        for entry in file.fact(self.entries):
            if next(_neighbours(file, entry, self), None):
                yield member_of(file, entry)

    def twins(self, member: Member[E]) -> list[Member[E]]:
        return _twins(member, self)

    def namesakes(self, member: Member[E]) -> int:
        """How many forms there are among all that share the member's first key."""
        file = member.file
        return len(_split(file.index, self, file.language, member.entry.keys[0]))


def _bucket(index: Index, search: Search[E], language: str, key: int) -> Sequence[tuple[str, E]]:
    bucket = search.buckets.rows(index, language).get(key, ())
    others = _outside_tests(index, search, language).get(key)
    return sorted([*bucket, *others], key=itemgetter(0)) if others else bucket


@Table
def _in_test_folders(file: SourceFile) -> Iterator[tuple[None, None]]:
    if file.looks_like_a_test and not file.is_named_as_a_test:
        yield None, None


@once
def _outside_tests(
    index: Index, search: Search[E], language: str
) -> dict[int, list[tuple[str, E]]]:
    """The buckets of the files that only look like tests."""
    buckets = defaultdict(list)
    # Their roles follow from where files lie, and are too costly to work out after every edit.
    if (paths := index.layout.memo.get(mark := (_outside_tests, language))) is None:
        files = (file for file, _ in _in_test_folders.find(index, language, None))
        paths = index.layout.memo[mark] = [one.path for one in files if not one.is_plainly_a_test]
    for path in paths:
        for key, entry in search.keyed(index.files[path]):
            buckets[key].append((path, entry))
    return buckets


@once
def _twins(member: Member[Any], search: Search[Any]) -> list[Member[Any]]:
    suspects = dict.fromkeys(_neighbours(member.file, member.entry, search))
    suspects.pop(member, None)
    if not suspects or not _is_live(member):
        return []
    return [
        other
        for other in suspects
        if _is_live(other) and _are_twins(*_in_order(member, other), search)
    ]


def _in_order(one: Member[E], other: Member[E]) -> tuple[Member[E], Member[E]]:
    """So that each pair is judged once."""
    is_first = (one.file.path, one.entry.position) < (other.file.path, other.entry.position)
    return (one, other) if is_first else (other, one)


@once
def _are_twins(one: Member[Any], other: Member[Any], search: Search[Any]) -> bool:
    return not are_kept_apart(one, other) and search.matches(one, other)


def _neighbours(file: SourceFile, own: E, search: Search[E]) -> Iterator[Member[E]]:
    """A near key that many share is an idiom, and no sign of copying."""
    for key in own.keys:
        bucket = _bucket(file.index, search, file.language, key)
        if len(bucket) <= CROWD:
            for path, entry in bucket:
                is_own = path == file.path and entry.position == own.position
                if not is_own and search.may_match(own, entry):
                    yield member_of(file.index.files[path], entry)
        elif key == own.keys[0]:
            form = home_of(file).workspace, search.exact_form(member_of(file, own))
            alike = _split(file.index, search, file.language, key).get(form, ())
            yield from (other for other in alike if search.may_match(own, other.entry))


@once
def _split(
    index: Index, search: Search[Any], language: str, key: int
) -> dict[Hashable, list[Member[Any]]]:
    """The best few of each set of exact copies in a crowded bucket."""
    parts = defaultdict(list)
    for path, entry in _bucket(index, search, language, key):
        file = index.files[path]
        if _is_live(member := member_of(file, entry)):
            parts[home_of(file).workspace, search.exact_form(member)].append(member)
    return {form: sorted(part, key=preference)[:CROWD] for form, part in parts.items()}


@once
def _is_live(member: Member[Any]) -> bool:
    file = member.file
    return not (file.roles_at(member.definition.span.row) & NOT_PRODUCTION or is_frozen(file))
