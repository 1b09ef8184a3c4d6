"""Comments that quieten Python's own linters, type checkers and coverage."""

import re
from collections.abc import Iterator
from functools import cache

from tree_sitter import Node

from vglint.model.outline import LAST_ROW, Suppression
from vglint.model.span import Span
from vglint.syntax.comments import covered_rows
from vglint.syntax.source import Source

_WORDS = r"[\w-]+(?:[ \t]*,[ \t]*[\w-]+)*"
_NOQA = r"(?i:noqa)\b(?:[ \t]*:[ \t]*(?P<codes>(?:[A-Z]+\d+\b[, \t]*)+|" + _WORDS + "))?"
_BRACKETS = r"(?:[ \t]*\[(?P<codes>[^\]]*)\])?"
# The tool, the rows that the directive reaches, and how it is spelt.
_FORMS = (
    ("noqa", "row", _NOQA),
    ("noqa", "file", r"(?i:ruff|flake8)\s*[:=]\s*" + _NOQA),
    ("noqa", "statement", r"ruff:\s*ignore\b" + _BRACKETS),
    ("noqa", "file", r"ruff:\s*file-ignore\b" + _BRACKETS),
    ("noqa", "block", r"ruff:\s*disable\b" + _BRACKETS),
    ("noqa", "resume", r"ruff:\s*enable\b" + _BRACKETS),
    ("type", "row or file", r"type:\s*ignore\b" + _BRACKETS),
    ("type", "statement", r"(?:ty|pyrefly):\s*ignore\b" + _BRACKETS),
    ("type", "file", r"mypy:\s*ignore[-_]errors\b(?:\s*=\s*[Tt]rue)?(?!\s*=)"),
    ("type", "file", rf'mypy:\s*disable[-_]error[-_]code\s*=\s*"?(?P<codes>{_WORDS})"?'),
    ("pyright", "row", r"pyright:\s*ignore\b" + _BRACKETS),
    ("pyright", "file", r"pyright:\s*(?P<codes>(?:report\w+\s*=\s*(?:false|none)\b[, ]*)+)"),
    ("pylint", "statement", rf"pylint:\s*disable-next\s*=\s*(?P<codes>{_WORDS})"),
    ("pylint", "block", rf"pylint:\s*disable\s*=\s*(?P<codes>{_WORDS})"),
    ("pylint", "resume", rf"pylint:\s*enable\s*=\s*(?P<codes>{_WORDS})"),
    ("pylint", "file", r"pylint:\s*skip-file\b"),
    ("nosec", "row", r"nosec\b:?(?P<codes>(?:[, ]*(?:B\d+|[a-z]+_\w+))*)"),
    ("pragma", "row", r"(?i:pragma[:\s]?\s*no\s*(?:cover|branch))\b"),
)
_HINT = re.compile(rb"#[ \t]*(?:(?i:noqa|flake8|pragma|ruff)|nosec|(?:type|ty|mypy|py\w+):)")
_OTHER_DIRECTIVES = ("fmt:", "isort:", "vglint:", "type:", "pragma:", "noinspection")
_BLOCKS = ("function_definition", "class_definition", "block")


@cache
def _forms() -> list[tuple[str, str, re.Pattern[str]]]:
    return [(tool, reach, re.compile(r"#\s*" + form)) for tool, reach, form in _FORMS]


def suppressions(source: Source) -> list[Suppression]:
    found: list[Suppression] = []
    open_blocks: dict[tuple[str, tuple[str, ...]], int] = {}
    hints = (source.node_at(hint.start(), "comment") for hint in _HINT.finditer(source.data))
    for comment in dict.fromkeys(hints):
        if comment is None:
            continue
        span = source.span(comment)
        directives, prose = _read(source.text(comment))
        has_reason = prose or _is_explained_above(source, span.row)
        for tool, reach, codes in directives:
            if reach != "resume":
                if reach == "block":
                    open_blocks[tool, codes] = len(found)
                rows = _rows(source, comment, span, reach)
                found.append(Suppression(tool, codes, span, *rows, has_reason))
            elif (at := open_blocks.pop((tool, codes), None)) is not None:
                one = found[at]
                last_row = min(one.last_row, span.row)
                found[at] = Suppression(
                    tool, codes, one.span, one.first_row, last_row, one.has_reason
                )
    return found


def _read(comment: str) -> tuple[list[tuple[str, str, tuple[str, ...]]], bool]:
    """A comment's directives, and whether it says anything else."""
    directives = []
    has_prose = False
    for part in comment.split("#")[1:]:
        rest = "#" + part
        for tool, reach, pattern in _forms():
            if match := pattern.match(rest):
                directives.append((tool, reach, tuple(_codes(match))))
                rest = rest[match.end() :]
                break
        if not rest.lstrip("# ").startswith(_OTHER_DIRECTIVES):
            has_prose |= any(map(str.isalpha, rest))
    return directives, has_prose


def _codes(match: re.Match[str]) -> Iterator[str]:
    listed = re.sub(r"=\s*\w+", "", match.groupdict().get("codes") or "")
    return (code for code in listed.replace(",", " ").split() if code != "all")


def _is_explained_above(source: Source, row: int) -> bool:
    above = source.lines[row - 2].strip() if row > 1 else ""
    if not above.startswith("#") or above.startswith("#!") or "coding" in above[:14]:
        return False
    return _read(above) == ([], True)


def _rows(source: Source, comment: Node, span: Span, reach: str) -> tuple[int, int]:
    stands_alone = source.lines[span.row - 1].lstrip().startswith("#")
    if reach == "file":
        return (1, LAST_ROW) if stands_alone else (span.row, span.row)
    if reach == "row or file" and stands_alone and comment.end_byte <= _first_code(source):
        return 1, LAST_ROW
    if reach == "statement":
        return covered_rows(source, span)
    if reach == "block":
        block = source.enclosing(comment, *_BLOCKS)
        if stands_alone:
            return span.row, block.end_point[0] + 1 if block else LAST_ROW
        if block and block.type != "block" and block.start_point[0] + 1 == span.row:
            return span.row, block.end_point[0] + 1
    # On the first row of an import, a comment speaks for all its names.
    statement = source.enclosing(comment, "import_from_statement")
    if statement and statement.start_point.row + 1 == span.row:
        return span.row, statement.end_point.row + 1
    return span.row, span.row


def _first_code(source: Source) -> int:
    code = (node.start_byte for node in source.root.children if not node.is_extra)
    return next(code, len(source.data))
