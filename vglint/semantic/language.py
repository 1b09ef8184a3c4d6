"""How a language joins the semantic layer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from vglint.index.importing import Importing
from vglint.index.index import Index, Language, SourceFile
from vglint.model.memo import once
from vglint.semantic.evaluator import Evaluator
from vglint.semantic.references import References
from vglint.semantic.terms import Declaration, Term
from vglint.semantic.values import Value
from vglint.syntax.facts import Fact
from vglint.syntax.source import Source


class Failure(Enum):
    NAME = auto()
    MEMBER = auto()
    CALL = auto()


@dataclass(frozen=True, kw_only=True)
class TypedLanguage(Language):
    evaluator: Callable[[Index], Evaluator]
    references: Fact[References]
    declarations: Callable[[SourceFile], Mapping[str, Declaration]]
    """What a file declares, so that a change can find the users of what it alters."""
    is_guarded: Callable[[SourceFile, int, Failure], bool] = lambda file, offset, failure: False
    """Whether the code around an offset narrows the type there, or expects the failure."""
    importing: Importing
    habits: Mapping[str, str] = field(default_factory=dict)
    """Other languages' names, each with this one's likely words for it, best first."""


def typed_language(file: SourceFile) -> TypedLanguage:
    return _typed(file.adapter)


def _typed(adapter: Language) -> TypedLanguage:
    if not isinstance(adapter, TypedLanguage):
        raise TypeError("plain text has no types")
    return adapter


@once
def evaluator_of(index: Index, language: str) -> Evaluator:
    return _typed(index.languages(language)).evaluator(index)


@once
def source_of(file: SourceFile) -> Source:
    """A second parse, for a closer look at what seems to be a fault."""
    return file.source_of(file.index.read(file.path) or "")


def value_of(file: SourceFile, term: Term) -> Value | None:
    """What a term from one of the file's facts stands for."""
    evaluator = evaluator_of(file.index, file.language)
    return evaluator.evaluate(term, evaluator.namespace_of(file).value)
