"""What the macros, derives and attributes of a file may add to it. Read only on suspicion."""

import re
from collections.abc import Iterator

from msgspec import Struct

from vglint.languages.rust.attributes import attributes
from vglint.languages.rust.masking import code_only
from vglint.languages.rust.meta import parse_meta, unfold
from vglint.languages.rust.resolution.known import (
    AFFIXING_ATTRIBUTES,
    AFFIXING_DERIVES,
    EXPRESSION_MACROS,
    PLAIN_ATTRIBUTES,
    PLAIN_DERIVES,
)
from vglint.languages.rust.resolution.scopes import MACRO_DEFINITION, layout
from vglint.languages.rust.resolution.surface import surface
from vglint.languages.rust.resolution.use_trees import NAME
from vglint.syntax.dialects import RUST
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

# A word that a path goes on from is being used, not defined.
_DEFINABLE = re.compile(rb"(?<![\w$\x80-\xff])(" + NAME + rb")(?!::[^{<])")
_CALL = re.compile(rb"(?:\A|[;{}\])*]|\$\()\s*+(?:\$?\w*+::)*+(\$?\w++)\s*+!\s*+(?=[({\[])")
_ATTRIBUTE = re.compile(rb"#\[(?:[^\[\]]|\[[^\[\]]*+\]){1,4000}+\]")
_KEYWORD = rb"(?:struct|enum|union|trait|type|fn|mod|impl\s*+<[^{;]{0,200}?>|impl)(?=\s)"
_ITEM_NAME = rb"(?:[\w\s()$:\"]{0,60}?\b" + _KEYWORD + rb"\s*+(\w++))?"
_ATTRIBUTED = re.compile(rb"((?:" + _ATTRIBUTE.pattern + rb"\s*+)++)" + _ITEM_NAME)
_PASSED_ON = re.compile(rb"#\[\s*+\$[^\]]*+\]")
_NAMED_BY_STRING = re.compile(rb'\b(?:name|archived|resolver)\s*+=\s*+"')
_USE = re.compile(rb"\buse\s[^;$]{1,9999}+;")
_GLOB = re.compile(rb"::\s*+(?:\{[^;$*]{0,999}+)?\*")
_BRACKET = re.compile(rb"[(\[{]|([)\]}])")
_CONDITION = re.compile(rb"#!?\[\s*cfg\b")


class Expansion(Struct):
    calls: list[str] = []
    """The macros that are called where an item can stand."""
    words: set[str] = set()
    """Names that a macro is given, and so may define."""
    stems: set[str] = set()
    """Items that a derive or an attribute may name others after."""
    rewritten: set[str] = set()
    """Items that an attribute macro may change."""
    has_unknown_derive: bool = False
    """Or an unknown attribute macro."""
    has_unread_glob: bool = False


class Expansions(Struct):
    by_scope: list[Expansion]
    by_macro: dict[str, Expansion]
    """What a call of each macro that the file defines adds, apart from its arguments."""
    in_functions: Expansion
    """Of the macros called in all its functions. Its words include type parameters."""


@fact(RUST)
def expansions(source: Source) -> Expansions:
    code = code_only(source.data)
    by_scope = []
    for scope, extent in zip(*layout(source), strict=True):
        found = Expansion()
        if scope.parent < 0 or scope.module:
            _add_generators(found, code[extent.start : extent.end])
        for start, end in extent.macro_arguments:
            found.words |= _words(_USE.sub(b"", code[start:end]))
        by_scope.append(found)
    if source.root.has_error:
        _add_unread(by_scope, code)
    by_macro: dict[str, Expansion] = {}
    for name, body in _macro_definitions(code):
        found = by_macro.setdefault(name, Expansion())
        _add_generators(found, body.replace(b"=> (", b"=> {"))
        _add_text(found, body)
    return Expansions(by_scope, by_macro, _in_functions(source, code))


@fact(RUST)
def conditional_rows(source: Source) -> list[tuple[int, int]]:
    """The first and last rows of all that some builds leave out."""
    rows = [attribute.rows(source) for attribute in attributes(source, _CONDITION)]
    for call in source.nodes("macro_invocation"):
        if "cfg" in source.field(call, "macro"):
            rows.append((call.start_point.row + 1, call.end_point.row + 1))
    return rows


def _words(code: bytes) -> set[str]:
    return {word.decode() for word in _DEFINABLE.findall(code)}


def _add_text(found: Expansion, code: bytes) -> None:
    found.words |= _words(code)
    found.has_unread_glob |= _GLOB.search(surface(code, with_modules=False)) is not None


def _add_unread(by_scope: list[Expansion], code: bytes) -> None:
    """After a syntax error, any word of the file may be an item of any of its scopes."""
    words, has_glob = _words(code), _GLOB.search(code) is not None
    for found in by_scope:
        found.words, found.has_unread_glob = words, has_glob


def _add_generators(found: Expansion, code: bytes) -> None:
    items = surface(code, with_modules=False)
    found.calls.extend(name.decode() for name in _CALL.findall(items))
    for run, name in _ATTRIBUTED.findall(items):
        derives, macros = read_attributes(run)
        if macros or derives - PLAIN_DERIVES:
            found.words |= _words(run)
            found.stems.add(name.decode())
            is_known = (
                derives <= PLAIN_DERIVES | AFFIXING_DERIVES
                and all(map(AFFIXING_ATTRIBUTES.fullmatch, macros))
                and not _NAMED_BY_STRING.search(run)
            )
            found.has_unknown_derive |= not is_known
        if macros:
            found.rewritten.add(name.decode())


def read_attributes(run: bytes) -> tuple[set[str], set[str]]:
    """An item's derives, and those of its attribute macros that may add something."""
    derives: set[str] = set()
    macros: set[str] = set()
    for text in _ATTRIBUTE.findall(_PASSED_ON.sub(b"", run)):
        for meta, _ in unfold(parse_meta(text.decode())):
            is_affixing = AFFIXING_ATTRIBUTES.fullmatch(meta.name)
            is_helper = derives and "::" not in meta.name and not is_affixing
            if meta.name == "derive":
                derives.update(one.name.rpartition(":")[2] for one in meta.arguments)
            elif meta.name.startswith("grammar"):
                # The derive of pest shares the name `Parser` with that of clap.
                derives.add("pest")
            elif not (is_helper or PLAIN_ATTRIBUTES.fullmatch(meta.name)):
                macros.add(meta.name)
    return derives, macros


def _macro_definitions(code: bytes) -> Iterator[tuple[str, bytes]]:
    """Those outside other definitions: an inner one is unknown, like a foreign macro."""
    at = 0
    while definition := MACRO_DEFINITION.search(code, at):
        depth, at = 0, len(code)
        for bracket in _BRACKET.finditer(code, definition.end()):
            depth += -1 if bracket[1] else 1
            if depth <= 0:
                at = bracket.end()
                break
        if definition[0].startswith(b"macro_rules"):
            yield definition[1].decode(), code[definition.end() : at]


def _in_functions(source: Source, code: bytes) -> Expansion:
    found = Expansion()
    for parameters in source.nodes("type_parameters"):
        for one in parameters.named_children:
            found.words.update(re.findall(r"^\w+", code[one.start_byte : one.end_byte].decode()))
    for call in source.nodes("macro_invocation"):
        name = source.field(call, "macro").rpartition(":")[2]
        if name not in EXPRESSION_MACROS and source.enclosing(call, "block"):
            found.calls.append(name)
            _add_text(found, code[call.start_byte : call.end_byte])
    return found
