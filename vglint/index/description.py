"""A definition's signature and documentation, read from its lines with secrets masked."""

import re
from itertools import takewhile

from vglint.index.index import SourceFile
from vglint.model.outline import Definition, Kind
from vglint.syntax.dialects import PYTHON

_MOST_ROWS = 30
_MOST_CHARACTERS = 200
# Angle brackets count only where they open and close a list of lines.
_PUNCTUATION = re.compile(r"=>|[=!<>]=|<$|^ *>|[(\[{}\]):;=\n]", re.MULTILINE)
_COMMENT = re.compile(r"\s*(?:/\*+|\*+/?|//[/!]?|#(?!\[)):? ?")
_DOCSTRING = re.compile(r"""\s*[rRuU]?(\"""|'''|"|')(.*?)(?:\1|\Z)""", re.DOTALL)
_VALUES = (Kind.CONSTANT, Kind.VARIABLE)


def signature(file: SourceFile, definition: Definition) -> str:
    """The head of a definition, on one line. A constant's value is left out."""
    head = " ".join(_split_head(file, definition)[0].split())
    head = re.sub(r"(?<=[(\[]) |(?<=\w<) |, (?=>)|,? (?=[)\]])", "", head)
    return head if len(head) <= _MOST_CHARACTERS else head[:_MOST_CHARACTERS] + "..."


def documentation(file: SourceFile, definition: Definition) -> str:
    """The docstring or the comment above, with its line breaks."""
    if file.language == PYTHON and (match := _DOCSTRING.match(_split_head(file, definition)[1])):
        return match[2].strip()
    row = definition.span.row - 1
    above = (file.lines[at] for at in reversed(range(min(row, len(file.lines)))))
    undecorated = (line for line in above if not line.lstrip().startswith(("#[", "@")))
    comments = [_COMMENT.sub("", line, count=1) for line in takewhile(_COMMENT.match, undecorated)]
    return "\n".join(line.removesuffix("*/").rstrip() for line in reversed(comments)).strip()


def first_sentence(text: str) -> str:
    paragraph = " ".join(re.split(r"\n\s*(?:\n|[@:])", text, maxsplit=1)[0].split())
    return re.split(r"(?<=\.) (?=[A-Z])", paragraph, maxsplit=1)[0][:_MOST_CHARACTERS]


def _split_head(file: SourceFile, definition: Definition) -> tuple[str, str]:
    """The text before the body or value, and what follows it."""
    first = definition.span.row - 1
    text = "\n".join(file.lines[first : min(definition.last_row, first + _MOST_ROWS)])
    ends = {"\n", ";", "=>", ":" if file.language == PYTHON else "{"}
    if definition.kind in _VALUES:
        ends = (ends - {":"}) | {"="}
    depth = 0
    for match in _PUNCTUATION.finditer(text, definition.span.end_column - 1):
        if depth == 0 and match[0] in ends:
            return text[: match.start()], text[match.end() :]
        depth += (match[0] in "([{<") - (match[0].strip(" ") in ")]}>")
    return text, ""
