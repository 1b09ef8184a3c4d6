import re
from collections.abc import Iterator
from zlib import crc32

from vglint.api import (
    GO,
    RUST,
    Diagnostic,
    Index,
    Kind,
    Source,
    SourceFile,
    fact,
    once,
    project_rule,
)
from vglint.syntax.outline import definitions

from ._canonical_copy import is_shared_place
from ._layers import are_independent
from ._meaning import mean_the_same
from ._member import Entry, Member
from ._names import words
from ._report import copies
from ._search import Search
from ._shapes import shapes
from ._tokens import LITERAL, PROSE, tokens, without_text
from ._variants import is_lone_script

Constant = Member[Entry]

# Frameworks read these from each route or page.
_CONVENTIONS = frozenset(
    {
        "contentType",
        "dynamicParams",
        "fetchCache",
        "maxDuration",
        "preferredRegion",
        "trailingSlash",
    }
)
_LITERAL = re.compile(rf"[{LITERAL}{PROSE}](?!0$)\d+|(?![01]$)\d\w*")
_DEPENDS_ON_PLACE = frozenset(
    {
        "__file__",
        "__name__",
        "__dirname",
        "import",
        "iota",
        "env",
        "include_str",
        "include_bytes",
    }
)
# A name with more values than this is a setting that each module has for itself.
_MOST_VALUES = 2
_MIRROR = re.compile(
    r"(?i)\s*(?://|#|/?\*).*(?:\b(?:mirror(?:s|ed)|duplicated)\b|can(?:no|')t import)"
)
_ROWS_READ = 15
# Each service or plugin is tuned by itself.
_KNOBS = frozenset(
    words("attempts backoff delay expiration expiry interval retries retry timeout ttl workers")
)
_SETTINGS = frozenset({"config", "defaults", "settings"})
_ENVIRONMENTS = ("environments", "envs", "settings")
_DIGIT_GROUP = re.compile(r"(?<=\d)_(?=\d{3})")


@fact(in_tests=False)
def exported_constants(source: Source) -> list[Entry]:
    return [
        Entry(position, (crc32(one.name.encode()),))
        for position, one in enumerate(definitions(source))
        if one.kind is Kind.CONSTANT and one.exported and not one.parent
    ]


@once
def _value(constant: Constant) -> tuple[str, ...]:
    """Empty unless it is made of literals that say something."""
    annotation, _, code = without_text(constant.text, constant.file.language).partition("=")
    if constant.file.language == GO and annotation.strip()[:1].isupper():
        return ()  # One of an enumeration, which belongs to its package's own type.
    value = tokens(_DIGIT_GROUP.sub("", code).replace(" as const", ""))
    is_telling = any(map(_LITERAL.fullmatch, value)) and _DEPENDS_ON_PLACE.isdisjoint(value)
    return tuple(value) if is_telling and "=>" not in code else ()


def _matches(one: Constant, other: Constant) -> bool:
    name = one.name
    is_distinctive = len(words(name)) > 1 or (name.isupper() and len(name) > 3)
    if one.file.language == RUST and len(words(name)) == 1:
        return False  # Its module is the rest of its name, as in `bar::FULL`.
    if all(is_lone_script(each.file) for each in (one, other)) or _are_environments(one, other):
        return False
    if name in _CONVENTIONS or not is_distinctive or _are_tuned_apart(one, other):
        return False
    if "version" in words(name) or _is_mirrored(one) or _is_mirrored(other):
        return False
    if are_independent(one.file, other.file):
        return False  # One value is not worth a dependency.
    value = _value(one)
    if not value or value != _value(other):
        return False
    return _CONSTANTS.namesakes(one) <= _MOST_VALUES and mean_the_same(one, other, value)


def _are_environments(one: Constant, other: Constant) -> bool:
    """Files such as `settings/ci.py` and `settings/main.py`, of which only one is ever loaded."""
    folder = one.file.folder
    return folder == other.file.folder and folder.rpartition("/")[2] in _ENVIRONMENTS


def _is_mirrored(constant: Constant) -> bool:
    """By a comment at the top of its file, or over its group."""
    lines, row = constant.file.lines, constant.definition.first_row
    nearby = (*lines[:_ROWS_READ], *lines[max(0, row - _ROWS_READ) : row])
    return any(map(_MIRROR.match, nearby))


def _are_tuned_apart(one: Constant, other: Constant) -> bool:
    """Whether they are settings of two services or plugins, and neither is the project's own."""
    if _KNOBS.isdisjoint(words(one.name)) or _is_central(one.file) or _is_central(other.file):
        return False
    first, second = (
        {each.name for each in file.definitions if each.kind is not Kind.CONSTANT}
        for file in (one.file, other.file)
    )
    return one.file.folder != other.file.folder or len(first & second) > 1


def _is_central(file: SourceFile) -> bool:
    return is_shared_place(file) or not _SETTINGS.isdisjoint(words(file.path))


def _describe(copy: Constant, kept: Constant) -> str:
    return f"`{copy.name}` is also defined, with the same value, in {kept.file.path}"


_CONSTANTS: Search[Entry] = Search(
    exported_constants, lambda one, other: one.keys == other.keys, _matches, _value
)


@project_rule(
    "duplicate-constant", group="duplication", facts=(exported_constants, shapes), clustered=True
)
def duplicate_constant(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """An exported constant whose name and value are defined twice.

    ## Why it matters
    Whoever changes one will not know of the other.

    ## Bad
    ```python uploads.py
    MAX_UPLOAD_BYTES = 10 * 1024 * 1024
    ```
    ```python views.py
    MAX_UPLOAD_BYTES = 10 * 1024 * 1024
    ```

    ## Good
    ```python views.py
    from uploads import MAX_UPLOAD_BYTES
    ```

    ## Limits
    Values such as 0, 1, `true` and empty ones are too often equal by chance. Names that a
    framework reads from each route or that have other values elsewhere, settings for different
    environments, a timeout or retry count that two services each set, version numbers, a copy that
    says it mirrors another, and packages of which neither uses the other are left alone.
    """
    for constant in _CONSTANTS.suspects(file):
        yield from copies(_CONSTANTS, constant, _describe)
