"""Where items can stand in code that has no tree."""

import re

from vglint.syntax.blanking import blanked, edited

_ITEMS = rb"fn|impl|trait|struct|enum|union|macro_rules"
_MARK = re.compile(rb"[{};]|(?<![\w$])(?:" + _ITEMS + rb"|(mod))\b")
_BRACE = re.compile(rb"[{}]")
_ARRAY_LENGTH = re.compile(rb";[^;{}\[]{0,80}+\]")


def surface(code: bytes, *, with_modules: bool) -> bytes:
    """Masked code, with what is between the braces of its items blanked too."""
    edits = []
    at, awaits_body = 0, False
    while mark := _MARK.search(code, at):
        at = mark.end()
        if mark[0] == b"{" and awaits_body:
            end = closing_brace(code, at)
            edits.append((at, blanked(code[at:end])))
            at = end
        if not _ARRAY_LENGTH.match(code, mark.start()):
            awaits_body = mark[0].isalpha() or mark[0] == b"macro_rules"
            awaits_body &= not (mark[1] and with_modules)
    return edited(code, edits)


def closing_brace(code: bytes, inside: int) -> int:
    depth = 1
    for brace in _BRACE.finditer(code, inside):
        depth += 1 if brace[0] == b"{" else -1
        if depth == 0:
            return brace.start()
    return len(code)
