"""Copy real functions under other names, and count how many copies are reported.

    python -m benchmarks.duplicate_recall PROJECT...

Each copy goes into a new file beside its original. The project is not changed.
"""

import argparse
import os
import random
import re
from collections.abc import Iterator
from pathlib import Path

from vglint.api import NOT_PRODUCTION, PYTHON, RUST, TEXT, Index, Kind, Node, Source, SourceFile
from vglint.config.request import Request
from vglint.engine.lint import lint
from vglint.engine.registry import load_registry
from vglint.engine.scan import Indexer
from vglint.engine.store import SummaryStore
from vglint.index.cache import Cache
from vglint.languages.registry import source_of
from vglint.snapshot.overlay import Overlay
from vglint.snapshot.project import ProjectFinder
from vglint.snapshot.worktree import WorkingTree
from vglint.syntax.dialects import DIALECTS

_LEAST_ROWS = 10
_HOLE = re.compile(r"\{(\w+)(?=[:}])")
_BINDING_FIELDS = ("pattern", "parameters", "parameter", "left", "name")
_NOT_BINDING = ("binary", "boolean", "keyword", "scoped", "jsx", "augmented", "compound", "struct")


def originals(index: Index) -> Iterator[tuple[SourceFile, str]]:
    for file in index.own_files:
        for one in file.definitions if file.language != TEXT else ():
            is_long = one.last_row - one.first_row + 1 >= _LEAST_ROWS
            is_function = one.kind is Kind.FUNCTION and not one.parent
            if is_long and is_function and not file.roles_at(one.first_row) & NOT_PRODUCTION:
                yield file, "\n".join(file.lines[one.first_row - 1 : one.last_row]) + "\n"


def bound_names(source: Source) -> set[str]:
    """Found from the tree, and so in another way than the rule finds them."""
    names = set()
    for node in source.nodes("identifier"):
        inner: Node | None = node
        while inner and inner.parent and inner.parent.type.endswith(("_list", "tuple_pattern")):
            inner = inner.parent
        if inner and (parent := inner.parent) and not parent.type.startswith(_NOT_BINDING):
            fields = [parent.child_by_field_name(field) for field in _BINDING_FIELDS]
            if inner in fields or parent.type.endswith("parameters"):
                names.add(source.text(node))
    return names


def renamed(source: Source) -> str:
    names, data = bound_names(source), source.data
    for node in reversed(source.nodes("identifier")):
        is_label = node.parent and node in (
            node.parent.child_by_field_name("attribute"),
            node.parent.type == "keyword_argument" and node.parent.child(0),
        )
        if source.text(node) in names and source.text(node) != "_" and not is_label:
            data = data[: node.end_byte] + b"x" + data[node.end_byte :]
    is_rust = source.language == RUST
    return _HOLE.sub(lambda hole: hole[0] + "x" * (is_rust and hole[1] in names), data.decode())


def with_statement(source: Source, chance: random.Random) -> str:
    blocks = source.nodes("statement_block" if source.language == "typescript" else "block")
    statements = [
        one for block in blocks for one in block.named_children[1:] or block.named_children
    ]
    if not statements:
        return source.content
    before = chance.choice(statements)
    added = "metrics.count(1)" + ("" if source.language == PYTHON else ";")
    added += "\n" + " " * before.start_point[1]
    return (
        source.data[: before.start_byte] + added.encode() + source.data[before.start_byte :]
    ).decode()


def measure(root: Path, samples: int) -> str:
    project, store = ProjectFinder()(root), SummaryStore(Cache(None))
    tree = WorkingTree(project.root, project.repository)
    chance = random.Random(1)
    functions = list(originals(Indexer(store, os.environ).index(tree, Request())))
    chosen = chance.sample(functions, min(samples, len(functions)))
    rules = [rule for rule in load_registry().rules if rule.group == "duplication"]
    cells = []
    for adds_statement in (False, True):
        copies: dict[str, bytes | None] = {}
        for number, (file, text) in enumerate(chosen):
            dialect = DIALECTS[file.dialect]
            copy = renamed(source_of(text, dialect))
            if adds_statement:
                copy = with_statement(source_of(copy, dialect), chance)
            copies[f"{file.path.removesuffix(file.name)}copy{number}_{file.name}"] = copy.encode()
        index = Indexer(store, os.environ).index(Overlay(tree, copies), Request())
        index.in_change = True
        found = lint([index.files[path] for path in copies], rules).findings
        cells.append(f"{len({finding.path for finding in found}) / max(1, len(chosen)):.0%}")
    return f"| {root.name} | {len(chosen)} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--samples", type=int, default=200)
    arguments = parser.parse_args()
    print("| project | copies | renamed | and a statement added |\n|---|--:|--:|--:|")
    for root in arguments.projects:
        print(measure(root.resolve(), arguments.samples), flush=True)


if __name__ == "__main__":
    main()
