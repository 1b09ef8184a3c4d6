"""Expressions that look made up: by their name, their text, or the comment above them."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from vglint.api import GO, Node, Source, once
from vglint.syntax.literals import Literal, literal_at

from ..._nodes import code_in
from ..._words import cue_offsets, has_cue
from . import kinds, syntax, words
from .words import pattern

_NAME_HINTS = (b"mock", b"fake", b"dummy", b"sample", b"demo", b"simulat")
_PROSE_HINTS = (b"in a real", b"for now", b"replace with", b"replace this")
_TEXT_HINTS = (b"john", b"jane", b"lorem ips", b"@example.", b"555-", b"123 ", b"test user")
_RANDOM = (
    rb"(?:Math\.random|random\.(?:uniform|randint|random|randrange|gauss)"
    rb"|rand\.(?:Float\d\d|Int\w*)|rand::random(?:::<\w+>)?|\.(?:gen|random)_range)\("
)
_MOCK_MODULES = tuple(
    word + gap + b"data" for word in (b"mock", b"fake", b"dummy") for gap in (b"", b"-", b"_")
)
_MOCK_IMPORT = (
    r"import \{([^{}]{1,500})\} from ['\"][^'\"\n]*\b(?:mock|fake|dummy)[-_]?data[\w.]*['\"]"
    r"|from [\w.]*\b(?:mock|fake|dummy)_?data import ([\w, ]+)"
)
_LOGS = r"(?:self\.|this\.)?(?:console|log\w*|print\w*|warn)\b"
_NEXT_CODE = rb".{0,300}\n(?:[ \t]*+(?:(?://|#).*|\r)?\n){0,10}+([ \t]*+)"
_COMPUTED = r"(?:\w+ ?= ?)?(?-i:[a-z_])\w*[\[.,)]"
_LONGEST_LINE = 300
_ROWS_A_COMMENT_COVERS = 12
_LONGEST_TEXT = 2000
_MOST_HINTS = 2000


class Sign(Enum):
    NAME = auto()
    DOUBTFUL_NAME = auto()
    """It counts only as a fallback, since `sample_data` may be a true sample."""
    TEXT = auto()
    WEAK_TEXT = auto()
    COMMENT = auto()
    RANDOM = auto()


class Clue(NamedTuple):
    node: Node
    sign: Sign


def clues(source: Source) -> Iterator[Clue]:
    comments: dict[Node, None] = {}
    offsets = cue_offsets(source, *_NAME_HINTS, *_PROSE_HINTS, *_TEXT_HINTS)
    for offset in sorted(islice(offsets, _MOST_HINTS)):
        node = syntax.leaf_at(source, offset)
        if node.type in kinds.NAMES:
            yield from _by_name(source, node)
        elif "comment" in node.type:
            comments[node] = None
        elif node.type.endswith(("_content", "_fragment")):
            yield from _by_text(source, literal_at(source, offset))
    for comment in comments:
        yield from _by_remark(source, comment)
    if comments and has_cue(source, b"rand"):
        yield from _random_numbers(source, list(comments))
    for name in _imported_mocks(source):
        for node in syntax.mentions(source, name):
            if node.type != "property_identifier" and not syntax.declaration(source, node):
                yield Clue(node, Sign.NAME)


def _imported_mocks(source: Source) -> Iterator[str]:
    if not has_cue(source, *_MOCK_MODULES):
        return
    for match in pattern(_MOCK_IMPORT).finditer(source.content):
        for item in (match[1] or match[2]).split(","):
            name = "".join(item.split()[-1:])
            if words.names_data(name) and not words.made_up_word(name):
                yield name


def _by_name(source: Source, node: Node) -> Iterator[Clue]:
    word = words.made_up_word(source.text(node))
    if word is None:
        return
    declared = syntax.declaration(source, node)
    if declared is None or _is_function(declared):
        parent = node.parent
        is_member = parent and parent.type in kinds.MEMBERS and parent.named_children[0] != node
        is_called = source.data.startswith(b"(", node.end_byte)
        if is_member and not is_called and word in ("sample", "demo"):
            return
        if is_called and _is_made_from_real_data(source, node):
            return
        is_sure = word in words.MOCK and (is_called or not is_member)
        is_sure |= word in ("fake", "dummy") and source.text(node).isupper()
        yield Clue(node, Sign.NAME if is_sure else Sign.DOUBTFUL_NAME)
    elif declared.type in kinds.BINDINGS and _holds_data(source, declared, word in words.MOCK):
        is_doubtful = pattern(words.OFTEN_DELIBERATE).search(source.text(node))
        yield Clue(node, Sign.DOUBTFUL_NAME if is_doubtful else Sign.NAME)


def _is_made_from_real_data(source: Source, callee: Node) -> bool:
    """`sampleTracks(genre)` picks among real ones, and `MockResult(url=url)` wraps one."""
    call = next((one for one in syntax.ancestors(source, callee) if one.type in kinds.CALLS), None)
    arguments = source.field(call, "arguments")[1:-1].strip() if call else ""
    name = source.text(callee)
    if pattern(r"_?sample").match(name):
        return bool(arguments)
    return name[0].isupper() and source.language != GO and bool(pattern(_COMPUTED).match(arguments))


def _is_function(declared: Node) -> bool:
    held = syntax.value(declared)
    return held is not None and held.type in kinds.FUNCTIONS


@once
def _holds_data(source: Source, binding: Node, is_mock: bool) -> bool:
    """A sample that is computed may be real, so only a mock need not be written out."""
    held = syntax.value(binding)
    if held is None:
        return False
    text = source.text(held)
    if is_mock and pattern(r"Array\.from|\.map\(|\bfor\b|random|^['\"`]").search(text):
        return True
    if not is_mock and not pattern(r"\w['\"]? *[:=] *['\"\d]").search(text):
        return False
    return _is_written_out(source, held, fewest=1 if is_mock else 2)


def _is_written_out(source: Source, node: Node, fewest: int) -> bool:
    """A collection or constructed value with literals in it that are neither empty nor zero."""
    text = source.text(node)
    is_built = pattern(r"(?:vec!|(?:serde_json::)?json!|&|(?-i:[A-Z]\w+\())").match(text)
    if node.type not in kinds.COLLECTIONS and node.type != "as_expression" and not is_built:
        return False
    if pattern(r"=>|\bfunc(?:tion)?\b *\(|\blambda\b").search(text) and "random" not in text:
        return False
    literals = pattern(r"""[:=\[({,]\s*(?:"[^"\n]+"|'[^'\n]+'|[1-9]|0\.0*[1-9])(?!\s*:)""")
    return len(literals.findall(text)) >= fewest


def _by_text(source: Source, literal: Literal | None) -> Iterator[Clue]:
    if literal is None or len(literal.text) > _LONGEST_TEXT:
        return
    if pattern(words.PLACEHOLDER).fullmatch(literal.text):
        yield Clue(literal.node, Sign.TEXT)
    elif pattern(words.WEAK_PLACEHOLDER).fullmatch(literal.text):
        yield Clue(literal.node, Sign.WEAK_TEXT)
    else:
        yield from _by_remark(source, literal.node)


def _affirms(text: str, claim: str) -> bool:
    match = pattern(claim).search(text)
    if match is None:
        return False
    clause = re.split(r"[,.;:-]", text[max(0, match.start() - 30) : match.start()])[-1]
    return not pattern(words.DENIAL).search(clause)


def _by_remark(source: Source, remark: Node) -> Iterator[Clue]:
    """The data that is written out in a statement that a comment or a log line calls made up."""
    text = source.text(remark)
    if text.startswith(("/**", "///")) or not _affirms(text, words.CONFESSION):
        return
    if pattern(r"\bfor (?:the )?(?:preview|tests?|docs|example)\b|timing").search(text):
        return
    node = _subject_of(source, remark)
    while node is not None and node.type not in kinds.FUNCTIONS | kinds.BRANCHES | kinds.TYPES:
        if node.type not in kinds.CALLS and _is_written_out(source, node, fewest=2):
            yield Clue(node, Sign.COMMENT)
            return
        inner = code_in(node)
        node = inner[0 if node.type == "expression_list" else -1] if inner else None


def _subject_of(source: Source, remark: Node) -> Node | None:
    """The statement that a comment ends, or else the next one at the same indentation."""
    row, column = remark.start_point
    line = source.lines[row][:_LONGEST_LINE]
    indent = len(line) - len(line.lstrip())
    start = remark.start_byte - column
    if remark.is_extra and column > indent:
        return syntax.starting_at(source, start + indent)
    if not remark.is_extra and not pattern(_LOGS).match(line, indent):
        return None
    below = re.compile(_NEXT_CODE).match(source.data, remark.end_byte)
    return syntax.starting_at(source, below.end()) if below and len(below[1]) == indent else None


def _random_numbers(source: Source, comments: list[Node]) -> Iterator[Clue]:
    covered: dict[int, Node] = {}
    for comment in comments:
        text = source.text(comment)
        if _affirms(text, words.PRETENCE):
            rows = range(comment.start_point[0], comment.end_point[0] + _ROWS_A_COMMENT_COVERS)
            covered.update(dict.fromkeys(rows, comment))
    for match in re.finditer(_RANDOM, source.data) if covered else ():
        call = syntax.leaf_at(source, match.end() - 1).parent
        if call is None or (above := covered.get(call.start_point[0])) is None:
            continue
        scope = syntax.function_around(source, above)
        if call.type in kinds.CALLS and (scope is None or call.end_byte <= scope.end_byte):
            yield Clue(call, Sign.RANDOM)
