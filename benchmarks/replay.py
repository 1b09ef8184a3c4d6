"""Judge the latest merged commits of real projects, one at a time, and list the errors raised.

    python -m benchmarks.replay PROJECT... [--commits N] [--show warning]

Each commit on the first-parent line that touches source code is compared with its parent, under
the default settings. Maintainers accepted all of them, so each error is worth reading.
"""

import argparse
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from vglint.config.loading import NO_CONFIG
from vglint.config.request import Request
from vglint.config.schema import Config
from vglint.engine.compare import compare
from vglint.engine.scan import Indexer
from vglint.engine.store import SummaryStore
from vglint.index.cache import Cache
from vglint.model.findings import Severity
from vglint.snapshot.git import Repository
from vglint.snapshot.stored import StoredTree

SOURCES = ("*.py", "*.rs", "*.go", "*.ts", "*.tsx", "*.js")


def latest_commits(repository: Repository, count: int, skip: int) -> Iterator[tuple[str, str]]:
    options = ("--first-parent", "--min-parents=1", f"--max-count={count}", f"--skip={skip}")
    for commit in repository.git("rev-list", *options, "HEAD", "--", *SOURCES).decode().split():
        yield f"{commit}^", commit


def replay(repository: Repository, arguments: argparse.Namespace) -> str:
    store = SummaryStore(Cache(None))
    tally: Counter[str] = Counter()
    for parent, commit in latest_commits(repository, arguments.commits, arguments.skip):
        before, after = (StoredTree.of_commit(repository, one) for one in (parent, commit))
        _, outcome = compare(
            [before],
            after,
            Request(flags=Config(select=arguments.select), config=NO_CONFIG),
            Indexer(store, os.environ),
        )
        levels = {finding.severity for finding in outcome.findings}
        tally.update({"commits", *levels, *(["failed"] if levels - {Severity.NOTE} else [])})
        where = f"{repository.root.name} {commit[:10]}"
        for finding in outcome.findings:
            if finding.severity.rank >= arguments.show.rank:
                place = f"{finding.path}:{finding.span.row}"
                print(f"{where} {place}: {finding.severity}[{finding.rule}] {finding.message}")
        for crash in outcome.crashes:
            print(f"{where} {crash.path}: `{crash.culprit}` crashed: {crash.cause}")
    counts = (tally[column] for column in ("commits", "failed", Severity.ERROR))
    return f"| {repository.root.name} | {' | '.join(map(str, counts))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=50, help="for each project")
    parser.add_argument("--skip", type=int, default=0, help="pass over this many of the latest")
    parser.add_argument("--show", type=Severity, choices=list(Severity), default=Severity.ERROR)
    parser.add_argument("--select", nargs="+", metavar="RULE", help="run only these")
    arguments = parser.parse_args()
    rows = []
    for root in arguments.projects:
        if (repository := Repository.around(root)) is None:
            parser.error(f"{root} is not a git repository")
        rows.append(replay(repository, arguments))
    print("| project | commits | that fail | with an error |\n|---|--:|--:|--:|")
    print("\n".join(rows))


if __name__ == "__main__":
    main()
