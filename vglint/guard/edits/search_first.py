"""A new source file: what the project already has that is like it."""

from collections import defaultdict
from collections.abc import Iterator

from vglint.config.request import Request
from vglint.guard.context import Context
from vglint.guard.edits.files import ProjectEdit
from vglint.guard.edits.ledger import HAS_SEARCHED
from vglint.guard.verdict import Effect, Remark
from vglint.index.index import SourceFile
from vglint.index.search import stems_of
from vglint.model.outline import Definition, Kind
from vglint.model.roles import NOT_PRODUCTION
from vglint.model.text import printable
from vglint.snapshot.overlay import Overlay
from vglint.syntax.dialects import TEXT

_CHECK = "search-first"
_REUSABLE = (Kind.FUNCTION, Kind.CLASS, Kind.INTERFACE, Kind.ENUM)
# Words that say where code goes or how it is called, not what it does.
_VAGUE = stems_of(
    "api app base client command common config constants context core create default delete error"
    " get handler helper impl index init layout lib main manager mod model new options page post"
    " props put result route run server service setup state type update util view v 2"
)
# A name that more files than this share is a convention.
_MOST_NAMESAKES = 2
_MOST_HINTS = 3


def unsearched_new_files(context: Context, part: ProjectEdit) -> Iterator[Remark]:
    """Under `write-mode = "block"`, a new source file must follow a search."""
    if context.config.write_mode != "block" or context.session.get(HAS_SEARCHED):
        return
    before = part.workspace.only(part.contents)
    added = [path for path, data in part.contents.items() if data and path not in before.paths]
    is_move = None in part.contents.values()
    if not added or is_move:
        return
    after = Overlay(part.workspace.tree(), part.contents)
    index = part.workspace.indexer.index(after, Request())
    for path in added:
        if (file := index.file(path)) and _is_product(file):
            text = (
                f"search before adding `{path}`: run `vglint find WORDS`, or grep for what it does."
                " If nothing fits, write it again"
            )
            yield Remark(_CHECK, Effect.DENY, printable(text), path=path)


def lookalikes(file: SourceFile) -> Iterator[Remark]:
    if not _is_product(file):
        return
    others = [f for f in file.index.own_files if f.language == file.language and f is not file]
    hints = [*_similar_symbols(file, others), *_similar_modules(file, others)]
    heading = printable(f"`{file.path}` is new. Reuse these instead, if they do the same job:")
    for hint in hints[:_MOST_HINTS]:
        yield Remark(_CHECK, Effect.ADVISE, printable(hint), heading, file.path)


def _is_product(file: SourceFile) -> bool:
    return file.language != TEXT and file.is_own and not file.roles & NOT_PRODUCTION


def _telling_words(name: str) -> frozenset[str]:
    return frozenset(stems_of(name) - _VAGUE)


def _reusable(file: SourceFile) -> Iterator[Definition]:
    return (d for d in file.definitions if d.kind in _REUSABLE and not d.parent)


def _similar_symbols(file: SourceFile, others: list[SourceFile]) -> Iterator[str]:
    wanted = {frozenset(stems_of(d.name)) for d in _reusable(file) if _telling_words(d.name)}
    namesakes = defaultdict(list)
    for other in others if wanted else ():
        for definition in _reusable(other):
            if definition.exported and (words := frozenset(stems_of(definition.name))) in wanted:
                namesakes[words].append((other, definition))
    for places in namesakes.values():
        for other, definition in places if len(places) <= _MOST_NAMESAKES else ():
            if _is_product(other):
                yield f"`{definition.name}` ({other.path}:{definition.span.row})"


def _similar_modules(file: SourceFile, others: list[SourceFile]) -> Iterator[str]:
    words = _telling_words(file.name.rpartition(".")[0])
    alike = [f for f in others if words and _telling_words(f.name.rpartition(".")[0]) == words]
    imported = {statement.target for statement in file.imports}
    for other in alike if len(alike) <= _MOST_NAMESAKES else ():
        if _is_product(other) and other.path not in imported:
            yield f"the module {other.path}"
