"""Fixes for names and modules that do not exist."""

import re
from difflib import get_close_matches

from vglint.api import Finding, Fix, SourceFile, Span, TextEdit, replace
from vglint.index.mentions import as_word
from vglint.model.paths import module_name
from vglint.semantic.faults import faults_of
from vglint.semantic.language import source_of, typed_language

from .places import new_import, text_at

_LAST_WORD = re.compile(r"[\w$]+$")
_MODULE_PATH = re.compile(r"[\w@$./:~#-]+")
_QUOTES = "\"'`"


def take_the_name(finding: Finding, file: SourceFile) -> Fix | None:
    """Puts the suggested name where the last word of the span stands."""
    span, source = finding.span, source_of(file)
    meant, written = _LAST_WORD.search(finding.meant), _LAST_WORD.search(text_at(source, span))
    if not meant or not written or meant[0] == written[0] or span.row != span.end_row:
        return None
    word = replace(span, column=span.end_column - len(written[0]))
    is_member = source.lines[span.row - 1][: word.column - 1].endswith(".")
    # An imported name is used further down.
    is_imported = finding.rule == "phantom-symbol" and not is_member
    places = {word, *(_bare_uses(file, written[0]) if is_imported else ())}
    edits = tuple(TextEdit(place, meant[0]) for place in sorted(places))
    return Fix(f"replace `{written[0]}` with `{meant[0]}`", edits)


def take_the_keyword(finding: Finding, file: SourceFile) -> Fix | None:
    """The finding is at the callee, so the keyword is its first mention from there on."""
    call = next((one for one in faults_of(file).calls if one.span == finding.span), None)
    if call is None or not finding.meant:
        return None
    places = (one for one in _bare_uses(file, call.mismatch.names[0]) if one >= finding.span)
    place = next(places, None)
    return take_the_name(replace(finding, span=place), file) if place else None


def _bare_uses(file: SourceFile, name: str) -> list[Span]:
    source = source_of(file)
    starts = (
        len(source.content[: one.start()].encode())
        for one in as_word(name).finditer(source.content)
    )
    nodes = (source.root.descendant_for_byte_range(start, start + 1) for start in starts)
    return [
        source.span(node)
        for node in nodes
        if node
        and node.type.endswith("identifier")
        and source.data[node.start_byte - 1] != ord(".")
    ]


def add_the_import(finding: Finding, file: SourceFile) -> Fix | None:
    if finding.meant:
        return take_the_name(finding, file)
    line = source_of(file).lines[finding.span.row - 1]
    has_a_member = line[finding.span.end_column - 1 :].startswith((".", "::"))
    offers = typed_language(file).importing.offers(file, finding.key)
    # A bare `token` or `path` is far more often a lost variable than the module of that name.
    if not (offers := [one for one in offers if has_a_member or not one.is_module]):
        return None
    statement = offers[0].statement
    is_safe = len(offers) == 1 and not offers[0].is_variable
    return Fix(f"add `{statement}`", (new_import(file, statement),), is_safe)


def mend_the_path(finding: Finding, file: SourceFile) -> Fix | None:
    span, meant = finding.span, finding.meant
    if not _MODULE_PATH.fullmatch(meant) or span.row != span.end_row:
        return None
    text = text_at(source_of(file), span)
    if not (written := text.strip(_QUOTES)):
        return None
    rest = written.removeprefix(finding.key) if written.startswith(finding.key) else ""
    path = meant if meant.endswith(rest) else meant + rest
    edit = TextEdit(span, text.replace(written, path))
    is_safe = _is_the_only_candidate(file, written.removesuffix(rest * (path != meant)), meant)
    return Fix(f"import `{path}`", (edit,), is_safe)


def _is_the_only_candidate(file: SourceFile, written: str, meant: str) -> bool:
    """Whether just one of the project's modules has the written name, or else a near one."""
    homes: dict[str, set[str]] = {}
    for path in file.index.own_paths(file.language):
        module = path.rpartition("/")[0] if path.endswith(".go") else path
        homes.setdefault(module_name(path), set()).add(module)
    name = _last_step(written)
    names = [name] if name in homes else get_close_matches(name, homes, 2, 0.8)
    return names == [_last_step(meant)] and len(homes[names[0]]) == 1


def _last_step(specifier: str) -> str:
    if "/" in specifier:
        return specifier.rpartition("/")[2].partition(".")[0]
    return re.split(r"\.|::", specifier)[-1]
