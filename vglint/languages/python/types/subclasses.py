"""The project's classes that inherit from a given one."""

from collections.abc import Iterable, Iterator

from vglint.index.index import SourceFile
from vglint.index.tables import Table
from vglint.languages.python.types.namespaces import names_of
from vglint.model.memo import once
from vglint.semantic.evaluator import Evaluator
from vglint.semantic.terms import Declaration, Form, Op, Term
from vglint.semantic.values import Value
from vglint.syntax.dialects import PYTHON

_MOST_ANCESTORS = 200
_OF_ALIASES = (Op.NAME, Op.SELECT, Op.INDEX, Op.EITHER)
_ANY_CLASS = ""


def subclasses_of(evaluator: Evaluator, base: Value) -> list[Value]:
    """Through whatever bases are known. A library's class may be inherited under any name."""
    name = base.declaration.name if base.namespace.is_own else _ANY_CLASS
    return _by_ancestor(evaluator, name).get(id(base.declaration), [])


@once
def _by_ancestor(evaluator: Evaluator, name: str) -> dict[int, list[Value]]:
    """The classes that may inherit from one so named, by the id of each ancestor's declaration."""
    rows = _derived.rows(evaluator.index, PYTHON)
    names, seen = [name], {name}
    suspects: dict[tuple[str, str], None] = {}
    for word in names:
        for path, (outermost, derived) in rows.get(word, ()):
            suspects[path, outermost] = None
            if name != _ANY_CLASS and derived not in seen:
                seen.add(derived)
                names.append(derived)
    below: dict[int, list[Value]] = {}
    for path, outermost in suspects:
        for value, ancestors in _classes(evaluator, evaluator.index.files[path], outermost):
            for ancestor in ancestors:
                below.setdefault(id(ancestor.declaration), []).append(value)
    return below


@Table
def _derived(file: SourceFile) -> Iterator[tuple[str, tuple[str, str]]]:
    """By a word for a class: each subclass or alias of it, with the top-level name around that."""
    for name, declaration in names_of(file).declared.by_name.items():
        if declaration.form is Form.TYPE:
            for inner in _with_inner_classes(declaration):
                words = {_ANY_CLASS, *_words(inner.bases)} if inner.bases else ()
                yield from ((word, (name, inner.name)) for word in sorted(words))
        elif declaration.form is not Form.FUNCTION and declaration.term.op in _OF_ALIASES:
            words = {*_words([declaration.term])} - {name}
            yield from ((word, (name, name)) for word in sorted(words))


def _with_inner_classes(declaration: Declaration) -> list[Declaration]:
    classes = [declaration]
    for one in classes:
        classes += (member for member in one.members if member.form is Form.TYPE)
    return classes


def _words(terms: Iterable[Term]) -> Iterator[str]:
    for term in terms:
        if term.op in (Op.NAME, Op.SELECT):
            yield term.name
        else:
            yield from _words(term.parts)


@once
def _classes(evaluator: Evaluator, file: SourceFile, name: str) -> list[tuple[Value, list[Value]]]:
    """A top-level class and those inside it, each with its ancestors."""
    names = names_of(file)
    if (outermost := names.own(name)) is None or not outermost.is_type:
        return []
    inner = (Value(one, names) for one in _with_inner_classes(outermost.declaration)[1:])
    return [(value, _ancestors(evaluator, value)) for value in (outermost, *inner)]


def _ancestors(evaluator: Evaluator, value: Value) -> list[Value]:
    found = [value]
    for one in found:
        found += (
            base for base in evaluator.bases(one) if base and base.is_type and base not in found
        )
        del found[_MOST_ANCESTORS:]
    return found[1:]
