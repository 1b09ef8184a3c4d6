"""Rename method calls and uses of names at random, and count how many are reported.

    python -m benchmarks.name_recall PROJECT... [--peer "ty check --output-format concise"]

Each project must be known to build, so any error in it as it stands is a false one. Only code of
the project's main language is altered, outside tests and macros. Alterations are made in memory,
one to a file at a time. A peer runs on a copy, and finds one if it prints the new name.
"""

import argparse
import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from vglint.config.loading import NO_CONFIG
from vglint.config.request import Request
from vglint.config.schema import Config
from vglint.engine.compare import compare
from vglint.engine.lint import lint
from vglint.engine.registry import load_registry
from vglint.engine.scan import Indexer, scan
from vglint.engine.store import SummaryStore
from vglint.index.cache import Cache
from vglint.index.index import Index, SourceFile
from vglint.model.roles import NOT_OURS, Role
from vglint.semantic.language import source_of
from vglint.snapshot.overlay import Overlay
from vglint.snapshot.project import ProjectFinder
from vglint.snapshot.worktree import WorkingTree
from vglint.syntax.dialects import CODE, GO, PYTHON, RUST, TYPESCRIPT

RULES = ["undefined-name", "phantom-member", "phantom-argument", "duplicate-definition"]
# A function of a module is called as a method is.
REQUEST = Request(flags=Config(select=[*RULES, "phantom-symbol"]), config=NO_CONFIG)
METHOD, NAME = KINDS = ("method calls", "names")
_LEFT_OUT = NOT_OURS | Role.TEST | Role.FIXTURE | Role.BENCHMARK
_SYNTAX = {
    PYTHON: ("call", "attribute"),
    TYPESCRIPT: ("call_expression", "member_expression"),
    GO: ("call_expression", "selector_expression"),
    RUST: ("call_expression", "field_expression"),
}


class Site(NamedTuple):
    kind: str
    path: str
    row: int
    offset: int
    """Where letters are inserted."""

    @property
    def letters(self) -> str:
        return f"qz{self.offset}"


def _words(file: SourceFile) -> Iterator[tuple[str, Node]]:
    """A name is one that is called, is given as an argument, or has its method called."""
    call_kind, access_kind = _SYNTAX[file.language]
    for call in source_of(file).nodes(call_kind):
        callee, listing = map(call.child_by_field_name, ("function", "arguments"))
        used = [callee, *(listing.named_children if listing else ())]
        if callee and callee.type == access_kind:
            yield METHOD, callee.children[-1]
            used.append(callee.child(0))
        yield from ((NAME, one) for one in used if one and one.type == "identifier")


def sites_of(index: Index, language: str | None) -> list[Site]:
    files = [one for one in index.own_files if one.language in CODE and not one.roles & _LEFT_OUT]
    language = language or Counter(one.language for one in files).most_common(1)[0][0]
    return [
        Site(kind, file.path, node.start_point.row + 1, node.end_byte)
        for file in files
        if file.language == language and not file.unread
        for kind, node in _words(file)
        if not file.roles_at(node.start_point.row + 1) & _LEFT_OUT
    ]


def altered(index: Index, sites: list[Site]) -> dict[str, bytes]:
    texts = {one.path: (index.read(one.path) or "").encode() for one in sites}
    for one in sorted(sites, key=lambda site: -site.offset):
        data = texts[one.path]
        texts[one.path] = data[: one.offset] + one.letters.encode() + data[one.offset :]
    return texts


def reported(index: Index, sites: list[Site], store: SummaryStore) -> Iterator[Site]:
    """In rounds, since one unknown name would hide the calls on its value."""
    while sites:
        taken = {one.path: one for one in sites}
        sites = [one for one in sites if taken[one.path] is not one]
        overlay = Overlay(index.snapshot, altered(index, [*taken.values()]))
        later = Indexer(store, os.environ).index(overlay, REQUEST)
        findings = lint([later.files[path] for path in taken], load_registry().rules).findings
        yield from {taken[f.path] for f in findings if taken[f.path].letters in f.message}


def reported_with_checkers(index: Index, sites: list[Site], store: SummaryStore) -> Iterator[Site]:
    """One at a time where an error keeps a compiler from the packages that depend on it."""
    request = Request(flags=Config(select=["invented"]), config=NO_CONFIG, toolchain_seconds=300)
    while sites:
        is_compiled = sites[0].path.endswith((".go", ".rs"))
        taken = {one.path: one for one in (sites[:1] if is_compiled else sites)}
        sites = [one for one in sites if taken.get(one.path) is not one]
        overlay = Overlay(index.snapshot, altered(index, [*taken.values()]))
        findings = compare([index.snapshot], overlay, request, Indexer(store, os.environ))[
            1
        ].findings
        yield from {
            one for one in taken.values() if any(one.letters in f.message for f in findings)
        }


def found_by_peer(root: Path, index: Index, sites: list[Site], command: str) -> list[Site]:
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(root, Path(folder, root.name), symlinks=True)
        for path, data in altered(index, sites).items():
            (copy / path).write_bytes(data)
        run = subprocess.run(
            shlex.split(command), cwd=copy, capture_output=True, text=True, check=False
        )
    return [one for one in sites if one.letters in run.stdout]


def measure(root: Path, options: argparse.Namespace) -> str:
    project, store = ProjectFinder()(root), SummaryStore(Cache(None))
    index = Indexer(store, os.environ).index(WorkingTree(project.root, project.repository), REQUEST)
    errors = [one for one in scan(index, REQUEST, store).findings if one.rule in RULES]
    every, cells = sites_of(index, options.language), []
    for kind in KINDS:
        of_kind = [one for one in every if one.kind == kind]
        sample = random.Random(options.seed).sample(of_kind, min(options.samples, len(of_kind)))
        found = set(reported(index, sample, store))
        if kind == METHOD and options.checkers:
            found.update(
                reported_with_checkers(index, [one for one in sample if one not in found], store)
            )
        cells.append(f"{len(found)} of {len(sample)}")
        if kind == METHOD and options.peer:
            cells.append(str(len(found_by_peer(root, index, sample, options.peer))))
        for one in sample if options.verbose else ():
            before = (index.read(one.path) or "").encode()[: one.offset].rpartition(b"\n")[2]
            if one not in found:
                print(f"{kind}: {one.path}:{one.row}: {before.decode().strip()}", file=sys.stderr)
    return f"| {root.name} | {len(errors)} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--samples", type=int, default=100)
    parser.add_argument("--language", choices=CODE)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--peer", help="a checker's command, to run on the same method calls")
    parser.add_argument("--checkers", action="store_true", help="with `checker-error` too")
    parser.add_argument("--verbose", action="store_true", help="list the misses")
    options = parser.parse_args()
    columns = ["project", "errors as it stands", METHOD, *["peer"] * bool(options.peer), NAME]
    print(f"| {' | '.join(columns)} |\n|---|{'--:|' * (len(columns) - 1)}")
    for root in options.projects:
        print(measure(root.resolve(), options), flush=True)


if __name__ == "__main__":
    main()
