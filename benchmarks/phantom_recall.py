"""Alter imported names at random, and count how many the phantom rules report.

    python -m benchmarks.phantom_recall PROJECT...

Each project must be known to build, so any error in it as it stands is a false one. Alterations
are made one at a time, in memory. A name from a package that is not installed cannot be known, so
those are counted apart.
"""

import argparse
import os
import random
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from vglint.config.loading import NO_CONFIG
from vglint.config.request import Request
from vglint.config.schema import Config
from vglint.engine.lint import lint
from vglint.engine.registry import load_registry
from vglint.engine.scan import Indexer, scan
from vglint.engine.store import SummaryStore
from vglint.index.cache import Cache
from vglint.index.index import SourceFile
from vglint.languages.registry import source_of
from vglint.model.findings import Severity
from vglint.model.roles import NOT_OURS
from vglint.snapshot.overlay import Overlay
from vglint.snapshot.project import ProjectFinder
from vglint.snapshot.worktree import WorkingTree
from vglint.syntax.dialects import DIALECTS, GO, PYTHON, RUST, TYPESCRIPT
from vglint.syntax.source import Source

RULES = ["phantom-import", "phantom-symbol"]
REQUEST = Request(flags=Config(select=RULES), config=NO_CONFIG)
MODULE, OWN_NAME, FOREIGN_NAME = KINDS = ("modules", "names", "third-party names")


class Site(NamedTuple):
    kind: str
    offset: int
    """Where letters are inserted."""


def _is_own(file: SourceFile, statement: Node) -> bool:
    rows = range(statement.start_point.row + 1, statement.end_point.row + 2)
    return any(one.target is not None and one.span.row in rows for one in file.imports)


def _python_sites(file: SourceFile, source: Source) -> Iterator[Site]:
    for statement in source.nodes("import_statement", "import_from_statement"):
        module = statement.child_by_field_name("module_name")
        names = [
            n.child_by_field_name("name") or n for n in statement.children_by_field_name("name")
        ]
        for node in [module] if module else names:
            top = source.text(node).partition(".")[0]
            is_known = not top or top in sys.stdlib_module_names or _is_own(file, statement)
            if source.text(node).strip("."):
                yield Site(MODULE, node.end_byte if is_known else node.start_byte + len(top))
            if module:
                yield from (Site(OWN_NAME if is_known else FOREIGN_NAME, n.end_byte) for n in names)


def _typescript_sites(file: SourceFile, source: Source) -> Iterator[Site]:
    for statement, node in _typescript_imports(source):
        is_own = _is_own(file, statement)
        pattern = r".*?\w(?=(?:\.\w+)?(?:\?.*)?$)" if is_own else r"(?:@[^/]+/)?[^/.][^/]*"
        if match := re.match(pattern, source.text(node)[1:-1]):
            yield Site(MODULE, node.start_byte + 1 + match.end())
        for specifier in source.within(statement, "import_specifier", "export_specifier"):
            if name := specifier.child_by_field_name("name"):
                yield Site(OWN_NAME if is_own else FOREIGN_NAME, name.end_byte)
        for name in source.within(statement, "shorthand_property_identifier_pattern"):
            yield Site(OWN_NAME if is_own else FOREIGN_NAME, name.end_byte)


def _typescript_imports(source: Source) -> Iterator[tuple[Node, Node]]:
    """Each import, re-export or `x = require()`, with its specifier."""
    for statement in source.nodes("import_statement", "export_statement", "variable_declarator"):
        if node := statement.child_by_field_name("source"):
            yield statement, node
        elif re.fullmatch(r"""require\(["'][^"']+["']\)""", source.field(statement, "value")):
            yield statement, source.within(statement, "string")[-1]


