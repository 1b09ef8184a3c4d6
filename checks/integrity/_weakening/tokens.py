"""Code as tokens, and as their hashes, which can be stored and compared.

A hash is negative for a literal. A string has the hash of its text, so
`"total"` and `total` differ only in sign.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from zlib import crc32

from vglint.api import PYTHON
from vglint.model.words import word_set

from ...duplication._tokens import LITERAL, PROSE, is_literal, without_text

Tokens = list[str]
Hashes = tuple[int, ...]

OPENERS, CLOSERS = ("(", "[", "{"), (")", "]", "}")
_MARKS = LITERAL + PROSE
_TOKEN = re.compile(
    rf"(?:\b[rbfuRBF]{{1,2}} (?=[{_MARKS}]))?+"
    rf"([{_MARKS}]\d+|\d[\d_]*(?:\.\d[\d_]*)?(?:[eE][-+]?\d+)?\w*|is not\b|not in\b|[\w$]+"
    r"|[=!]==?|[-=]>|::<|&&|\|\||(?<=\s)[<>]=?(?=\s)|[<>]=|\.\.|[-+*/!=,.()\[\]{}]"
    r"|(?<=[\w)\]])[<>](?=[\d.]))"
)
_PIECE = r"""[bf]?(?:"((?:\\.|[^"\\\n])++)"|'((?:\\.|[^'\\\n])++)')"""
# Comments and other strings are matched too, so that no match begins inside one.
_PIECES = (
    rf"""(?s)#[^\n]*|(?P<long>"{{3}}|'{{3}}).*?(?P=long)|"{{2}}|'{{2}}|(?P<run>(?:{_PIECE}\s*)++)"""
)
_NUMBER = re.compile(r"(-?[\d_]+(?:\.[\d_]*)?(?:[eE][-+]?\d+)?)(?:[fiu]\d+|usize)?")
_NOISE = word_set(
    "( ) [ ] { } , . = ! * ::< await self this mut const let var new unwrap unwrap_err to_string"
    " to_owned clone as_str as_ref into Some Ok vec"
)
_SYNONYMS = {
    **dict.fromkeys(("None", "nil", "null", "undefined"), "none"),
    **dict.fromkeys(("length", "size", "Len"), "len"),
    "interface": "any",
    "True": "true",
    "False": "false",
}
_CONSTANTS = word_set("none true false")


def tokens_of(code: str, language: str) -> Tokens:
    if language == PYTHON and re.search(r"""["']\s+[bf]?["']""", code):
        code = re.sub(_PIECES, _joined, code)
    return _TOKEN.findall(without_text(code, language))


def _joined(match: re.Match[str]) -> str:
    """A formatter may join the pieces of a string."""
    pieces = re.findall(_PIECE, match["run"] or "")
    if len(pieces) < 2:
        return match[0]
    text = "".join(map("".join, pieces))
    return f"'''{text}''' " if text.endswith('"') else f'"""{text}""" '


@lru_cache(maxsize=8192)
def hash_of(token: str) -> int:
    """Zero for what a formatter or a change of style would add or drop."""
    if token in _NOISE:
        return 0
    if token[0] in _MARKS:
        return -int(token[1:]) or -1
    token = _SYNONYMS.get(token, token)
    if token[0].isdigit() and (value := number_in([token])) is not None:
        token = f"{value:.15g}"
    return crc32(token.encode()) * (-1 if is_literal(token) or token in _CONSTANTS else 1)


def hashes_of(tokens: Iterable[str]) -> Hashes:
    return tuple(filter(None, map(hash_of, tokens)))


def literals_in(hashes: Iterable[int]) -> set[int]:
    return {hashed for hashed in hashes if hashed < 0}


def number_in(tokens: Tokens) -> float | None:
    match = _NUMBER.fullmatch("".join(tokens)) if len(tokens) < 3 else None
    digits = match[1].replace("_", "") if match else ""
    return float(digits) if digits[:2].strip("-")[:1].isdigit() else None


def outermost(tokens: Tokens) -> Iterator[tuple[int, str]]:
    """The tokens that no brackets hold, with their positions."""
    depth = 0
    for at, token in enumerate(tokens):
        depth -= token in CLOSERS
        if depth == 0:
            yield at, token
        depth += token in OPENERS


def split(tokens: Tokens, separators: Collection[str]) -> list[Tokens]:
    if not any(map(tokens.__contains__, separators)):
        return [tokens] if tokens else []
    cuts = [at for at, token in outermost(tokens) if token in separators]
    borders = zip([-1, *cuts], [*cuts, len(tokens)], strict=True)
    return [tokens[start + 1 : end] for start, end in borders if end > start + 1]


def last_call(tokens: Tokens) -> tuple[Tokens, str, list[Tokens]] | None:
    """The receiver, name and arguments of the call that the tokens end in."""
    if tokens[-1:] != [")"]:
        return None
    start = max((at for at, token in outermost(tokens) if token == "("), default=0)
    callee = tokens[: start - (tokens[start - 1] == "!")] if start else []
    return (callee[:-2], callee[-1], split(tokens[start + 1 : -1], ",")) if callee else None


def bare(tokens: Tokens) -> Tokens:
    """Without the brackets that only group."""
    if tokens[:1] == ["("] and tokens[-1] == ")" and len(list(outermost(tokens))) == 2:
        return tokens[1:-1] if len(split(tokens[1:-1], ",")) == 1 else tokens
    return tokens
