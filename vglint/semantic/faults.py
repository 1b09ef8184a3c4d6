"""The references of a file that certainly lead nowhere.

Each is tried against the cheap answer first. Only one that fails costs a look at the rest of the
project, and then a second parse, to see whether the code around it allows for the failure.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import astuple

from vglint.index.index import Index, SourceFile
from vglint.model.memo import once
from vglint.model.roles import Role
from vglint.model.span import Span
from vglint.model.words import words_of
from vglint.semantic.language import Failure, evaluator_of, source_of, typed_language
from vglint.semantic.references import Arguments, References, Uses
from vglint.semantic.signatures import Misfit, Mismatch, Signature, mismatch
from vglint.semantic.terms import Form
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


def references_of(file: SourceFile) -> References:
    """Code among the tests, in a language that the project is not written in, is a sample."""
    is_beside_tests = Role.TEST in file.roles and {"test", "spec"}.isdisjoint(words_of(file.name))
    is_sample = is_beside_tests and file.language not in _languages(file.index)
    return References() if is_sample else file.fact(typed_language(file).references)


@once
def _languages(index: Index) -> set[str]:
    """If there are only tests, they are the project."""
    shipped = (one for one in index.own_files if not one.looks_like_a_test)
    return {one.language for one in shipped if one.language in CODE} or {*CODE}


def undefined_names(file: SourceFile) -> Iterator[UndefinedName]:
    evaluator = evaluator_of(file.index, file.language)
    for name, offsets in references_of(file).names.items():
        if evaluator.is_unbound(file, name):
            for offset in _unguarded(file, offsets, Failure.NAME):
                word = source_of(file).word_at(offset)
                yield UndefinedName(word, span_at(file, offset))


def missing_members(file: SourceFile) -> Iterator[MissingMember]:
    evaluator = evaluator_of(file.index, file.language)
    for uses, receiver in _evaluated(file):
        for name, offsets in uses.members.items() if receiver.form is not Form.MODULE else ():
            is_absent = evaluator.lookup(receiver, name) is Missing.ABSENT
            if is_absent and not evaluator.may_gain(file, uses.term, receiver, name):
                for offset in _unguarded(file, offsets, Failure.MEMBER):
                    yield MissingMember(name, span_at(file, offset), receiver)


def wrong_calls(file: SourceFile) -> Iterator[WrongCall]:
    """A call is wrong only if it fits no overload."""
    evaluator = evaluator_of(file.index, file.language)
    for uses, callee in _evaluated(file):
        for arguments in uses.calls:
            # Most calls are shaped like one that has been seen to fit.
            if (shape := (Arguments, *astuple(arguments)[1:])) in callee.memo:
                continue
            signatures = evaluator.signatures(callee, arguments)
            faults = []
            for signature in signatures:
                if (fault := mismatch(signature, arguments)) is None:
                    callee.memo[shape] = True
                    break
                faults.append((len(fault.names), fault, signature))
            else:
                is_sure = faults and not evaluator.may_differ(file, uses.term, callee, arguments)
                if is_sure and _unguarded(file, [arguments.offset], Failure.CALL):
                    _, fault, signature = min(faults, key=lambda one: one[0])
                    yield WrongCall(_place_of(file, arguments, fault), signature, arguments, fault)


@once
def _evaluated(file: SourceFile) -> list[tuple[Uses, Value]]:
    evaluator = evaluator_of(file.index, file.language)
    every = references_of(file).uses
    module = evaluator.namespace_of(file).value if every else None
    pairs = ((uses, module and evaluator.evaluate(uses.term, module)) for uses in every)
    return [(uses, value) for uses, value in pairs if value]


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
