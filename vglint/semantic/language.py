"""How a language joins the semantic layer."""

from collections.abc import Callable
from dataclasses import dataclass

from vglint.index.index import Index, Language, SourceFile
from vglint.model.memo import once
from vglint.semantic.evaluator import Evaluator
from vglint.semantic.terms import Term
from vglint.semantic.values import Value


@dataclass(frozen=True, kw_only=True)
class TypedLanguage(Language):
    evaluator: Callable[[Index], Evaluator]


@once
def evaluator_of(index: Index, language: str) -> Evaluator:
    adapter = index.languages(language)
    if not isinstance(adapter, TypedLanguage):
        raise TypeError(f"{language} files have no types")
    return adapter.evaluator(index)


def value_of(file: SourceFile, term: Term) -> Value | None:
    """What a term from one of the file's facts stands for."""
    evaluator = evaluator_of(file.index, file.language)
    return evaluator.evaluate(term, evaluator.namespace_of(file).value)
