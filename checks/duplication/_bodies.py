"""A suspect function's body, in a form that its copies share."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from vglint.api import GO, PYTHON, RUST, TYPESCRIPT, Span, once

from ._member import Member, text_in
from ._sketches import Sketch
from ._tokens import (
    LITERAL,
    PROSE,
    pattern,
    tokens,
    with_labels_dotted,
    without_annotations,
    without_text,
)

LOCAL = "_"
_RECURSION = "↺"

# Each match holds the names that a statement, loop, closure or pattern binds.
_BINDINGS = {
    PYTHON: r"\n *[\w, *()]{1,200} ?=(?!=)|for [\w, ()]{1,200}? in\b| as \w+|lambda [\w, *]+"
    r"|\(\w+ :=|if \w+ :=|def \w+\([^()]{0,200}",
    GO: r"[\n;{}][\w, \t]{1,200}:=|(?:var|const) \w+(?:, \w+)*"
    r"|[(,]\s*+(?:\w+, ){0,20}\w+ (?=[\w\[.]|\*\S|<-)",
    RUST: r"let [^=;]{1,200}|for [^{;]{1,200}? in\b|\|[\w, &()]{1,200}\|"
    r"|\n[^\n=]{1,200}?(?==>| if [^\n]*=>)",
    TYPESCRIPT: r"const [^=;]{1,400}?(?:=| of | in )|let [^=;]{1,400}?(?:[=;]| of | in )"
    r"|var \w+|catch ?\(\w+|\([^()]{0,200}\) ?=>|\(\w+ ?=>| \w+ ?=>|function ?\w*\([^()]{0,200}",
}
_VARIABLE = re.compile(r"(?<![\w.$])[a-z_$][\w$]*+(?![.!(]|::)|(?<=\.\.\.)\w+")
# The keywords and types that a header or a binding may hold beside its names.
_NEVER_LOCAL = {
    PYTHON: "as bool bytes cls def dict float for in int lambda list self set str tuple",
    GO: "case const else for func if switch var",
    RUST: "as bool char dyn f32 f64 false fn for i8 i16 i32 i64 i128 if impl in isize let match mut"
    " ref self str true u8 u16 u32 u64 u128 usize where",
    TYPESCRIPT: "async catch const false function in let new null of this true undefined var",
}
# Elsewhere a capital or a bracket shows that a name is not being bound.
_DECLARED = re.compile(r"(?:const|def|class|function) ([\w$]+)")
# A pattern that takes fields by their own names says which fields are meant.
_FIELDS_TAKEN = {
    RUST: r"[A-Z]\w* \{([\w\s,.]{1,300})\}\)? =",
    TYPESCRIPT: r"(?:const|let) \{([\w\s,]{1,300})\} =",
}
_NOISE = frozenset({"const", "let", "var", "mut", "function"})
_DOCSTRING = re.compile(rf"\A\s*r? [{LITERAL}{PROSE}]\d+ *\n")
_JSX_TEXT = re.compile(r"([>}])(?<!=>)(?<! >)(\s*[A-Za-z][^<>{}=;()&|]{0,400}+)(?=<[/a-zA-Z]|\{)")
# Where a statement surely ends, whichever way it is wrapped.
_BREAK = re.compile(
    r"[;{}]|\n(?<![,(\[=+*&|.]\n)[ \t]*+(?=[\w*])(?!(?:and|or|in|not|is)\b)| (?=(?:for|if|else)\b)"
)
_COMPLAINS = re.compile(
    r"raise|throw|panic|bail|anyhow|Err|\w*(?:Error|Exception)|\.(?:Errorf?|New|Wrapf?|Fatalf?"
    r"|expect|context|with_context|warn|warning|error|exception|info|debug|Debug|Info|Warn)"
)


@dataclass(frozen=True)
class Body:
    statements: list[tuple[str, ...]]
    """With every local name as LOCAL, and the wording of errors and logs left out."""
    spelt: list[list[str]]
    """The same tokens, as they were written."""
    signature: list[str]
    """Its tokens, less the names of parameters."""
    calls: int
    inputs: int

    @cached_property
    def flat(self) -> tuple[str, ...]:
        return tuple(chain.from_iterable(self.statements))


@once
def body_of(function: Member[Sketch]) -> Body:
    file, name, span = function.file, function.definition.span, function.entry.body
    language = file.language
    header = without_text(
        text_in(file, Span(name.end_row, name.end_column, span.row, span.column)), language
    )
    code = without_text(text_in(file, span), language)
    if language == PYTHON:
        code = (
            _DOCSTRING.sub("", code).replace(f"f {PROSE}", PROSE).replace(f"f {LITERAL}", LITERAL)
        )
    elif function.entry.is_component:
        code = _JSX_TEXT.sub(_as_literal, code)
    code = without_annotations(f"\n{code}", language)
    local = dict.fromkeys(_local_names(header, code, language), LOCAL)
    if not function.definition.parent and f"{function.name}(" in code:
        local.setdefault(function.name, _RECURSION)
    if receiver := _receiver_name(function):
        local[receiver] = "self"
    spelt = [
        kept
        for piece in _BREAK.split(with_labels_dotted(code, language))
        if (kept := [token for token in tokens(piece) if token not in _NOISE])
    ]
    statements = [_unworded(tuple(map(local.get, piece, piece))) for piece in spelt]
    signature = tokens(without_annotations(header, GO))
    types = [token for token in signature if token not in local]
    return Body(statements, spelt, types, code.count("("), _input_count(header))


def _input_count(header: str) -> int:
    """Those that a type in the header names, such as a callback's, are not the function's own."""
    depth, outer = 0, ""
    for letter in header[header.find("(") + 1 :].replace("=>", "").replace("->", ""):
        depth += (letter in "([{<") - (letter in ")]}>")
        if depth < 0:
            break
        outer += letter * (depth == 0)
    return sum(bool(one.strip()) for one in outer.split(","))


def _local_names(header: str, code: str, language: str) -> set[str]:
    binders = pattern(_BINDINGS[language]).findall(header + code)
    names = _VARIABLE.findall(" ".join(binders if language == GO else [header, *binders]))
    taken = pattern(_FIELDS_TAKEN[language]).findall(code) if language in _FIELDS_TAKEN else ()
    fixed = {*_NEVER_LOCAL[language].split(), *tokens(" ".join(taken))}
    return {*names, *_DECLARED.findall(code)} - fixed


def _receiver_name(function: Member[Sketch]) -> str:
    """What a Go method calls its `self`."""
    if function.file.language != GO or not function.definition.parent:
        return ""
    match = re.search(r"\((\w+) ", function.modifiers)
    return match[1] if match else ""


def _as_literal(text: re.Match[str]) -> str:
    if text[2].split()[0] in ("else", "return", "catch", "finally", "try") or "=" in text[2]:
        return text[0]
    return text[1] + without_text(f"`{' '.join(text[2].split())}`", TYPESCRIPT)


def _unworded(statement: tuple[str, ...]) -> tuple[str, ...]:
    if PROSE in "".join(statement) and any(map(_COMPLAINS.fullmatch, statement)):
        return tuple(PROSE if token[0] == PROSE else token for token in statement)
    return statement
