"""Whether a trait or a macro may give a type a method that no impl of the project shows.

A trait's methods can be called only where the trait is in scope, so a file's imports tell much.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from typing import Any

from vglint.index.index import Index, SourceFile
from vglint.index.tables import Table
from vglint.languages.rust.masking import code_only
from vglint.languages.rust.resolution.known import (
    BLANKET_METHODS,
    BOUNDED_TRAITS,
    INERT_TRAITS,
    STANDARD_CRATES,
)
from vglint.languages.rust.resolution.places import Place
from vglint.languages.rust.resolution.resolver import Named, Unknown, resolver_of
from vglint.languages.rust.resolution.use_trees import GLOB, Use
from vglint.languages.rust.types.declarations import DERIVE, Impl, declarations
from vglint.languages.rust.types.lowering import METHOD
from vglint.languages.rust.types.namespaces import FileNames, names_of
from vglint.model.memo import once
from vglint.semantic.evaluator import Evaluator
from vglint.semantic.language import source_of
from vglint.semantic.terms import Form, Op, Term
from vglint.semantic.values import Value
from vglint.syntax.dialects import RUST

Written = tuple[SourceFile, Impl]
_USE = re.compile(rb"\buse\s[^;]*;")


class Mention(Enum):
    """Where the project has a name."""

    IN_A_TRAIT = auto()
    AS_AN_OPEN_TRAIT = auto()
    IN_A_MACRO = auto()


@Table
def _mentions(file: SourceFile) -> Iterator[tuple[tuple[Mention, str], None]]:
    declared = file.fact(declarations)
    groups = (declared.in_traits, declared.open_traits, declared.in_macros)
    pairs = zip(Mention, groups, strict=True)
    return (((mention, name), None) for mention, names in pairs for name in set(names))


@Table
def _by_owner(file: SourceFile) -> Iterator[tuple[str, Impl]]:
    return ((impl.owner_name, impl) for impl in file.fact(declarations).impls)


@Table
def _by_member(file: SourceFile) -> Iterator[tuple[str, Impl]]:
    return ((one.name, impl) for impl in file.fact(declarations).impls for one in impl.members)


def is_mentioned(index: Index, mention: Mention, name: str) -> bool:
    key = (mention, name)
    return key in _mentions.rows(index, RUST) or key in _of_excluded(index, _mentions)


def impls_of(index: Index, name: str) -> list[Written]:
    """Those for any type so named."""
    return _find(index, _by_owner, name)


def _find(index: Index, table: Table[str, Impl], key: str) -> list[Written]:
    return [*table.find(index, RUST, key), *_of_excluded(index, table).get(key, ())]


@once
def _of_excluded(index: Index, table: Table[Any, Any]) -> dict[Any, list[tuple[SourceFile, Any]]]:
    """An excluded file is compiled all the same."""
    rows = defaultdict(list)
    for file in index.foreign_files(RUST):
        for key, value in () if file.is_vendored else table.rows_of(file):
            rows[key].append((file, value))
    return dict(rows)


def owner_of(evaluator: Evaluator, file: SourceFile, impl: Impl) -> Value | None:
    return evaluator.evaluate(impl.owner, names_of(file).value)


def trait_name(trait: Term) -> str:
    plain = trait.parts[0] if trait.op is Op.INDEX else trait
    return re.split("[ :]", plain.name)[-1]


def may_supply(evaluator: Evaluator, file: SourceFile, owner: Value, key: str) -> bool:
    """Whether a call of this name may reach something else than the type's own impls."""
    index, name = file.index, key.removesuffix(METHOD)
    is_in_a_trait = any(
        is_mentioned(index, Mention.IN_A_TRAIT, one) for one in (name, name + METHOD)
    )
    if name in BLANKET_METHODS or is_in_a_trait:
        return True
    marks = owner.declaration.marks
    traits = [mark.removeprefix(DERIVE) for mark in marks if mark.startswith(DERIVE)]
    for home, impl in impls_of(index, owner.declaration.name):
        shape = owner_of(evaluator, home, impl)
        if shape and shape.declaration is not owner.declaration:
            continue
        own = impl.trait and evaluator.evaluate(impl.trait, names_of(home).value)
        if impl.is_open:
            return True
        if impl.trait and not (own and own.form is Form.INTERFACE):
            traits.append(trait_name(impl.trait))
    if any(name in INERT_TRAITS.get(one, name).split() for one in traits):
        return True
    is_in_a_macro = is_mentioned(index, Mention.IN_A_MACRO, owner.declaration.name)
    return is_in_a_macro or _sees_unknown_trait(names_of(file))


def is_written_elsewhere(evaluator: Evaluator, index: Index, owner: Value, key: str) -> bool:
    """In an impl that names the type in another way, or whose type is not known."""
    written = (*_find(index, _by_member, key), *_find(index, _by_member, key + METHOD))
    shapes = (owner_of(evaluator, home, impl) for home, impl in written)
    return any(shape is None or shape.declaration is owner.declaration for shape in shapes)


@once
def _sees_unknown_trait(names: FileNames) -> bool:
    """Whether a trait whose methods are not all known is in scope."""
    index = names.file.index
    resolver = resolver_of(index)
    for place in names.places.values():
        sources = [place]
        for _, use, source in resolver.globs(place, place):
            if isinstance(source, Place):
                sources.append(source)
            elif not isinstance(source, Named) and not _is_harmless(use):
                return True
        seen = {use.path[-1] for _, use in _imports(sources)}.union(
            *(one.scope.items for one in sources)
        )
        if any(is_mentioned(index, Mention.AS_AN_OPEN_TRAIT, one) for one in seen) or any(
            _is_unknown_trait(names.file, part, use) for part, use in _imports(sources)
        ):
            return True
    return False


def _imports(places: list[Place]) -> Iterator[tuple[Place, Use]]:
    parts = (part for place in places for part in place.parts)
    return ((part, use) for part in parts for use in part.scope.uses if use.name != GLOB)


def _is_harmless(use: Use) -> bool:
    return use.path[0] in STANDARD_CRATES or bool(BOUNDED_TRAITS.fullmatch(use.path[-1]))


def _is_unknown_trait(user: SourceFile, place: Place, use: Use) -> bool:
    """An import is a trait if it is a bound, or if the code never mentions it."""
    if not use.path[-1][0].isupper() or _is_harmless(use):
        return False
    meanings = resolver_of(user.index).follow_use(place, use).meanings
    is_foreign = not meanings or Unknown.ANYTHING in meanings
    return is_foreign and (use.name not in _words(place.file) or use.name in _bounds(place.file))


@once
def _bounds(file: SourceFile) -> set[str]:
    source = source_of(file)
    bounds = (one for listing in source.nodes("trait_bounds") for one in listing.named_children)
    return {source.word_at(one.start_byte) for one in bounds} - INERT_TRAITS.keys()


@once
def _words(file: SourceFile) -> set[str]:
    code = _USE.sub(b"", code_only((file.index.read(file.path) or "").encode()))
    return {word.decode() for word in re.findall(rb"\b[A-Z]\w*", code)}
