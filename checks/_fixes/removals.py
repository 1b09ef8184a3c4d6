"""Fixes that take something out: a suppression, a print, or a copy of a function."""

import re

from vglint.api import GO, PYTHON, Finding, Fix, Kind, Node, Source, SourceFile, Span, TextEdit
from vglint.engine.suppression import idle_suppressions
from vglint.semantic.language import source_of, typed_language

from .places import new_import, offset_of, rows, text_at, with_comments_above

_OPENER = re.compile(r"\s*(\{/\*+|/\*+|<!--|#+|//+|--|;+|%+)\s*$")
_CLOSERS = {"{/": "*/}", "/*": "*/", "<!": "-->"}
_NEXT_COMMENT = re.compile(r"\s+(?:#|//)")
_BLOCKS = ("block", "module", "program", "statement_block", "statement_list", "switch_case")


def remove_the_suppression(finding: Finding, file: SourceFile) -> Fix | None:
    span = finding.span
    line = (file.index.read(file.path) or "").split("\n")[span.row - 1]
    directive = line[span.column - 1 : span.end_column - 1]
    head, _, inside = directive.partition("[")
    codes, group = inside.partition("]")[0].replace(",", " ").split(), str(span.row)
    if finding.key not in codes:
        return None
    idle = {one.code: one.suggestion for one in idle_suppressions(file) if one.span == span}
    if kept := [*filter(None, (idle.get(one, one) for one in codes))]:
        edit = TextEdit(span, f"{head}[{', '.join(kept)}]{inside.partition(']')[2]}")
        return Fix(f"name only `{', '.join(kept)}`", (edit,), not any(idle.values()), group)
    whole = _whole_comment(line, span)
    return Fix("remove the suppression", (TextEdit(whole),), True, group) if whole else None


def _whole_comment(line: str, directive: Span) -> Span | None:
    """With its reason, but without another tool's marker that follows it."""
    if not (opener := _OPENER.search(line[: directive.column - 1])):
        return None
    start, end = opener.start(), len(line)
    if closer := _CLOSERS.get(opener[1][:2]):
        if (end := line.find(closer, directive.end_column - 1) + len(closer)) < len(closer):
            return None
    elif following := _NEXT_COMMENT.search(line, directive.end_column - 1):
        end = following.start()
    if not (line[:start] + line[end:]).strip():
        return rows(directive.row, directive.row)
    if not line[:start].strip():
        start, end = opener.start(1), len(line) - len(line[end:].lstrip())
    return Span(directive.row, start + 1, directive.row, end + 1)


def remove_the_print(finding: Finding, file: SourceFile) -> Fix | None:
    source, span = source_of(file), finding.span
    start, end = (
        offset_of(source, span.row, span.column),
        offset_of(source, span.end_row, span.end_column),
    )
    node = source.root.named_descendant_for_byte_range(start, end)
    # In Rust, the finding is at the macro's name.
    if node and node.parent and node.parent.type == "macro_invocation":
        span, node = source.span(node.parent), node.parent
    if node and node.parent and node.parent.type == "expression_statement":
        node = node.parent
    if not node or not node.parent or node.parent.type not in _BLOCKS or _is_a_value(source, node):
        return _unwrapped(source, span)
    block, place = node.parent, source.span(node)
    statements = [
        one for one in block.named_children if one.type not in source.syntax.comment_kinds
    ]
    if file.language == PYTHON and block.type == "block" and len(statements) == 1:
        return Fix("replace it with `pass`", (TextEdit(place, "pass"),))
    after = source.lines[place.end_row - 1][place.end_column - 1 :].strip()
    is_alone = not source.lines[place.row - 1][: place.column - 1].strip()
    if not is_alone or (after and not after.startswith(("#", "//"))):
        return None
    edits = (TextEdit(rows(place.row, place.end_row)), *_idle_import(file, source.text(node)))
    # Whether a block or an import is left with nothing is known only once the others have gone.
    is_crowded = len(statements) > source.text(block).count(text_at(source, span)[:5]) + 1
    group = "imports" if file.language == GO else "" if is_crowded else str(block.start_byte)
    return Fix("remove it", edits, group=group)


def _is_a_value(source: Source, node: Node) -> bool:
    """Rust's `dbg!` gives back its argument, which may be the result of a block."""
    text = source.text(node)
    return text.startswith("dbg!") and not text.endswith(";")


def _unwrapped(source: Source, span: Span) -> Fix | None:
    inner = (
        re.fullmatch(r"dbg!\(([^,]+)\)", text_at(source, span))
        if span.row == span.end_row
        else None
    )
    if inner is None:
        return None
    is_simple = re.fullmatch(r"[\w.:()]+", inner[1])
    return Fix("remove `dbg!`", (TextEdit(span, inner[1] if is_simple else f"({inner[1]})"),))


def _idle_import(file: SourceFile, statement: str) -> list[TextEdit]:
    """Go refuses an import that nothing uses."""
    package = statement.partition(".")[0]
    if file.language != GO or source_of(file).content.count(f"{package}.") > statement.count(
        f"{package}."
    ):
        return []
    idle = (one.span.row for one in file.imports if one.specifier.rpartition("/")[2] == package)
    return [TextEdit(rows(row, row)) for row in idle]


def import_the_original(finding: Finding, file: SourceFile) -> Fix | None:
    place = finding.related[0]
    home, copy = file.index.file(place.path or ""), file.definition_at(finding.span.row)
    original = home and home.definition_at(place.span.row)
    if not (home and copy and original and original.exported) or home is file:
        return None
    if any(one.parent or one.kind is not Kind.FUNCTION for one in (copy, original)):
        return None
    style, source = typed_language(file).importing, source_of(file)
    if not (statement := style.statement_for(file, home, original.name, copy.name)):
        return None
    kept = style.export_of(source, copy.name) if copy.exported else ""
    last = copy.last_row
    while not kept and last < len(source.lines) and not source.lines[last].strip():
        last += 1
    body = rows(with_comments_above(source, copy.first_row), last)
    edits = (new_import(file, statement), TextEdit(body, kept and f"{kept}\n"))
    return Fix(f"replace it with `{statement}`", edits)
