"""Whether a trait or a macro may give a type a method that no impl of the project shows.

A trait's methods can be called only where the trait is in scope, so a file's imports tell much.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from vglint.index.index import Index, SourceFile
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
from vglint.semantic.terms import Form, Op, Term
from vglint.semantic.values import Value
from vglint.syntax.dialects import RUST

Written = tuple[SourceFile, Impl]
_USE = re.compile(rb"\buse\s[^;]*;")


class Gathered(NamedTuple):
    impls: dict[str, list[Written]]
    """By the name of their type."""
    in_traits: set[str]
    open_traits: set[str]
    in_macros: set[str]


@once
def of_project(index: Index) -> Gathered:
    found = Gathered(defaultdict(list), set(), set(), set())
    for file in index.files.values():
        if file.language == RUST and not file.is_vendored:
            declared = file.fact(declarations)
            found.in_traits.update(declared.in_traits)
            found.open_traits.update(declared.open_traits)
            found.in_macros.update(declared.in_macros)
            for impl in declared.impls:
                found.impls[impl.owner_name].append((file, impl))
    return found


def owner_of(evaluator: Evaluator, file: SourceFile, impl: Impl) -> Value | None:
    return evaluator.evaluate(impl.owner, names_of(file).value)


def trait_name(trait: Term) -> str:
    plain = trait.parts[0] if trait.op is Op.INDEX else trait
    return re.split("[ :]", plain.name)[-1]


def may_supply(evaluator: Evaluator, file: SourceFile, owner: Value, key: str) -> bool:
    """Whether a call of this name may reach something else than the type's own impls."""
    project, name = of_project(file.index), key.removesuffix(METHOD)
    if name in BLANKET_METHODS or not project.in_traits.isdisjoint((name, name + METHOD)):
        return True
    marks = owner.declaration.marks
    traits = [mark.removeprefix(DERIVE) for mark in marks if mark.startswith(DERIVE)]
    for home, impl in project.impls.get(owner.declaration.name, ()):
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
    return owner.declaration.name in project.in_macros or _sees_unknown_trait(names_of(file))


def is_written_elsewhere(evaluator: Evaluator, index: Index, owner: Value, key: str) -> bool:
    """In an impl that names the type in another way, or whose type is not known."""
    keys = (key, key + METHOD)
    for same in of_project(index).impls.values():
        for home, impl in same:
            if any(one.name in keys for one in impl.members):
                shape = owner_of(evaluator, home, impl)
                if shape is None or shape.declaration is owner.declaration:
                    return True
    return False


@once
def _sees_unknown_trait(names: FileNames) -> bool:
    """Whether a trait whose methods are not all known is in scope."""
    resolver, open_traits = resolver_of(names.file.index), of_project(names.file.index).open_traits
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
        if seen & open_traits or any(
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
    """An import that the code never mentions is a trait, there for its methods alone."""
    if not use.path[-1][0].isupper() or _is_harmless(use):
        return False
    meanings = resolver_of(user.index).follow_use(place, use).meanings
    is_foreign = not meanings or Unknown.ANYTHING in meanings
    return is_foreign and (use.name == "_" or use.name not in _words(place.file))


@once
def _words(file: SourceFile) -> set[str]:
    code = _USE.sub(b"", code_only((file.index.read(file.path) or "").encode()))
    return {word.decode() for word in re.findall(rb"\b[A-Z]\w*", code)}