def _go_sites(file: SourceFile, source: Source) -> Iterator[Site]:
    kinds = {}
    for spec in source.nodes("import_spec"):
        path = source.field(spec, "path")[1:-1]
        is_known = "." not in path.partition("/")[0] or _is_own(file, spec)
        kept = path if is_known else "/".join(path.split("/")[:2])
        yield Site(MODULE, spec.end_byte - 1 - len(path) + len(kept))
        alias = source.field(spec, "name") or path.rpartition("/")[2]
        kinds[alias] = OWN_NAME if is_known else FOREIGN_NAME
    for use in source.nodes("selector_expression", "qualified_type"):
        if kind := kinds.get(source.text(use.child(0))):
            yield Site(kind, use.end_byte)


def _rust_sites(file: SourceFile, source: Source) -> Iterator[Site]:
    for statement in source.nodes("use_declaration"):
        for tree in _use_trees(statement.child_by_field_name("argument")):
            words = source.within(tree, "identifier")
            named = [w for w in words if not source.data[: w.start_byte].endswith(b" as ")]
            is_own = source.text(tree).startswith(("crate", "self", "super")) or any(
                one.target is not None and source.span(tree).contains(one.span)
                for one in file.imports
            )
            for word in named:
                is_first = word.start_byte == tree.start_byte
                kind = MODULE if is_first else OWN_NAME if is_own else FOREIGN_NAME
                yield Site(kind, word.end_byte)


def _use_trees(node: Node | None) -> list[Node]:
    """One `use` may list paths into several crates."""
    if node is None:
        return []
    return node.named_children if node.type == "use_list" else [node]


SITES: dict[str, Callable[[SourceFile, Source], Iterator[Site]]] = {
    PYTHON: _python_sites,
    TYPESCRIPT: _typescript_sites,
    GO: _go_sites,
    RUST: _rust_sites,
}


def _is_reported(file: SourceFile, site: Site, store: SummaryStore) -> bool:
    data = (file.index.read(file.path) or "").encode()
    altered = data[: site.offset] + b"qz" + data[site.offset :]
    index = Indexer(store, os.environ).index(
        Overlay(file.index.snapshot, {file.path: altered}), REQUEST
    )
    rules = load_registry().rules
    before, after = (lint([one], rules).findings for one in (file, index.files[file.path]))
    known = {finding.fingerprint for finding in before}
    return any(finding.rule in RULES and finding.fingerprint not in known for finding in after)


def measure(root: Path, samples: int, is_verbose: bool) -> str:
    project, store = ProjectFinder()(root), SummaryStore(Cache(None))
    index = Indexer(store, os.environ).index(WorkingTree(project.root, project.repository), REQUEST)
    errors = [f for f in scan(index, REQUEST, store).findings if f.severity is Severity.ERROR]
    sites = [
        (file, site)
        for file in index.own_files
        if file.language in SITES and not file.unread and not file.roles & NOT_OURS
        for site in SITES[file.language](
            file, source_of(index.read(file.path) or "", DIALECTS[file.dialect])
        )
    ]
    tried: Counter[str] = Counter()
    reported: Counter[str] = Counter()
    for file, site in random.Random(0).sample(sites, min(samples, len(sites))):
        tried[site.kind] += 1
        if _is_reported(file, site, store):
            reported[site.kind] += 1
        elif is_verbose and site.kind != FOREIGN_NAME:
            before = (index.read(file.path) or "").encode()[: site.offset].split(b"\n")
            print(f"missed {file.path}:{len(before)}: {before[-1].decode()}qz", file=sys.stderr)
    shares = " | ".join(f"{reported[kind]} of {tried[kind]}" for kind in KINDS)
    return f"| {root.name} | {len(errors)} | {shares} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--samples", type=int, default=200)
    parser.add_argument("--verbose", action="store_true", help="list the misses")
    arguments = parser.parse_args()
    print(f"| project | false errors | {' | '.join(KINDS)} |\n|---|--:|--:|--:|--:|")
    for root in arguments.projects:
        print(measure(root.resolve(), arguments.samples, arguments.verbose), flush=True)


if __name__ == "__main__":
    main()
