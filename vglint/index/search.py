"""Ranked search for definitions, by a name or by a description of what they do."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files as package_files
from typing import NamedTuple

from vglint.index.description import documentation, first_sentence, signature
from vglint.index.index import SourceFile
from vglint.index.mentions import mentioning, text_of
from vglint.model.outline import Definition, Kind
from vglint.model.roles import NOT_PRODUCTION
from vglint.model.words import word_set, words_of
from vglint.syntax.dialects import CODE

_FILLER = word_set(
    "a an and are as at be by do does for from has have how if in into is it its like may of on or"
    " such that the this to too was which with"
)
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ions?|ings?|ers?|ies|ify|ed|es|(?<!s)s|e|y)$")
# What a word is worth, by where it stands.
_IN_NAME, _ABBREVIATED, _IN_SUMMARY, _IN_SIGNATURE = 1.0, 0.6, 0.7, 0.45
_IN_DOCUMENTATION, _NEARBY, _IN_BODY = 0.35, 0.4, 0.3
_AS_A_SYNONYM = 0.75
# A long text has many words by chance.
_USUAL_DOCUMENTATION, _USUAL_BODY = 30, 40
_MOST_BODY_ROWS = 60
_OF_A_TYPE = 0.88
_KINDS = {
    Kind.FUNCTION: 1,
    Kind.METHOD: 0.8,
    Kind.CONSTANT: 0.75,
    Kind.VARIABLE: 0.65,
    Kind.MODULE: 0.5,
}
_MOST_RERANKED = 60
# A hit far weaker than the best one only distracts.
_WEAKEST_SHARE = 0.25


class Hit(NamedTuple):
    file: SourceFile
    definition: Definition
    score: float


class _Match(NamedTuple):
    file: SourceFile
    definition: Definition
    strengths: dict[str, float]
    """Of each of the query's terms that it has."""


def search(files: Iterable[SourceFile], query: str) -> list[Hit]:
    """The best hit first. A word counts for more the fewer definitions have it."""
    words = _words(query)
    stems = [_stem(word) for word in words if word not in _FILLER] or words
    terms = {stem: _synonyms().get(stem, frozenset()) for stem in stems}
    code = [file for file in files if file.language in CODE]
    matches = [match for file in code for match in _matches_in(file, terms)]
    total = sum(len(file.definitions) for file in code)
    frequency: Counter[str] = Counter()
    for match in matches:
        frequency.update(term for term, one in match.strengths.items() if one >= _NEARBY)
    rarity = {term: math.log(2 + total / (1 + frequency[term])) for term in terms}
    hits = []
    for file, definition, strengths in matches:
        score = sum(rarity[term] * strength for term, strength in strengths.items())
        score *= math.sqrt(sum(map(rarity.__getitem__, strengths)) / sum(rarity.values()))
        hits.append(Hit(file, definition, score * _prominence(file, definition, words, terms)))
    hits.sort(key=_rank)
    hits[:_MOST_RERANKED] = sorted(_reranked(hits[:_MOST_RERANKED]), key=_rank)
    return [hit for hit in hits if hit.score >= hits[0].score * _WEAKEST_SHARE]


def _rank(hit: Hit) -> tuple[object, ...]:
    return -hit.score, hit.file.path, hit.definition.span


def _reranked(hits: list[Hit]) -> Iterator[Hit]:
    """Many methods of one name must not crowd out the rest."""
    seen: Counter[str] = Counter()
    for hit in map(_with_users, hits):
        yield hit._replace(score=hit.score * (0.8 if seen[hit.definition.name] > 1 else 1))
        seen[hit.definition.name] += 1


def _with_users(hit: Hit) -> Hit:
    """What many files call is what the project reuses. A method's name may be anyone's."""
    if hit.definition.parent:
        return hit
    users = len(mentioning(hit.file.index, hit.file.language, [hit.definition.name]))
    return hit._replace(score=hit.score * (1 + 0.1 * math.log(min(max(users, 1), 20))))


