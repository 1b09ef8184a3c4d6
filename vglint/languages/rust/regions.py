"""The test and benchmark code in a file."""

import re
from collections.abc import Iterator
from itertools import islice

from vglint.languages.rust.attributes import Attribute, attribute_at
from vglint.languages.rust.meta import needs_test, unfold
from vglint.languages.rust.tokens import after, is_group
from vglint.model.outline import Region
from vglint.model.roles import Role
from vglint.syntax import outline
from vglint.syntax.source import Source

_CANDIDATE = re.compile(
    rb"#!?\[[^\]#]{0,400}?(?:test|bench|quickcheck|fixture|fuzzing|kani)",
)
_TEST_ATTRIBUTE = re.compile(
    r"(?:\w*::)*(?:(?:\w+_)?test|test_(?:case|matrix)|rstest|proptest|gtest|quickcheck|fixture)"
    r"|kani::proof"
)
_TEST_MACROS = (b"proptest!", b"prop_compose!", b"quickcheck!", b"fuzz_target!")


def regions(source: Source) -> Iterator[Region]:
    covered = 0
    for match in _CANDIDATE.finditer(source.data):
        if match.start() < covered or not (attribute := attribute_at(source, match.start())):
            continue
        if role := _role(attribute):
            covered = attribute.target_end
            yield Region(role, *attribute.rows(source))
        else:
            yield from _test_only_else(source, attribute)
    if source.has(*_TEST_MACROS):
        for call in source.nodes("macro_invocation"):
            if f"{source.field(call, 'macro').rpartition(':')[2]}!".encode() in _TEST_MACROS:
                yield Region(Role.TEST, call.start_point.row + 1, call.end_point.row + 1)


def matches_outside_tests(source: Source, pattern: re.Pattern[bytes]) -> Iterator[re.Match[bytes]]:
    """A pattern's matches in the file's text, less those in its test and benchmark regions."""
    ahead = sorted(outline.regions(source), key=lambda region: -region.first_row)
    row, counted = 1, 0
    for match in pattern.finditer(source.data):
        row += source.data.count(b"\n", counted, match.start())
        counted = match.start()
        while ahead and ahead[-1].last_row < row:
            ahead.pop()
        if not ahead or row < ahead[-1].first_row:
            yield match


def _role(attribute: Attribute) -> Role:
    for meta, conditions in unfold(attribute.meta):
        if meta.name == "cfg":
            if not conditions and any(map(needs_test, meta.arguments)):
                return Role.TEST
        elif _TEST_ATTRIBUTE.fullmatch(meta.name):
            return Role.TEST
        elif meta.name.rpartition(":")[2] in ("bench", "library_benchmark"):
            return Role.BENCHMARK
    return Role.NONE


def _test_only_else(source: Source, attribute: Attribute) -> Iterator[Region]:
    """The second branch of `cfg_if! { if #[cfg(not(test))] { .. } else { .. } }`."""
    meta = attribute.meta
    if meta.name == "cfg" and any(needs_test(one, holds=False) for one in meta.arguments):
        match list(islice(after(source, attribute.parent, attribute.target_end), 2)):
            case [word, block] if source.text(word) == "else" and is_group(source, block, b"{"):
                yield Region(Role.TEST, block.start_point.row + 1, block.end_point.row + 1)
