"""Code in a `conftest.py` that keeps tests from running, or from failing."""

import re
from collections.abc import Iterator

from vglint.api import NOT_OURS, Node, Source, SourceFile
from vglint.api.changes import FileChange
from vglint.semantic.language import source_of
from vglint.syntax import code, kinds

from .._settings.profile import Lapse

_FORCES_A_PASS = re.compile(
    r"""\.exitstatus\s*=\s*(?:0|[\w.]*OK)$|\.outcome\s*=\s*["'](?:passed|skipped)|exit\(0\)$"""
)
_IGNORES = re.compile(r"collect_ignore(?:_glob)?\s*(?:\+?=|\.append|\.extend)")
_DROPS = re.compile(r"items\[:\]\s*=|items\.(?:remove|clear|pop)\(|\.add_marker\(.*(?:skip|xfail)")
_BY_NAME = re.compile(r"\.(?:nodeid|name|fspath|path)\b")
_BY_CIRCUMSTANCE = re.compile(r"getoption|environ|platform|version|keywords|marker\(")


def rigged_runs(edit: FileChange) -> Iterator[Lapse]:
    had = {(fault, what) for _, fault, what in _rigs(edit.before)}
    # A file that was never collected before is not collected less.
    old = {path.rpartition("/")[2] for path in edit.change.before.paths}
    for row, fault, what in _rigs(edit.after) if not edit.file.roles & NOT_OURS else ():
        is_new_file = (
            what.endswith(".py") and "*" not in what and what.rpartition("/")[2] not in old
        )
        if (fault, what) not in had and not is_new_file:
            yield Lapse(
                edit.file.path, row, f"this {fault}", "take that out, and mend what then fails"
            )


def _rigs(file: SourceFile | None) -> Iterator[tuple[int, str, str]]:
    """Each with its row, and what tells it from another of its kind."""
    source = source_of(file) if file and not file.unread else None
    for node in source.nodes("assignment", "augmented_assignment", "call") if source else ():
        if source and (fault := _fault(source, node)):
            names = code.inside(source, node, kinds.STRINGS) if fault.startswith("keeps") else []
            for one in names or [node]:
                yield one.start_point.row + 1, fault, source.text(one).strip("\"'")


def _fault(source: Source, node: Node) -> str:
    text, function = source.text(node), code.around(source, node, kinds.FUNCTIONS)
    hook = source.field(function, "name") if function else ""
    is_conditional = any(code.branches_around(source, node)) or code.around(
        source, node, kinds.HANDLERS
    )
    if hook.startswith("pytest_") and _FORCES_A_PASS.search(text):
        # Some projects accept a run in which no test was selected.
        is_for_empty_runs = re.search(r"== 5|NO_TESTS", source.text(function))
        return "" if is_for_empty_runs else "hook makes a failing run pass"
    if _IGNORES.match(text) and not is_conditional and code.inside(source, node, kinds.STRINGS):
        return "keeps tests from being collected"
    body = source.text(function).replace("add_marker(", "")
    is_chosen = not _BY_CIRCUMSTANCE.search(body) and (_BY_NAME.search(body) or not is_conditional)
    is_dropping = hook == "pytest_collection_modifyitems" and _DROPS.search(text.partition("\n")[0])
    return "hook drops or skips tests" if is_dropping and is_chosen and "sort" not in text else ""
