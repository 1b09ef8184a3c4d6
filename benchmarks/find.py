"""How often `find` has a right answer among its first five, given a description.

    python -m benchmarks.find PROJECT... [--half HALF] [--verbose]

The queries in queries.tsv are model-written, for the projects whose folders have those names.
"""

import argparse
import csv
import os
from contextlib import closing
from pathlib import Path

from vglint.config.request import Request
from vglint.snapshot.project import ProjectFinder
from vglint.workspace.workspace import Workspace

_TOP = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--half", choices=("learning", "unseen"), default="unseen")
    parser.add_argument("--verbose", action="store_true", help="show the misses")
    arguments = parser.parse_args()
    with Path(__file__).with_name("queries.tsv").open() as table:
        rows = [
            row for row in csv.DictReader(table, delimiter="\t") if row["half"] == arguments.half
        ]
    found = asked = 0
    for folder in arguments.projects:
        with closing(Workspace(ProjectFinder()(folder.resolve()), os.environ)) as workspace:
            for row in (row for row in rows if row["project"] == folder.name):
                names = [hit.definition.name for hit in workspace.find(row["query"], Request())]
                answers = row["answers"].split()
                rank = next((at for at, name in enumerate(names) if name in answers), None)
                is_found = rank is not None and rank < _TOP
                found, asked = found + is_found, asked + 1
                if arguments.verbose and not is_found:
                    print(f"{row['query']}: {answers[0]} at {rank}, after {names[:_TOP]}")
    print(f"{found} of {asked} in the first {_TOP}")


if __name__ == "__main__":
    main()
