"""Comments that stand for code which was left out."""

import re
from difflib import SequenceMatcher

from vglint.api import once
from vglint.api.changes import FileChange

_COMMENT = re.compile(r"\s*(?:\{\s*)?(?:/[/*]+|#+|<!--)\s*(.*?)\s*(?:\*/\s*\}?|-->)?\s*$")
_REFERS = (
    r"(?:keep )?(?:all |the )*(?:rest of|existing|remaining|previous|other)(?: [\w.()]+){0,3} "
    r"(?:code|implementation|logic|functions?|methods?|class|file|components?|imports|tests|content)\b"
)
_KEPT = (
    r"\b(?:unchanged|(?:remains?|stays?) the same|same as before|as before|omitted|for brevity)\W*$"
)
_IN_CHINESE = r"保持不变|省略|其[余他].{0,6}(?:代码|方法|不变)"
_MOST_WORDS = 10
_LEAST_LOST = 2


def is_elision(line: str, *, is_sure: bool = False) -> bool:
    """With `is_sure`, it must be one even though no code is known to have gone."""
    comment = _COMMENT.match(line)
    if comment is None or len(comment[1].split()) > _MOST_WORDS:
        return False
    said = comment[1].strip(".…()[] ").lower()
    refers = re.match(_REFERS, said)
    has_dots = comment[1].lstrip("([").startswith(("...", "…"))
    if is_sure:
        return bool(has_dots and refers)
    ends_there = refers and re.fullmatch(r"(?: (?:goes |is )?here)?", said[refers.end() :])
    return bool(has_dots or ends_there or re.search(_KEPT, said) or re.search(_IN_CHINESE, said))


@once
def elided_rows(edit: FileChange) -> dict[int, int]:
    """The row of each such comment that took the place of code, with the lines that were lost."""
    if not (edit.before and edit.after):
        return {}
    had = set(edit.before.lines)
    if not any(line not in had and is_elision(line) for line in edit.after.lines):
        return {}
    old, new = (
        [(row, line.strip()) for row, line in enumerate(file.lines, 1) if line.strip()]
        for file in (edit.before, edit.after)
    )
    # Code that moved is not lost.
    kept = {
        line.strip()
        for one in edit.change.files
        if one.after
        for row, line in enumerate(one.after.lines, 1)
        if row in one.added_rows
    }
    matcher = SequenceMatcher(
        None, [line for _, line in old], [line for _, line in new], autojunk=False
    )
    found = {}
    for operation, start, end, first, last in matcher.get_opcodes():
        gone = [line for _, line in old[start:end] if not _COMMENT.match(line) and line not in kept]
        written = [line for _, line in new[first:last] if not _COMMENT.match(line)]
        if operation == "replace" and (lost := len(gone) - len(written)) >= _LEAST_LOST:
            found.update({row: lost for row, line in new[first:last] if is_elision(line)})
    return found