def _words(text: str) -> tuple[str, ...]:
    return (*words_of(text), *re.findall(r"\d+|[^\x00-\x7f]+", text.lower()))


@lru_cache(maxsize=65536)
def _stem(word: str) -> str:
    """Crude, but the query and the code are cut alike."""
    return re.sub(r"(?<=\w\w)(\w)\1$", r"\1", _ENDING.sub("", word))


def stems_of(text: str) -> set[str]:
    return set(map(_stem, _words(text)))


@cache
def _synonyms() -> dict[str, frozenset[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for line in (package_files("vglint.index") / "data/synonyms.txt").read_text().splitlines():
        stems = set() if line.startswith("#") else stems_of(line)
        for stem in stems:
            found[stem] |= stems - {stem}
    return {stem: frozenset(others) for stem, others in found.items()}


def _matches_in(file: SourceFile, terms: dict[str, frozenset[str]]) -> Iterator[_Match]:
    text = text_of(file).lower()
    has_a_term = any(term in text for term in terms)
    in_path = stems_of("/".join(file.path.rpartition(".")[0].split("/")[-2:]))
    for definition in file.definitions:
        name = stems_of(definition.name)
        fields = [(_IN_NAME, name), *(_texts(file, definition, terms) if has_a_term else ())]
        strengths = {}
        for term, synonyms in terms.items():
            worths = [worth for worth, stems in fields if term in stems]
            worths += (
                worth * _AS_A_SYNONYM
                for worth, stems in fields[:2]
                if not synonyms.isdisjoint(stems)
            )
            if term not in name and _is_abbreviated(term, definition.name, name):
                worths.append(_ABBREVIATED)
            if worths:
                strengths[term] = max(worths)
        if strengths:
            for term in (in_path | stems_of(definition.parent)).intersection(terms):
                strengths[term] = max(strengths.get(term, 0), _NEARBY)
            yield _Match(file, definition, strengths)


def _texts(
    file: SourceFile, definition: Definition, terms: Iterable[str]
) -> Iterator[tuple[float, set[str]]]:
    """The stems of its summary and of its other texts, each with their worth."""
    documented = documentation(file, definition)
    yield _IN_SUMMARY, stems_of(first_sentence(documented)) if documented else set()
    last = min(definition.last_row, definition.span.row + _MOST_BODY_ROWS)
    body = " ".join(file.lines[definition.span.row - 1 : last])
    for worth, usual, text in (
        (_IN_DOCUMENTATION, _USUAL_DOCUMENTATION, documented),
        (_IN_BODY, _USUAL_BODY, body),
    ):
        if any(map(text.lower().__contains__, terms)):
            stems = stems_of(text)
            yield worth * min(1, math.sqrt(usual / len(stems))), stems
            if text is body:
                yield _IN_SIGNATURE, stems_of(signature(file, definition))


def _is_abbreviated(term: str, name: str, in_name: set[str]) -> bool:
    is_inside = len(term) > 3 and term in name.lower().replace("_", "")
    return is_inside or any(
        _abbreviates(term, word) or _abbreviates(word, term) for word in in_name
    )


def _abbreviates(short: str, long: str) -> bool:
    return len(short) > 2 and long.startswith(short) and (len(short) > 3 or len(long) < 7)


def _prominence(
    file: SourceFile,
    definition: Definition,
    query: tuple[str, ...],
    terms: dict[str, frozenset[str]],
) -> float:
    """Prefers names that say nothing but what was asked, and what other code can reuse."""
    name = _words(definition.name)
    wanted = {*terms, *_FILLER}.union(*terms.values())
    matched = sum(_stem(word) in wanted for word in name)
    weight = (0.65 + 0.35 * matched / max(1, len(name))) * _KINDS.get(definition.kind, _OF_A_TYPE)
    if "".join(query) in ("".join(name), "".join(_words(definition.qualified_name))):
        weight *= 2
    if not definition.exported:
        weight *= 0.75
    return weight * 0.4 if file.roles_at(definition.span.row) & NOT_PRODUCTION else weight
