"""Literals that are secrets because of the name or the call that they are given to."""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple

from vglint.api import GO, PYTHON, RUST, TEXT, TYPESCRIPT, Source
from vglint.model.words import words_of
from vglint.syntax.literals import Literal, Use, Way, literals_between, uses_of

from .._words import cue_offsets, has_cue, lowered
from ._names import what_it_holds
from ._values import Strength, could_be_secret, is_blank_to_fill, is_secret, strength_of


class NamedSecret(NamedTuple):
    start: int
    end: int
    name: str
    """Of the variable, field or function."""
    strength: Strength
    is_fallback: bool = False


_NAME_CUES = (b"secret", b"pass", b"pwd", b"token", b"key", b"authorization")
_NAME_END = (
    rb"(?:secret|pass(?:word|wd|phrase)?|pwd|token|(?<=[\w-])key|authorization)"
    rb"(?:_(?:base|default|fallback|dev|prod|value|bytes))?\d?"
    rb"(?=[\"'\]) ]{0,3}[=:|?!,(o.>v\n])(?!\w)"
)
# The rest of a line, and the next ones while it is plainly unfinished.
_REACH = (
    rb"(?:[^\n]{0,160}(?:(?<=[=(:|?])\s{1,80}|(?<=[\"'],)\s{1,80}|\s{1,80}(?=[.|?]))){0,2}.{0,160}"
)
_OWNERS = {
    PYTHON: ("function_definition", "class_definition"),
    RUST: ("function_item",),
    GO: ("function_declaration",),
    TYPESCRIPT: ("function_declaration",),
}
_NAME_BYTES = f"{string.ascii_letters}{string.digits}_-".encode()
_LONGEST_NAME = 80
_LONGEST_CALL = 600
_LONGEST_TABLE = 1000

# A word that the file must have, the callee, and the position of its key.
_KEYED_CALLS = (
    (b"jwt", r"jwt\.(?:sign|verify|encode|decode)|jwtverify", 1),
    (b"jwt", r"\.signedstring", 0),
    # This is Node's. A function that is spelt otherwise takes other arguments.
    (b"hmac", r"(?-i:createHmac)", 1),
    (b"hmac", r"hmac\.new|hmac\w{0,20}::new_from_slice", None),
    (b"cookie", r"cookieparser|newcookiestore|cookie\.newstore", 0),
    (b"fernet", r"fernet", 0),
)
_KEYED_BY_NAME = r"(?i)(?:from_secret|(?:set|with)_?(?:password|api_?key|secret))$"
_SEARCH_WIDGET = rb"(?i)algolia|indexName|docsearch"

_SETTING = (
    rb"[\"']?(?:[ \t]*=[ \t]*|:[ \t]+|:(?=[\"'])|(?P<fallback>:[-=]))"
    rb"(?:\"(?P<a>[^\"\n]{1,500})\"|'(?P<b>[^'\n]{1,500})'"
    rb"|(?P<c>[^\s\"'`,;}]{1,500}+)(?=[}\"']|[ \t]*(?:$|#|\\$))"
    # In a shell, a variable may be set for just the command that follows.
    rb"|(?<=[A-Z]=)(?P<d>[\w+/=-]{20,500}+)(?= [\w./]))"
    # In XML, it is an element's text or a pair of attributes.
    rb"|>(?P<e>[^<\s]{1,500}+)(?=</)|\" value=\"(?P<f>[^\"\n]{1,500})\""
)


def bindings(source: Source) -> Iterator[NamedSecret]:
    found = _in_settings(source) if source.language == TEXT else _in_code(source)
    for binding in found:
        around = source.data[max(0, binding.start - 200) : binding.end + 200]
        if binding.name not in ("apiKey", "x-algolia-api-key") or not re.search(
            _SEARCH_WIDGET, around
        ):
            yield binding


def _secret_names(source: Source) -> Iterator[tuple[str, int]]:
    """Each word that could name a secret and has something after it, and where it ends."""
    name_end, text = re.compile(_NAME_END), lowered(source)
    for offset in cue_offsets(source, *_NAME_CUES):
        if match := name_end.match(text, offset):
            end = match.end()
            before = source.data[max(0, end - _LONGEST_NAME) : end]
            name = before[len(before.rstrip(_NAME_BYTES)) :].decode()
            if what_it_holds(name):
                yield name, end


