"""Telling a base class, whose methods others fill in, from a concrete one."""

import re

from vglint.api import PYTHON, TYPESCRIPT, Index, Node, Source, fact, once
from vglint.model.words import words_of

from .wording import addresses_subclasses

_BASE_WORDS = frozenset({"base", "abstract", "mixin", "interface", "protocol", "generic", "abc"})


@fact(PYTHON, TYPESCRIPT)
def extended_classes(source: Source) -> list[str]:
    """The names that the file's classes inherit from."""
    if source.language == PYTHON:
        clauses = [source.field(one, "superclasses") for one in source.nodes("class_definition")]
    else:
        clauses = [source.field(one, "value") for one in source.nodes("extends_clause")]
    return sorted(set(re.findall(r"(?<=[(, .\n])[A-Z_]\w*(?=[,)\[\s])", f" {' '.join(clauses)} ")))


@once
def extended_anywhere(index: Index, language: str) -> set[str]:
    files = (file for file in index.own_files if file.language == language)
    return {name for file in files for name in file.fact(extended_classes)}


def has_base_name(name: str) -> bool:
    return not _BASE_WORDS.isdisjoint(words_of(name)) or bool(re.match(r"I[A-Z][a-z]|_", name))


@once
def looks_like_a_base(source: Source, owner: Node) -> bool:
    """By what the class says of itself, or because it has no working method at all."""
    text = source.text(owner)
    body = source.field(owner, "body")
    head = text.removesuffix(body)
    return bool(
        addresses_subclasses(text)
        or re.search(r"\bABC|\bGeneric\[", head)
        or re.search(r"(?i)\b(?:interface|base|mixin|protocol)\b", body[:300])
        or not (_inherits(source, owner) or _has_working_method(source, owner))
    )


@once
def members_used(source: Source, owner: Node) -> set[str]:
    return set(re.findall(r"\b(?:self|cls|this)\.(\w+)", source.text(owner)))


def _inherits(source: Source, owner: Node) -> bool:
    if source.language == PYTHON:
        return source.field(owner, "superclasses") not in ("", "()", "(object)")
    return any(child.type == "class_heritage" for child in owner.children)


def _has_working_method(source: Source, owner: Node) -> bool:
    return bool(re.search(r"\breturn\b|\b(?:self|this)\.\w", source.text(owner)))
