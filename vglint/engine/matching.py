"""Which findings are new. They match across snapshots by identity, never by line."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from posixpath import dirname

from msgspec.structs import replace

from vglint.index.change import Change
from vglint.index.index import Index
from vglint.model.findings import Finding, Severity

_WORD = re.compile(r"\w+")
_WORD_OR_MEMBER = re.compile(r"\.?\w+")
_CONTEXT_WORDS = 3
_CONTEXT_ROWS = 12

Identity = Callable[[Finding, Index], Hashable]


def new_findings(
    change: Change, old: list[Finding], new: list[Finding], of_code: Collection[str]
) -> list[Finding]:
    """`of_code` names the rules whose findings are told apart by their line of code."""
    moves = {dirname(a): dirname(b) for a, b in change.renames.items()} | change.renames
    old = [replace(finding, key=moves.get(finding.key, finding.key)) for finding in old]
    edits = {edit.file.path: edit for edit in change.files}

    def is_on_added_row(finding: Finding) -> bool:
        return finding.path in edits and finding.span.row in edits[finding.path].added_rows

    def path(finding: Finding, index: Index) -> str:
        is_old = index is change.before
        return change.renames.get(finding.path, finding.path) if is_old else finding.path

    def edited(describe: Identity, *, may_move: bool = False) -> Identity:
        def identity(finding: Finding, index: Index) -> Hashable:
            if finding.rule not in of_code or finding.severity is Severity.ERROR:
                return object()
            return may_move or path(finding, index), describe(finding, index)

        return identity

    steps: list[Identity] = [
        lambda finding, index: (path(finding, index), finding.symbol, finding.key),
        edited(lambda finding, index: (finding.symbol, _words_up_to(finding, index))),
        lambda finding, index: (path(finding, index), finding.key),
        lambda finding, index: finding.key,
        edited(_words_up_to),
        edited(_line_without_names_lost_or_gained(change)),
        edited(_outline_of_renamed_definition(change), may_move=True),
    ]
    for identity in steps:
        if old and new:
            old, new = _cancel(change, old, new, identity, is_on_added_row)
    return _one_for_each_cluster(new, is_on_added_row)


def _cancel(
    change: Change,
    old: list[Finding],
    new: list[Finding],
    identity: Identity,
    is_on_added_row: Callable[[Finding], bool],
) -> tuple[list[Finding], list[Finding]]:
    """What is left of each side. Of several alike, those on added rows are the new ones."""
    groups: dict[Hashable, tuple[list[Finding], list[Finding]]] = defaultdict(lambda: ([], []))
    for side, (findings, index) in enumerate(((old, change.before), (new, change.after))):
        for finding in findings:
            groups[finding.rule, identity(finding, index)][side].append(finding)
    old, new = [], []
    for before, after in groups.values():
        if 0 < len(before) < len(after):
            after.sort(key=is_on_added_row)
        old += before[len(after) :]
        new += after[len(before) :]
    return old, new


def _words_up_to(finding: Finding, index: Index) -> Hashable:
    """The same after reformatting, or an edit elsewhere on the line."""
    span, lines = finding.span, index.files[finding.path].lines
    line = "".join(lines[span.row - 1 : span.row])
    above = lines[max(0, span.row - _CONTEXT_ROWS) : span.row - 1]
    leading = _WORD.findall("\n".join([*above, line[: span.column - 1]])[-400:])
    marked = _WORD.findall(line[span.column - 1 :][:400])
    return finding.message, *leading[-_CONTEXT_WORDS:], *marked[:1]


def _line_without_names_lost_or_gained(change: Change) -> Identity:
    """The same after a rename, which swaps a word that the file loses for one that it gains."""
    shared: dict[tuple[Index, str], set[str]] = {}
    edits = {(f.index, f.path): e for e in change.files for f in (e.before, e.after) if f}

    def identity(finding: Finding, index: Index) -> Hashable:
        place = index, finding.path
        if place not in edits:
            return object()
        if place not in shared:
            sides = (edits[place].before, edits[place].after)
            old, new = (set(_WORD.findall("\n".join(f.lines if f else ()))) for f in sides)
            shared[place] = old & new
        line = "".join(index.files[finding.path].lines[finding.span.row - 1 : finding.span.row])
        swapped = set(_WORD.findall(line)) - shared[place]
        if len(swapped) > 1:
            return object()
        return "".join(_WORD.sub(lambda word: "" if word[0] in swapped else word[0], line).split())

    return identity


def _outline_of_renamed_definition(change: Change) -> Identity:
    """The same after a definition left its name or its file, whatever it calls its variables."""
    outlines: dict[tuple[Index, str, int], Hashable] = {}

    def identity(finding: Finding, index: Index) -> Hashable:
        file = index.files[finding.path]
        if (definition := file.definition_at(finding.span.row)) is None:
            return object()
        place = index, finding.path, definition.first_row
        if place not in outlines:
            other = (change.after if index is change.before else change.before).files.get(file.path)
            names = (one.qualified_name for one in other.definitions) if other else ()
            lines = file.lines[definition.span.row - 1 : definition.last_row]
            outlines[place] = object() if definition.qualified_name in names else _outline(lines)
        return outlines[place]

    return identity


def _outline(lines: Iterable[str]) -> Hashable:
    """Members as they are spelt, and other words by the order in which they first appear."""
    numbers: dict[str, int] = {}
    words = _WORD_OR_MEMBER.findall("\n".join(lines))
    return tuple(
        word if word[0] == "." else numbers.setdefault(word, len(numbers)) for word in words
    )


def _one_for_each_cluster(
    findings: Iterable[Finding], is_on_added_row: Callable[[Finding], bool]
) -> list[Finding]:
    """A group is reported on the members that the change wrote, or failing that on its first."""
    clusters: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    kept = []
    for finding in sorted(findings, key=lambda finding: (finding.path, finding.span)):
        if finding.cluster:
            clusters[finding.rule, finding.cluster].append(finding)
        else:
            kept.append(finding)
    for members in clusters.values():
        written = [member for member in members if is_on_added_row(member)] or members[:1]
        # Where the change wrote the whole group, one finding already names the rest.
        is_whole = len(written) > len(written[0].related)
        kept += written[-1:] if is_whole else written
    return kept
