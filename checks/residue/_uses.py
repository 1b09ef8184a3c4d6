"""Whether anything but tests uses a definition or a module. Any namesake counts as a use."""

from collections.abc import Iterator
from enum import IntEnum

from vglint.api import CODE, GO, PYTHON, Definition, Node, Role, Source, SourceFile, once
from vglint.index.mentions import as_word, mentions, text_of
from vglint.model.paths import FOLDER_MODULES
from vglint.semantic.language import source_of
from vglint.syntax import code, kinds

_PROSE = (".md", ".rst", ".txt", ".jsonl", ".log")


class Use(IntEnum):
    NONE = 0
    IN_TESTS = 1
    REAL = 2


def use_of(home: SourceFile, definition: Definition) -> Use:
    found = Use.NONE
    for file in _mentioning(home, definition.name):
        if Role.GENERATED in file.roles and not home.language == file.language == GO:
            continue  # A build's output only repeats the source.
        if file.language != home.language or file.unread or file.is_plainly_a_test:
            found = max(found, Use.IN_TESTS if Role.TEST in file.roles else Use.REAL)
        else:
            own = range(definition.first_row, definition.last_row + 1) if file is home else ()
            for row in (row for row in _rows_that_use(file, definition.name) if row not in own):
                found = max(found, Use.IN_TESTS if Role.TEST in file.roles_at(row) else Use.REAL)
        if found is Use.REAL:
            break
    return found


@once
def is_loaded(module: SourceFile) -> bool:
    """Whether a file other than a test imports it, or spells out its name."""
    stem = module.name.partition(".")[0]
    stem = module.folder.rpartition("/")[2] if stem in FOLDER_MODULES else stem
    spellings = (module.name, *(f"{one}{stem}{end}" for one in "./'\"" for end in ":'\""))
    return any(
        file.language not in CODE
        or any(one.target == module.path for one in file.imports)
        or any(one in text_of(file) for one in spellings)
        for file in _mentioning(module, stem or module.name)
        if file is not module and not file.roles & (Role.TEST | Role.GENERATED)
    )


def _mentioning(home: SourceFile, word: str) -> Iterator[SourceFile]:
    """The likeliest users come first, so that most searches end at once."""
    if mentions(home, word):
        yield home
    for file in _by_likelihood(home):
        if mentions(file, word):
            yield file


@once
def _by_likelihood(home: SourceFile) -> list[SourceFile]:
    files = (
        file
        for file in home.index.files.values()
        if file is not home and not file.is_vendored and not file.name.endswith(_PROSE)
    )
    return sorted(files, key=lambda file: (not file.is_edited, file.folder != home.folder))


def _rows_that_use(file: SourceFile, word: str) -> Iterator[int]:
    source = source_of(file)
    if source.embedded and as_word(word).search(source.embedded.rest):
        yield 0  # The template uses it.
    for match in as_word(word).finditer(source.content):
        start = len(source.content[: match.start()].encode())
        node = source.root.descendant_for_byte_range(start, start + 1)
        if node and not _is_idle(file, source, node, word):
            yield source.span_between(start, start + 1).row


def _is_idle(file: SourceFile, source: Source, node: Node, word: str) -> bool:
    """A comment or a docstring uses nothing. Nor does an import or export under the same name."""
    if node.is_extra or (node.parent and node.parent.is_extra):
        return True
    if source.text(node).startswith(("./", "../")):
        return True  # The path of a module, which is named as its function is.
    if statement := code.around(source, node, kinds.IMPORTS):
        text = source.text(statement)
        return not (file.name == "__init__.py" or text.startswith("pub") or f"{word} as " in text)
    if node.parent and node.parent.type == "export_specifier":
        return not node.parent.child_by_field_name("alias")
    string = code.around(source, node, kinds.STRINGS) if file.language == PYTHON else None
    return string is not None and node.type == "string_content" and code.is_statement(string)
