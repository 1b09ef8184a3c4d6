"""Functions that have no body by design, or whose body is a default for others to replace."""

import re

from vglint.api import GO, PYTHON, RUST, TYPESCRIPT, Index, Node, Source, fact, once
from vglint.languages.rust.types.items import attributed
from vglint.model.words import word_set, words_of
from vglint.syntax import code, kinds

_DECLARING = re.compile(r"(?i)@[\w.]*(?:abstract|overload|dispatch|hookspec|deprecated)")
# Any other decorator may supply the body, or use the function only as a token.
_TRANSPARENT = re.compile(
    r"@(?:\w+\.)*(?:staticmethod|classmethod|(?:cached_)?property|override|(?:lru_)?cache"
    r"|get|post|put|patch|delete|route|command|task|tool)\b"
)
_STAND_INS = word_set("mock fake dummy stub stubs null nil nop noop empty unimplemented disabled")
_BASES = word_set("base abstract mixin interface protocol")
_SCOPES = kinds.FUNCTIONS | kinds.TYPES | {"object"}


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


def owner_of(source: Source, function: Node) -> Node | None:
    scope = code.around(source, function, _SCOPES)
    return scope if scope and scope.type in kinds.TYPES else None


def owner_name(source: Source, function: Node) -> str:
    if owner := owner_of(source, function):
        return source.field(owner, "name") or source.field(owner, "type").partition("<")[0]
    return "".join(re.findall(r"(\w+)(?:\[[^\]]*\])?\s*\)$", source.field(function, "receiver")))


def is_stand_in(name: str) -> bool:
    """A null object or a mock has no behaviour by design."""
    return not _STAND_INS.isdisjoint(words_of(name.replace("NoOp", "Noop")))


def is_declaration(source: Source, function: Node) -> bool:
    owner = owner_of(source, function)
    tests = (source.text(test) for test, _ in code.branches_around(source, function))
    return (
        any(map(_DECLARING.match, _decorators(source, function)))
        or bool(
            owner and re.search(r"\b(?:Protocol|Interface)\b", source.field(owner, "superclasses"))
        )
        or any(one.endswith("TYPE_CHECKING") for one in tests)
        or is_stand_in(owner_name(source, function))
    )


def is_conditional(source: Source, function: Node) -> bool:
    """Whether it is compiled only for some platforms or features."""
    if source.language != RUST:
        return source.language == GO and source.has(b"//go:build ", b"// +build ")
    item: Node | None = function
    while item:
        if any(one == item and how.is_conditional for one, how in attributed(source, item.parent)):
            return True
        item = source.enclosing(item, "impl_item", "mod_item", "function_item")
    return source.has(b"#![cfg(")


def is_replaceable(source: Source, function: Node) -> bool:
    """Whether its place shows it to be a default, or the refusal of an operation."""
    name, scope = code.function_name(source, function), code.around(source, function, _SCOPES)
    if (
        not name
        or (scope and scope.type not in kinds.TYPES)
        or (scope and scope.type == "trait_item")
    ):
        return True
    if source.language == GO:
        # A method that does not even name its receiver is there only to satisfy an interface.
        return bool(re.fullmatch(r"\(\*?\w+\)", source.field(function, "receiver")))
    is_special = name.startswith("_" if scope else "__") or name == "constructor"
    is_a_choice = code.around(source, function, kinds.BRANCHES | kinds.HANDLERS) is not None
    is_wrapped = not all(map(_TRANSPARENT.match, _decorators(source, function)))
    return (
        is_special or is_a_choice or is_wrapped or bool(scope and _is_a_base(source, scope, name))
    )


def is_named_as_a_base(name: str) -> bool:
    """`NoAuth` fills the slot of a feature that is off, so most of its methods are never called."""
    return not _BASES.isdisjoint(words_of(name)) or bool(
        re.match(r"(?:I|No)[A-Z](?!ql)[a-z]|_", name)
    )


def _is_a_base(source: Source, owner: Node, method: str) -> bool:
    """By its name or its bases, because it calls the missing method, or has no working one."""
    name = source.field(owner, "name") or source.field(owner, "type")
    if is_named_as_a_base(name):
        return True
    if source.language == RUST:
        return False
    text = source.text(owner)
    head = text.removesuffix(source.field(owner, "body"))
    if re.search(r"\bABC|\bGeneric\[|^abstract ", head) or re.search(
        rf"\b(?:self|cls|this)\.{method}\b", text
    ):
        return True
    inherits = re.search(r"\((?!object\)|\))| extends | implements ", head)
    return not inherits and not re.search(r"\breturn\b|\b(?:self|this)\.\w", text)


def _decorators(source: Source, function: Node) -> list[str]:
    holder = function.parent if source.language == PYTHON else None
    return [source.text(one) for one in code.code_in(holder) if one.type == "decorator"]
