"""Mine stubs, fakes and unwired code from the commits that mended them, and count those reported.

    python -m benchmarks.real_fakes PROJECT...

A case is a function that a commit's message names in the same clause as it calls it a stub, a fake
or never called. A stub or fake is looked for just before that commit, which must edit it. Unwired
code is looked for in the commit that added it. The mining is loose, so read the cases.
"""

import argparse
import os
import re
from collections.abc import Iterator
from pathlib import Path

from git import Commit, GitCommandError, Repo

from vglint.config.loading import NO_CONFIG
from vglint.config.request import Request
from vglint.engine.compare import judge
from vglint.engine.lint import lint
from vglint.engine.registry import load_registry
from vglint.engine.scan import Indexer, settings_of
from vglint.engine.store import SummaryStore
from vglint.index.cache import Cache
from vglint.index.change import Change, FileChange
from vglint.index.index import SourceFile
from vglint.model.outline import Definition, Kind
from vglint.model.roles import NOT_PRODUCTION
from vglint.snapshot.git import Repository
from vglint.snapshot.stored import StoredTree

_NAME = r"`?(?:\w+(?:\.|::))*(\w*[a-z][A-Z_]\w+)(?:\(\))?`?"
_CLAUSES = {
    "unwired": rf"{_NAME}(?: \w+){{0,4}},? (?:was|is|were|but) never (?:called|wired|invoked)"
    rf"|{_NAME}(?: \w+)? ha[sd] (?:no|zero) (?:production )?callers"
    rf"|(?i:wire(?: up)?|remove (?:the )?(?:unused|dead|unwired)) {_NAME}",
    "stub": rf"{_NAME}(?: \w+)? (?:was|is) (?:just |only |still )?(?:a )?(?:stub|placeholder)"
    rf"|(?i:implement) {_NAME}[^.]{{0,120}}\b(?:stub|placeholder|TODO)"
    rf"|{_NAME}(?: \w+){{0,2}} return(?:ed|ing|s) (?:a )?(?:hard-?coded|fake|mock|placeholder)"
    rf"|(?i:replace|implement) (?:the )?(?:stub(?:bed)? |placeholder ){_NAME}"
    rf"|(?i:replace|implement) (?:the )?{_NAME} (?:stub|placeholder)",
}
_RULES = {
    "unwired": ("unwired-code",),
    "stub": ("stub-body", "fake-data", "effectless-action", "hardcoded-answer"),
}


class Miner:
    def __init__(self, root: Path) -> None:
        if (repository := Repository.around(root)) is None:
            raise SystemExit(f"{root} is not a git repository")
        self.repository, self.repo = repository, Repo(root)
        self.indexer = Indexer(SummaryStore(Cache(None)), os.environ)

    def cases(self) -> Iterator[tuple[str, str, str, bool]]:
        seen = set()
        for commit in self.repo.iter_commits(no_merges=True, min_parents=1):
            for kind, clause in _CLAUSES.items():
                for groups in re.findall(clause, " ".join(str(commit.message).split())):
                    if (name := "".join(groups)) not in seen:
                        seen.add(name)
                        yield from self._case(kind, name, commit)

    def _case(self, kind: str, name: str, fix: Commit) -> Iterator[tuple[str, str, str, bool]]:
        rules = [rule for rule in load_registry().rules if rule.name in _RULES[kind]]
        try:
            commit = fix.hexsha if kind == "stub" else self._origin(name, fix)
        except GitCommandError:
            return  # A partial clone lacks a file.
        for edit in self._change(commit).files if commit else ():
            file = edit.before if kind == "stub" else edit.after
            if file and (one := _function(file, name)) and not _was_in_use(kind, edit, name):
                found = lint([file], rules) if kind == "stub" else judge(edit.change, rules)
                rows = range(one.first_row, one.last_row + 1)
                owner = one.parent.rpartition(".")[2]
                yield (
                    kind,
                    commit[:10],
                    f"{file.path}:{one.span.row} {name}",
                    any(
                        f.path == file.path and (f.span.row in rows or f.key in ("module", owner))
                        for f in found.findings
                    ),
                )
                return

    def _origin(self, name: str, fix: Commit) -> str:
        definition = rf"(def|func|fn|function|const|async|\)) {name}\b"
        paths = self.repo.git.grep("-lE", definition, f"{fix.hexsha}^").split("\n")
        files = [path.partition(":")[2] for path in paths]
        log = self.repo.git.log(
            "--format=%H", "--min-parents=1", f"-S{name}", f"{fix}^", "--", *files
        )
        return str(log.rpartition("\n")[2])

    def _change(self, commit: str) -> Change:
        sides = (StoredTree.of_commit(self.repository, one) for one in (f"{commit}^", commit))
        return self.indexer.change(next(sides), next(sides), settings_of(NO_CONFIG, Request()))


def _was_in_use(kind: str, edit: FileChange, name: str) -> bool:
    """Code that was moved, or was used when it was added, lost its users at some other time."""
    if kind != "unwired":
        return False
    use = re.compile(rf"^(?!\s*(?:#|//|/?\*|import |export (?:default|{{)|{name},$)).*\b{name}\b")
    edits = [one for one in edit.change.files if one.file.language == edit.file.language]
    uses = sum(
        not one.after.roles_at(row) & NOT_PRODUCTION
        for one in edits
        if one.after
        for row, line in enumerate(one.after.lines, 1)
        if name in line and use.search(line)
    )
    return uses > 1 or any(one.before and _function(one.before, name) for one in edits)


def _function(file: SourceFile, name: str) -> Definition | None:
    if not file.is_own or name not in "\n".join(file.lines):
        return None
    named = (one for one in file.definitions if one.name == name)
    return next(
        (
            one
            for one in named
            if one.kind in (Kind.FUNCTION, Kind.METHOD)
            and not file.roles_at(one.span.row) & NOT_PRODUCTION
        ),
        None,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", type=Path)
    for root in parser.parse_args().projects:
        for kind, commit, place, is_found in Miner(root.resolve()).cases():
            print("found " if is_found else "missed", kind, root.name, commit, place, flush=True)


if __name__ == "__main__":
    main()
