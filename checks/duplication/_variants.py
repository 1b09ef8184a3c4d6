"""Copies that a project keeps on purpose."""

import re
from itertools import takewhile
from typing import Any

from vglint.api import GO, PYTHON, RUST, Kind, Role, SourceFile, once
from vglint.languages.homes import build_conditions, home_of, may_import
from vglint.languages.python.roles import top_package
from vglint.syntax.dialects import NOTEBOOK

from ._layers import are_parallel
from ._member import Member
from ._names import words

_FROZEN = re.compile(
    r"(?:^|/)_?(?:migrations?|migrate|alembic|locales?|templates?|template-[\w-]+|archived?|deprecated|legacy)/"
    r"|\.(?:pyi|d\.[cm]?ts)$"
)
_SERVED = re.compile(r"(?:^|/)(?:assets|build|public|static)/|bundle")
_BUNDLE_LINES = 1500
# One of these on one side marks a variant.
_VARIANT = re.compile(
    r"v\d.*|async|asyncio|aio|blocking|legacy|deprecated|compat|fallback|polyfill|incubating|alt"
    r"|windows|win32|unix|posix|linux|darwin|macos|(?:free|open|net)?bsd|wasm|wasi|android|ios"
    r"|amd64|arm64|aarch64|x86"
)
_UNIX_TIME = re.compile(r"unix_?(?=time|epoch|sec|milli|ms|nano|now)", re.IGNORECASE)
# These have other meanings too, so each side needs one of the same kind.
_ALTERNATIVES = [
    frozenset(words(line))
    for line in (
        "browser bun deno edge native node web",
        "cjs esm mjs umd",
        "dev development local prod production staging",
        "mac osx win",
    )
]
_FLAVOUR = re.compile(r"\.(?:browser|dev|development|native|prod|production|staging|web)$")
_EXCUSE = re.compile(
    r"@deprecated|#\[deprecated|\bDeprecated\b|DeprecationWarning"
    r"|(?i:(?:intentional|deliberate)(?:ly)? (?:a )?(?:duplicat|cop)"
    r"|(?:duplicated|copied|local|inlined?)\b.{0,80} to (?:avoid|break|prevent)"
    r"|(?:avoids?|without|break) (?:\w+ ){0,3}(?:import|depend|circular|cycl))"
)
_EXCUSE_CUES = ("deprecat", "intention", "deliberat", "avoid", "break", "prevent", "without")
# An attribute's middle lines end in a comma.
_REMARK = re.compile(r"\s*(?:[#/*@]|\)+\]|.*,$)")
_CFG = re.compile(r"#\[cfg\(.*")


@once
def is_frozen(file: SourceFile) -> bool:
    """Whether the file must stand alone, like a migration, or only repeats code elsewhere."""
    is_long_script = file.dialect == "js" and file.line_count > _BUNDLE_LINES
    return file.dialect == NOTEBOOK or bool(
        _FROZEN.search(file.path) or (is_long_script and _SERVED.search(file.path))
    )


@once
def _is_excused(member: Member[Any]) -> bool:
    """Whether it says that it is on its way out, or a copy on purpose."""
    file, definition = member.file, member.definition
    # A Python docstring follows the name, or the value of a constant.
    opening = file.lines[
        definition.first_row - 1 : definition.span.row + 2 * (file.language == PYTHON)
    ]
    text = "\n".join([remarks_above(file, definition.first_row), *opening])
    return any(cue in text.lower() for cue in _EXCUSE_CUES) and bool(_EXCUSE.search(text))


def are_kept_apart(one: Member[Any], other: Member[Any]) -> bool:
    first, second = one.file, other.file
    if first is second:
        # One name bound twice is an overload, or the branches of a condition.
        if one.definition.qualified_name == other.definition.qualified_name:
            return True
    elif not (may_use(one, other) or may_use(other, one)) or _are_apart(first, second):
        return True
    if _is_excused(one) or _is_excused(other):
        return True
    if words(one.name) == words(other.name) and are_parallel(first, second):
        return True
    return _conditions(one) != _conditions(other) or _are_variants(_labels(one), _labels(other))


def are_files_kept_apart(new: SourceFile, old: SourceFile) -> bool:
    if build_conditions(new) != build_conditions(old) or _are_apart(new, old):
        return True
    return is_frozen(new) or is_frozen(old) or not may_import(new, old)


def may_use(user: Member[Any], used: Member[Any]) -> bool:
    """What another package keeps private is copied so that it can stay so."""
    is_visible = home_of(user.file) == home_of(used.file) or _is_public(used)
    is_built = build_conditions(used.file) <= build_conditions(user.file)
    return is_visible and is_built and may_import(user.file, used.file)


@once
def _is_public(member: Member[Any]) -> bool:
    return member.definition.exported and "pub(" not in member.modifiers


def _are_apart(one: SourceFile, other: SourceFile) -> bool:
    stems = [file.path.rpartition(".")[0] for file in (one, other)]
    if len({_FLAVOUR.sub("", stem) for stem in stems}) == 1:
        return True  # One is compiled from the other, or stands in for it in some builds.
    if _is_published_client(one, other) or _is_published_client(other, one):
        return True
    return one.folder != other.folder and (is_lone_script(one) or is_lone_script(other))


def _is_published_client(client: SourceFile, server: SourceFile) -> bool:
    """Its users cannot import Go's `internal`, and the server must be free to change without it."""
    outside, inside = client.folder.split("/"), server.folder.split("/")
    is_client = client.language == GO and ("client" in outside or "sdk" in outside)
    return is_client and "internal" in inside and "internal" not in outside


def is_lone_script(file: SourceFile) -> bool:
    is_program = file.language == PYTHON and Role.CLI in file.roles
    return is_program and bool(file.folder) and top_package(file.index, file.folder) is None


@once
def _conditions(member: Member[Any]) -> set[str]:
    """Each `cfg` on a Rust item, or on an inline module around it."""
    file, definition = member.file, member.definition
    if file.language != RUST:
        return set()
    rows = [definition.first_row]
    if definition.parent:
        rows += (
            module.first_row
            for module in file.definitions
            if module.kind is Kind.MODULE
            and module.first_row <= definition.first_row <= module.last_row
        )
    return {cfg for row in rows for cfg in _CFG.findall(remarks_above(file, row))}


def remarks_above(file: SourceFile, row: int) -> str:
    """The comments and attributes that stand on the item in a row."""
    above = reversed(file.lines[max(0, row - 40) : row - 1])
    return "\n".join(takewhile(_REMARK.match, above))


@once
def _labels(member: Member[Any]) -> frozenset[str]:
    name = _UNIX_TIME.sub("", member.definition.qualified_name)
    return frozenset(words(member.file.path) + words(name))


def _are_variants(one: frozenset[str], other: frozenset[str]) -> bool:
    return any(map(_VARIANT.fullmatch, one ^ other)) or any(
        kind & (one - other) and kind & (other - one) for kind in _ALTERNATIVES
    )