def _in_settings(source: Source) -> Iterator[NamedSecret]:
    for name, end in _secret_names(source):
        match = re.compile(_SETTING, re.MULTILINE).match(source.data, end)
        if not match or not match.lastgroup:
            continue
        value = match[match.lastgroup].decode(errors="replace")
        if not could_be_secret(value) or not is_secret(name, value, Way.FIELD):
            continue
        strength = strength_of(value)
        # Comments and prose show how to fill a setting in.
        line = source.lines[source.span_between(end, end).row - 1][:_LONGEST_CALL].lstrip()
        if strength is not Strength.RANDOM and _is_expanded(source.data, end - len(name), match):
            continue
        is_advice = source.dialect == "instructions" or line.startswith(("#", ";", "//", "echo"))
        is_advice |= is_blank_to_fill(name, value) and not match["fallback"]
        if strength is Strength.RANDOM or not is_advice:
            yield NamedSecret(*match.span(match.lastgroup), name, strength, bool(match["fallback"]))


def _is_expanded(data: bytes, name_start: int, setting: re.Match[bytes]) -> bool:
    """In a shell, `"$TOKEN" = "x"` compares."""
    return data[name_start - 1 : name_start] == b"$" and not setting["fallback"]


def _is_for_tests(source: Source, literal: Literal) -> bool:
    """Such as `get_test_settings` or `TestingConfig`, which sit among the real ones."""
    owner = source.enclosing(literal.node, *_OWNERS[source.language])
    words = words_of(source.field(owner, "name")) if owner else ()
    return bool({"test", "testing"}.intersection(words))


def _is_in_a_template(source: Source, literal: Literal) -> bool:
    """The `env` of another program's settings, which the code writes out for its user."""
    lead = source.data[max(0, literal.start - _LONGEST_TABLE) : literal.start]
    return bool(re.search(rb"\benv[\"']?: \{[^{}]*\Z", lead))


def _in_code(source: Source) -> Iterator[NamedSecret]:
    near: dict[int, Literal] = {}
    for start, end in _likely_ranges(source):
        near.update((one.start, one) for one in literals_between(source, start, end))
    for literal in near.values():
        if not could_be_secret(literal.text):
            continue
        is_fallback = False
        for use in uses_of(source, literal):
            is_fallback |= use.way is Way.ENVIRONMENT
            if _is_secret_use(use, literal.text):
                strength = strength_of(literal.text)
                if strength is not Strength.RANDOM and _is_for_tests(source, literal):
                    break
                if is_blank_to_fill(use.name, literal.text) and _is_in_a_template(source, literal):
                    break
                name = re.sub(r"(?s).*[^\w.:-]\.?", "", use.name)
                yield NamedSecret(literal.start, literal.end, name, strength, is_fallback)
                break


def _likely_ranges(source: Source) -> Iterator[tuple[int, int]]:
    for _, end in _secret_names(source):
        reach = re.compile(_REACH).match(source.data, end)
        if reach and re.search(rb"[\"'`]", reach[0]):
            yield reach.span()
    for word, callee, _ in _KEYED_CALLS:
        if has_cue(source, word):
            for match in re.finditer(rf"(?:{callee.lower()})\(".encode(), lowered(source)):
                yield match.end(), match.end() + _LONGEST_CALL


def _is_secret_use(use: Use, value: str) -> bool:
    if use.way is not Way.ARGUMENT:
        return is_secret(use.name, value, use.way)
    if use.position == 0 and re.search(_KEYED_BY_NAME, use.name):
        return use.name.endswith("from_secret") or is_secret("secret", value, Way.FIELD)
    for _, callee, position in _KEYED_CALLS:
        if re.search(rf"(?i)(?:{callee})$", use.name):
            # Python's `hmac.new` takes its key first, and Go's `hmac.New` second.
            return use.position == (use.name.endswith("New") if position is None else position)
    return False
