"""Ranked search over the names and documentation of definitions."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from vglint.index.description import documentation
from vglint.index.index import SourceFile
from vglint.model.outline import Definition, Kind
from vglint.model.roles import NOT_PRODUCTION
from vglint.model.words import words_of

_FILLER = frozenset(
    {"a", "an", "and", "for", "from", "in", "into", "of", "or", "the", "to", "with"}
)
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ions?|ings?|ers?|ies|ify|ed|es|(?<!s)s|e|y)$")
_IN_NAME, _ABBREVIATED, _IN_DOCUMENTATION, _NEARBY = 1.0, 0.6, 0.45, 0.3
# A hit far weaker than the best one only distracts.
_WEAKEST_SHARE = 0.25


class Hit(NamedTuple):
    file: SourceFile
    definition: Definition
    score: float


def search(files: Iterable[SourceFile], query: str) -> list[Hit]:
    """The best hit first. A word counts for more the fewer definitions have it."""
    words = _words(query)
    terms = list(dict.fromkeys(_stem(word) for word in words if word not in _FILLER))
    terms = terms or list(words)
    matches = [match for file in files for match in _matches_in(file, terms)]
    frequency = Counter(term for *_, strengths in matches for term in strengths)
    rarity = {term: 1 + math.log((1 + len(matches)) / count) for term, count in frequency.items()}
    hits = []
    for file, definition, strengths in matches:
        score = sum(rarity[term] * strength for term, strength in strengths.items())
        score *= len(strengths) / len(terms) * _prominence(file, definition, words, strengths)
        hits.append(Hit(file, definition, score))
    hits.sort(key=lambda hit: (-hit.score, hit.file.path, hit.definition.span))
    return [hit for hit in hits if hit.score >= hits[0].score * _WEAKEST_SHARE]


def _words(text: str) -> tuple[str, ...]:
    return (*words_of(text), *re.findall(r"\d+|[^\x00-\x7f]+", text.lower()))


@lru_cache(maxsize=65536)
def _stem(word: str) -> str:
    """Crude, but the query and the code are cut alike."""
    return re.sub(r"(?<=\w\w)(\w)\1$", r"\1", _ENDING.sub("", word))


def stems_of(text: str) -> set[str]:
    return set(map(_stem, _words(text)))


def _matches_in(
    file: SourceFile, terms: list[str]
) -> Iterator[tuple[SourceFile, Definition, dict[str, float]]]:
    text = (file.index.read(file.path) or "").lower() if file.definitions else ""
    may_be_documented = any(term in text for term in terms)
    in_path = stems_of(file.path.rpartition(".")[0])
    for definition in file.definitions:
        name = stems_of(definition.name)
        documented = stems_of(documentation(file, definition)) if may_be_documented else set()
        strengths = {
            term: strength
            for term in terms
            if (strength := _strength(term, definition.name, name, documented))
        }
        if strengths:
            nearby = (in_path | stems_of(definition.parent)).intersection(terms)
            yield file, definition, dict.fromkeys(nearby, _NEARBY) | strengths


def _strength(term: str, name: str, in_name: set[str], documented: set[str]) -> float:
    if term in in_name:
        return _IN_NAME
    is_inside = len(term) > 3 and term in name.lower().replace("_", "")
    if is_inside or any(_abbreviates(term, word) or _abbreviates(word, term) for word in in_name):
        return _ABBREVIATED
    return _IN_DOCUMENTATION if term in documented else 0


def _abbreviates(short: str, long: str) -> bool:
    return len(short) > 2 and long.startswith(short) and (len(short) > 3 or len(long) < 7)


def _prominence(
    file: SourceFile, definition: Definition, query: tuple[str, ...], strengths: dict[str, float]
) -> float:
    """Prefers short names, and what other code can reuse."""
    name = _words(definition.name)
    matched = sum(_stem(word) in strengths for word in name)
    weight = 0.6 + 0.4 * matched / max(1, len(name))
    if "".join(query) in ("".join(name), "".join(_words(definition.qualified_name))):
        weight *= 1.5
    if not definition.exported:
        weight *= 0.85
    if definition.kind in (Kind.VARIABLE, Kind.MODULE):
        weight *= 0.8
    return weight * 0.4 if file.roles_at(definition.span.row) & NOT_PRODUCTION else weight
