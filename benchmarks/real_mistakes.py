"""Mine wrong names from the commits that fixed them, and count how many are reported before.

    python -m benchmarks.real_mistakes --half learning PROJECT...

A mistake is a name that a commit's message quotes from an error, or that a commit about a missing
import imports. The files that the commit changed must have used it before. A hash of the commit
puts each in one half, so that the other can be left unseen.
"""

import argparse
import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from git import Commit, Repo

from benchmarks.name_recall import REQUEST
from vglint.engine.lint import lint
from vglint.engine.registry import load_registry
from vglint.engine.scan import Indexer
from vglint.engine.store import SummaryStore
from vglint.index.cache import Cache
from vglint.snapshot.project import ProjectFinder
from vglint.snapshot.stored import StoredTree
from vglint.syntax.dialects import CODE, dialect_of

_NAME = r"""[`'"]?(?:\w+\.)*(\w{2,})(?:\(\))?[`'"]?"""
_ERRORS = {
    "name": (
        rf"(?:name|Error:|[\"']) ?{_NAME} is not defined",
        rf"(?:undefined:|[Cc]annot find (?:name|value|function|type)) {_NAME}",
        rf"[Uu]ndefined name (?=[`']){_NAME}",
    ),
    "member": (
        rf"(?<!NoneType') object has no attribute {_NAME}",
        rf"{_NAME} is not a function",
        rf"Property {_NAME} does not exist on type",
        r"(?:has no field or method |no (?:method named|field) `)(\w+)",
    ),
    "argument": (
        rf"unexpected keyword argument {_NAME}",
        rf"missing \d required \S+ arguments?: {_NAME}",
        rf"(?:not enough|too many) arguments in call to {_NAME}",
    ),
    "duplicate": (
        rf"{_NAME} (?:redeclared|has already been declared)",
        r"(?i:remove) duplicate `?(\w*[a-z][A-Z_]\w+)\W* (?:func|method|decl|defin|test|import)",
    ),
}
_ABOUT_AN_IMPORT = re.compile(r"(?i)\bmissing (?:\S+ ){0,2}imports?\b|\bimport missing\b")
_IMPORT = re.compile(
    r"""(?m)^\s*(?:from \S+ import|import|use) ([^\n]*?)(?: from .*)?$|^\t"(\w+)"$"""
)
_MOST_FILES = 4
HALVES = ("learning", "unseen")


class Mistake(NamedTuple):
    kind: str
    name: str
    paths: tuple[str, ...]


def _imported(text: str) -> set[str]:
    return {word for one in _IMPORT.findall(text) for word in re.findall(r"\w+", " ".join(one))}


def mistakes_in(commit: Commit) -> Iterator[Mistake]:
    message = str(commit.message)
    quoted = [
        (kind, name)
        for kind, patterns in _ERRORS.items()
        for pattern in patterns
        for name in re.findall(pattern, message)
    ]
    if len(commit.parents) != 1 or not (quoted or _ABOUT_AN_IMPORT.search(str(commit.summary))):
        return
    texts = {
        str(one.a_path): [
            side.data_stream.read().decode(errors="replace") for side in (one.a_blob, one.b_blob)
        ]
        for one in commit.parents[0].diff(commit).iter_change_type("M")
        if (dialect := dialect_of(str(one.a_path)))
        and dialect.language in CODE
        and one.a_blob
        and one.b_blob
    }
    added = (
        name for old, new in texts.values() for name in sorted(_imported(new) - _imported(old))
    )
    for kind, name in (
        (quoted or [("name", one) for one in added]) if len(texts) <= _MOST_FILES else ()
    ):
        use = re.compile(rf"(?m)^(?!\s*(?:#|//|\*)).*\b{name}\b(?:[.(\[=:,)]| =|$)")
        if paths := tuple(path for path, (old, _) in texts.items() if use.search(old)):
            yield Mistake(kind, name, paths)
            return


def measure(root: Path, half: str) -> Iterator[tuple[str, Mistake, bool]]:
    project, store = ProjectFinder()(root), SummaryStore(Cache(None))
    seen: set[Mistake] = set()
    if (repository := project.repository) is None:
        raise SystemExit(f"{root} is not a git repository")
    for commit in Repo(root).iter_commits():
        try:
            found = [one for one in mistakes_in(commit) if one not in seen]
        except ValueError:
            continue  # A partial clone lacks the file.
        seen.update(found)
        for mistake in found if HALVES[int(commit.hexsha, 16) % 2] == half else ():
            tree = StoredTree.of_commit(repository, commit.parents[0].hexsha)
            index = Indexer(store, os.environ).index(tree, REQUEST)
            findings = lint(
                [index.files[one] for one in mistake.paths], load_registry().rules
            ).findings
            word = re.compile(rf"[`.]{mistake.name}[`(]")
            yield commit.hexsha[:10], mistake, any(word.search(one.message) for one in findings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--half", choices=HALVES, required=True)
    options = parser.parse_args()
    tried: Counter[str] = Counter()
    reported: Counter[str] = Counter()
    for root in options.projects:
        for commit, mistake, is_found in measure(root.resolve(), options.half):
            tried[mistake.kind] += 1
            reported[mistake.kind] += is_found
            print(
                "found " if is_found else "missed",
                root.name,
                commit,
                *mistake[:2],
                *mistake.paths,
                flush=True,
            )
    print(*(f"{kind}: {reported[kind]} of {count}" for kind, count in tried.items()), sep="\n")


if __name__ == "__main__":
    main()
