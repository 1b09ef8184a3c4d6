"""What a module, class or type offers, looked up by the name that a person would write."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vglint.index.index import Index, SourceFile
from vglint.semantic.changes import word_of
from vglint.semantic.evaluator import Evaluator
from vglint.semantic.language import evaluator_of, typed_language
from vglint.semantic.references import Arguments
from vglint.semantic.terms import Form
from vglint.semantic.values import Value, found
from vglint.syntax.dialects import CODE

_ANY_CALL = Arguments(0, 0)
_SEPARATOR = re.compile(r"\.|::")


class Member(NamedTuple):
    name: str
    signatures: list[str]
    """Empty if it is not a function, or its parameters are not known."""


class Listing(NamedTuple):
    name: str
    language: str
    path: str
    """Of the project's file that declares it; empty for a library."""
    signatures: list[str]
    members: list[Member]
    is_complete: bool


def listings(index: Index, name: str) -> Iterator[Listing]:
    """One for each thing that the name may mean, the project's own first."""
    for language in CODE:
        if files := [file for file in index.own_files if file.language == language]:
            evaluator = evaluator_of(index, language)
            meanings = [*_declared(evaluator, files, name)] or _imported(evaluator, files, name)
            distinct = {id(value.declaration): (value, path) for value, path in meanings}
            for value, path in distinct.values():
                yield _listing(evaluator, name, language, value, path)


def _declared(
    evaluator: Evaluator, files: list[SourceFile], name: str
) -> Iterator[tuple[Value, str]]:
    head, *rest = _SEPARATOR.split(name)
    for file in files:
        if any(one.qualified_name.rpartition(".")[2] == head for one in file.definitions):
            keys = (key for key in typed_language(file).declarations(file) if word_of(key) == head)
            for key in keys:
                value = evaluator.settle(found(evaluator.namespace_of(file).resolve(key)))
                yield from ((one, file.path) for one in _within(evaluator, value, rest))


def _imported(evaluator: Evaluator, files: list[SourceFile], name: str) -> list[tuple[Value, str]]:
    """Each package of a workspace has its own dependencies, so one file of each folder is tried."""
    cuts = [len(name), *reversed([one.start() for one in _SEPARATOR.finditer(name)])]
    by_folder = {file.folder: file for file in files}
    for folder in sorted(by_folder, key=lambda one: (one.count("/"), one)):
        for cut in cuts:
            module = evaluator.module(by_folder[folder], name[:cut]) if cut else None
            if values := _within(evaluator, module, _SEPARATOR.split(name[cut:])[1:]):
                return [(one, "") for one in values]
    head, *rest = _SEPARATOR.split(name)
    built_in = map(evaluator.builtin, evaluator.keys_of(head))
    return [(one, "") for value in built_in for one in _within(evaluator, value, rest)]


def _within(evaluator: Evaluator, value: Value | None, names: list[str]) -> list[Value]:
    values = [value] if value else []
    for name in names:
        owners = [one for value in values for one in (value, value.instance())]
        members = (evaluator.lookup(one, key) for one in owners for key in evaluator.keys_of(name))
        values = [*filter(None, (evaluator.settle(found(one)) for one in members))]
    return values


def _listing(evaluator: Evaluator, name: str, language: str, value: Value, path: str) -> Listing:
    value = evaluator.instance(value) or value if value.form is Form.ALIAS else value
    members: dict[str, Member] = {}
    for side in dict.fromkeys((value.instance(), value)):
        for key in evaluator.member_names(side):
            member, word = found(evaluator.lookup(side, key)), word_of(key)
            owner = member.owner.declaration.name if member and member.owner else ""
            is_hidden = word.startswith("__") or (word.startswith("_") and not path)
            if word and not is_hidden and owner not in ("Object", "Function", "object"):
                members.setdefault(
                    word, Member(word, _signatures(evaluator, evaluator.settle(member)))
                )
    order = [] if value.form in (Form.MODULE, Form.FUNCTION) else evaluator.order(value.instance())
    is_complete = all(one and not one.declaration.is_open for one in order)
    return Listing(
        name, language, path, _signatures(evaluator, value), sorted(members.values()), is_complete
    )


def _signatures(evaluator: Evaluator, value: Value | None) -> list[str]:
    return [*dict.fromkeys(map(str, evaluator.signatures(value, _ANY_CALL) if value else ()))]
