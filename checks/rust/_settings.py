"""The environment variables and database files that a file names, as digests."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from enum import StrEnum
from operator import itemgetter

from vglint.api import RUST, Source, Span, Struct, digest, fact
from vglint.model.words import word_set, words_of
from vglint.syntax.literals import literal_at

from .._words import cue_offsets

_VARIABLE = re.compile(rb'"([A-Z][A-Z\d_]{1,60})"')
_READ = re.compile(rb"(?:(?<!set_)(?<!remove_)var(?:_os)?\(|option_env!\(|\benv ?=|str =)\s*\Z")
_FILE = re.compile(r"(?:^|[/:])([\w-]+)\.(?:db|sqlite3?)(?=$|\?)")
_FILE_END = re.compile(rb'\.(?:db|sqlite3?)["?]')
_NOT_A_DEFAULT = re.compile(rb"(?:==|!=|with\(|contains\(|//.*)\s*\Z")
_LOOK_BACK = 60
# The ways in to one product, which are expected to share its data.
_FRONT_ENDS = word_set(
    "api app application backend cli core daemon data database db default desktop gui main mcp"
    " server service sqlite storage store tauri tui ui web worker"
)


class Topic(StrEnum):
    DATABASE = "the database"
    DATA_FOLDER = "the data folder"
    PORT = "the port"
    ADDRESS = "the address"


_ENDINGS = {
    Topic.DATABASE: r"(?:DB|DATABASE|SQLITE)(?:_(?:PATH|FILE|LOCATION|URL|URI))?",
    Topic.DATA_FOLDER: r"(?:DATA|STORAGE)_(?:DIR|DIRECTORY|PATH|FOLDER|ROOT)",
    Topic.PORT: r"(?:LISTEN_|BIND_)?PORT",
    Topic.ADDRESS: r"(?:LISTEN_|BIND_)?(?:ADDR|ADDRESS)",
}
_ANY_ENDING = (b"DB", b"DATA", b"SQLITE", b"STORAGE", b"PORT", b"ADDR")


class Setting(Struct, frozen=True, array_like=True):
    topic: Topic
    is_file: bool
    """A default database file, and not a variable."""
    is_url: bool
    qualifiers: frozenset[str]
    """Digests of the words that say which one it is, as `cache` does in `CACHE_DB_PATH`."""
    spelling: str
    """A digest of the whole name."""
    span: Span


@fact(RUST, in_tests=False)
def settings(source: Source) -> list[Setting]:
    variables = list(_variables(source))
    return [setting for _, setting in variables] + list(_files(source, variables))


def _variables(source: Source) -> Iterator[tuple[int, Setting]]:
    data = source.data
    for match in _VARIABLE.finditer(data):
        start = match.start()
        if not any(cue in match[1] for cue in _ANY_ENDING):
            continue
        if not _READ.search(data, max(0, start - _LOOK_BACK), start):
            continue
        name, literal = match[1].decode(), literal_at(source, start)
        for topic, ending in _ENDINGS.items():
            parts = re.fullmatch(rf"(?:(\w+?)_)??{ending}", name)
            if parts and literal and literal.text == name:
                words = _qualifiers(parts[1] or "", topic)
                is_url, span = name.endswith(("URL", "URI")), source.span(literal.node)
                yield start, Setting(topic, False, is_url, words, digest(name), span)


def _files(source: Source, variables: list[tuple[int, Setting]]) -> Iterator[Setting]:
    for offset in cue_offsets(source, b'.db"', b".db?", b".sqlite"):
        literal = literal_at(source, offset) if _FILE_END.match(source.data, offset) else None
        if literal is None or " " in literal.text or not (name := _FILE.search(literal.text)):
            continue
        start = literal.node.start_byte
        if _NOT_A_DEFAULT.search(source.data, max(0, start - _LOOK_BACK), start):
            continue
        # A variable's fallback is for whatever the variable is for.
        statement = source.node_at(offset, "let_declaration", "function_item") or literal.node
        after = bisect_left(variables, offset, key=itemgetter(0))
        words = _qualifiers(name[1], Topic.DATABASE)
        for at, variable in variables[after - 1 : after] if after else ():
            if variable.topic is Topic.DATABASE and statement.start_byte < at:
                words = variable.qualifiers
        spelling = digest(name[0].lstrip("/:"))
        yield Setting(Topic.DATABASE, True, False, words, spelling, source.span(literal.node))


def _qualifiers(name: str, topic: Topic) -> frozenset[str]:
    # Each program listens somewhere else, so there `SERVER_` and `WORKER_` do tell two apart.
    shared = _FRONT_ENDS if topic in (Topic.DATABASE, Topic.DATA_FOLDER) else frozenset()
    return frozenset(map(digest, set(words_of(name)) - shared))
