"""Uses of `package.Name` where the package has no such name."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from operator import attrgetter

from vglint.index.files import Module
from vglint.index.index import SourceFile
from vglint.languages.go.header import header
from vglint.languages.go.resolution.advice import with_advice
from vglint.languages.go.resolution.generated import awaits_generation, hidden_files
from vglint.languages.go.resolution.imports import may_be_standard
from vglint.languages.go.resolution.packages import (
    Package,
    SourcePackage,
    StandardPackage,
    go_files,
    is_test,
    may_declare,
    scope_of,
)
from vglint.languages.go.scopes import scopes
from vglint.model.resolution import MissingName
from vglint.model.span import Span
from vglint.syntax.dialects import GO
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

_KINDS = ("selector_expression", "qualified_type")
_BYTE_RANGE = attrgetter("byte_range")
_PAIR = re.compile(r"(\w+)\s*\.\s*(\w+)")


@fact(GO)
def selections(source: Source) -> dict[str, list[str]]:
    """The names that follow each `word.`, where the word is not known to be a variable."""
    data = source.data
    ranges = [*map(_BYTE_RANGE, chain.from_iterable(map(source.nodes, _KINDS)))]
    texts = [data[start:end] for start, end in ranges]
    pairs = {
        text: pair.groups()
        for text in dict.fromkeys(texts)
        if b"(" not in text and (pair := _PAIR.fullmatch(text.decode()))
    }
    # Variables often take a package's name, and each would otherwise cost a second parse.
    imported = {one.alias or one.path.rpartition("/")[2] for one in header(source).imports}
    words = imported.intersection(word for word, _ in pairs.values())
    doubtful = {word for word in words if word in scopes(source).bindings}
    unproven = {text for text, (word, _) in pairs.items() if word in doubtful}
    for text, (start, _) in zip(texts, ranges, strict=True) if unproven else ():
        if text in unproven and scopes(source).binding(pairs[text][0], start) is None:
            unproven.remove(text)
    found = defaultdict(list)
    for text, (word, name) in pairs.items():
        if text not in unproven:
            found[word].append(name)
    return found


@fact(GO)
def _unshadowed_selections(source: Source) -> list[tuple[str, str, Span]]:
    """Near a syntax error, the declaration that shadows a package may have been missed."""
    broken = {
        word
        for function in source.root.named_children
        if function.has_error
        for word in re.findall(r"(?<![\w.])\w+\b(?!\s*\.)", source.text(function))
    }
    return [
        (pair[1], pair[2], source.span(node))
        for node in source.nodes(*_KINDS)
        if (pair := _PAIR.fullmatch(source.text(node)))
        and pair[1] not in broken
        and scopes(source).binding(pair[1], node.start_byte) is None
    ]


def missing_names(file: SourceFile) -> Iterator[MissingName]:
    scope = scope_of(file)
    suspects = {
        (word, name): package
        for word, names in file.fact(selections).items()
        if (package := scope.imported(word))
        for name in names
        if not (name[0].isupper() and package.may_have(name))
    }
    if not suspects or scope.package.build.ignores(file.folder):
        return
    for word, name, span in file.fact(_unshadowed_selections):
        if (package := suspects.get((word, name))) and not _may_be_unseen(file, package, name):
            yield with_advice(MissingName(name, span, word), package)


def _may_be_unseen(file: SourceFile, package: Package, name: str) -> bool:
    index = file.index
    if not name[0].isupper():
        return False
    if isinstance(package, StandardPackage):
        return may_be_standard(file, package.path, name)
    if not isinstance(package, SourcePackage) or package.files is not index:
        return False
    if is_test(file) and file.folder == package.folder:
        # An external test package also sees what the package's own tests export.
        tests = (one for one in go_files(index, file.folder) if is_test(one))
        if any(may_declare(index, one, name) for one in tests if _is_in(one, package)):
            return True
    if hidden := hidden_files(index, package.folder):
        return any(may_declare(index.environment, one, name) for one in hidden)
    return awaits_generation(index, package.folder)


def _is_in(file: Module, package: Package) -> bool:
    top = file.known(header)
    return top is None or top.package == package.name
