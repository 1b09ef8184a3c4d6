"""The references of a file that certainly lead nowhere.

Each is tried against the cheap answer first. Only one that fails costs a look at the rest of the
project, and then a second parse, to see whether the code around it allows for the failure.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import astuple

from vglint.index.index import Index, SourceFile
from vglint.model.memo import forget, once
from vglint.model.roles import Role
from vglint.model.span import Span
from vglint.model.words import words_of
from vglint.semantic.evaluator import Evaluator
from vglint.semantic.language import Failure, evaluator_of, source_of, typed_language
from vglint.semantic.references import Arguments, Redefinition, References, Uses
from vglint.semantic.signatures import Misfit, Mismatch, Signature, mismatch
from vglint.semantic.terms import Declaration, Form
from vglint.semantic.values import Missing, Value
from vglint.syntax.dialects import CODE

# Past this, the file is not what it seems: a template, or a fragment that another file includes.
_MOST_PLACES = 500


class UndefinedName(NamedTuple):
    name: str
    span: Span


class MissingMember(NamedTuple):
    name: str
    span: Span
    receiver: Value


class WrongCall(NamedTuple):
    span: Span
    signature: Signature
    arguments: Arguments
    mismatch: Mismatch


def _references(file: SourceFile) -> References:
    """Code among the tests, in a language that the project is not written in, is a sample."""
    is_beside_tests = Role.TEST in file.roles and {"test", "spec"}.isdisjoint(words_of(file.name))
    is_sample = is_beside_tests and file.language not in _languages(file.index)
    return References() if is_sample else file.fact(typed_language(file).references)


@once
def _languages(index: Index) -> set[str]:
    """If there are only tests, they are the project."""
    shipped = (one for one in index.own_files if not one.looks_like_a_test)
    return {one.language for one in shipped if one.language in CODE} or {*CODE}


class Faults(NamedTuple):
    names: list[UndefinedName]
    members: list[MissingMember]
    calls: list[WrongCall]
    redefinitions: list[Redefinition]


@once
def faults_of(file: SourceFile) -> Faults:
    """All at once, so that neither the references nor a second parse need be kept."""
    references, evaluator = _references(file), evaluator_of(file.index, file.language)
    found = Faults([*_undefined_names(file, references)], [], [], references.redefinitions)
    if references.uses:
        module = Value(Declaration("", Form.MODULE), evaluator.namespace_of(file))
        for uses in references.uses:
            if value := evaluator.evaluate(uses.term, module):
                if uses.members and value.declaration.form is not Form.MODULE:
                    found.members.extend(_missing_members(evaluator, file, uses, value))
                if uses.calls:
                    found.calls.extend(_wrong_calls(evaluator, file, uses, value))
    forget(file, source_of)
    return found


def _undefined_names(file: SourceFile, references: References) -> Iterator[UndefinedName]:
    evaluator = evaluator_of(file.index, file.language)
    for name, offsets in references.names.items():
        if evaluator.is_unbound(file, name):
            for offset in _unguarded(file, offsets, Failure.NAME):
                yield UndefinedName(source_of(file).word_at(offset), span_at(file, offset))


def _missing_members(
    evaluator: Evaluator, file: SourceFile, uses: Uses, receiver: Value
) -> Iterator[MissingMember]:
    for name, offsets in uses.members.items():
        is_absent = evaluator.lookup(receiver, name) is Missing.ABSENT
        if is_absent and not evaluator.may_gain(file, uses.term, receiver, name):
            for offset in _unguarded(file, offsets, Failure.MEMBER):
                yield MissingMember(name, span_at(file, offset), receiver)


def _wrong_calls(
    evaluator: Evaluator, file: SourceFile, uses: Uses, callee: Value
) -> Iterator[WrongCall]:
    """A call is wrong only if it fits no overload."""
    for arguments in uses.calls:
        # Most calls are shaped like one that has been seen to fit.
        if (shape := (Arguments, *astuple(arguments)[1:])) in callee.memo:
            continue
        tried = [(mismatch(one, arguments), one) for one in evaluator.signatures(callee, arguments)]
        faults = [(fault, signature) for fault, signature in tried if fault]
        if not tried or len(faults) < len(tried):
            callee.memo[shape] = True
        elif not evaluator.may_differ(file, uses.term, callee, arguments) and _unguarded(
            file, [arguments.offset], Failure.CALL
        ):
            fault, signature = min(faults, key=lambda one: len(one[0].names))
            yield WrongCall(_place_of(file, arguments, fault), signature, arguments, fault)


def _unguarded(file: SourceFile, offsets: list[int], failure: Failure) -> list[int]:
    is_guarded = typed_language(file).is_guarded
    return [at for at in offsets[:_MOST_PLACES] if not is_guarded(file, at, failure)]


def span_at(file: SourceFile, offset: int) -> Span:
    """Of the word that starts there."""
    source = source_of(file)
    return source.span_between(offset, offset + (len(source.word_at(offset).encode()) or 1))


def _place_of(file: SourceFile, arguments: Arguments, fault: Mismatch) -> Span:
    """A literal has no name to point at, so its wrong key stands for it."""
    source, offset = source_of(file), arguments.offset
    if fault.misfit is Misfit.UNKNOWN_KEYWORD and arguments.is_literal:
        key = re.compile(rb"(?<![\w.])" + re.escape(fault.names[0].encode()) + rb"\b")
        offset = found.start() if (found := key.search(source.data, offset)) else offset
    return span_at(file, offset)
