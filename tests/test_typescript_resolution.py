"""TypeScript's resolution on files as they are really saved, and as they are half written."""

import os
import random

import pytest

from tests.sandbox import CHECKOUT
from tests.txtar import read_txtar
from vglint.config.request import Request
from vglint.engine.scan import Indexer
from vglint.engine.store import SummaryStore
from vglint.index.cache import Cache
from vglint.snapshot.worktree import WorkingTree

RULES = "phantom-import,phantom-symbol,mock-drift,import-cycle"
CASES = [
    "phantom-import/ts-paths-through-extends",
    "phantom-symbol/js-require-forms",
    "phantom-symbol/ts-namespace-members",
    "mock-drift/ts-factories-and-paths",
    "import-cycle/ts-verbatim-module-syntax",
]


def files_of(case):
    return read_txtar(CHECKOUT / "fixtures" / f"{case}.txtar")[1]


@pytest.mark.parametrize("case", CASES)
def test_byte_order_marks_and_crlf_change_nothing(case, repo):
    files = files_of(case)
    repo.write(files)
    plain = repo.findings("--select", RULES)

    repo.write({name: "\ufeff" + text.replace("\n", "\r\n") for name, text in files.items()})

    assert plain
    assert repo.findings("--select", RULES) == plain


def test_damaged_files_crash_no_rule(repo):
    chance = random.Random(0)
    for copy in range(12):
        for case in CASES:
            for name, text in files_of(case).items():
                start = chance.randrange(len(text))
                damaged = text[:start] + text[start + chance.choice([0, 1, 5, 1000]) :]
                repo.write({f"{copy}/{case}/{name}": damaged})

    result = repo.vglint("check", "--select", RULES, "--output-format", "concise")

    assert result.status == 1, result.err
    assert "phantom-symbol" in result.out


def test_a_manifest_gives_each_dependency_its_row_and_source(repo):
    text = """{
      "scripts": { "zod": "echo" },
      "dependencies": {
        "zod": "^4",
        "forked": "someone/forked#main",
        "sibling": "file:../sibling"
      },
      "devDependencies": { "packed": "https://example.com/packed.tgz" }
    }"""

    repo.write({"package.json": text})
    tree = WorkingTree(repo.root, None)

    index = Indexer(SummaryStore(Cache(None)), os.environ).index(tree, Request())

    dependencies = index.files["package.json"].manifest.dependencies
    assert [(one.name, one.row, one.source) for one in dependencies] == [
        ("zod", 4, ""),
        ("forked", 5, "someone/forked#main"),
        ("sibling", 6, ""),
        ("packed", 8, "https://example.com/packed.tgz"),
    ]
