"""Estimate each default rule's precision from a labelled sample of its findings.

    python -m benchmarks.accuracy PROJECT... [--labels FILE] [--size N] [--rule NAME]...

A rule's sample is the findings whose places have the lowest hashes, so mending a rule draws
replacements and keeps the rest. Sampled findings that have no label are printed in their context.
A label is a row of project, rule, place and `true` or `false`, with tabs between them.
"""

import argparse
import csv
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.speed import parsed_files
from vglint.engine.registry import load_registry
from vglint.model.text import decode, digest, printable
from vglint.secrets.redaction import redact

Key = tuple[str, str, str]
_CONTEXT_ROWS = 3


class Reported(NamedTuple):
    project: Path
    finding: dict[str, Any]

    @property
    def key(self) -> Key:
        place = "{filename}:{location[row]}:{location[column]}".format(**self.finding)
        return self.project.name, self.finding["rule"], place


def scan(project: Path) -> list[Reported]:
    command = [sys.executable, "-P", "-m", "vglint", "check", "--exit-zero", "--output-format=json"]
    done = subprocess.run(command, cwd=project, check=True, stdout=subprocess.PIPE)
    return [Reported(project, finding) for finding in json.loads(done.stdout)]


def read_labels(path: Path) -> dict[Key, bool]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.reader(file, delimiter="\t")
        return {(project, rule, place): label == "true" for project, rule, place, label, *_ in rows}


def show(reported: Reported) -> None:
    print("\n" + "\t".join(map(printable, reported.key)))
    for place in (reported.finding, *reported.finding["related"][:1]):
        row = place["location"]["row"]
        lines = decode((reported.project / place["filename"]).read_bytes()).split("\n")
        print(printable(f"  {place['filename']}:{row}: {place['message']}"))
        for line in lines[max(0, row - 1 - _CONTEXT_ROWS) : row + _CONTEXT_ROWS]:
            print("    " + printable(redact(line.expandtabs(2))[:160]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--labels", type=Path, default=Path(__file__).with_name("labels.tsv"))
    parser.add_argument("--size", type=int, default=30)
    parser.add_argument("--rule", action="append")
    arguments = parser.parse_args()
    labels = read_labels(arguments.labels)
    by_rule: dict[str, list[Reported]] = defaultdict(list)
    lines: dict[str, int] = defaultdict(int)
    for project in map(Path.resolve, arguments.projects):
        for reported in scan(project):
            by_rule[reported.finding["rule"]].append(reported)
        for file in parsed_files(project):
            lines[file.language] += file.line_count

    table = ["| rule | findings | per 1,000 lines | read | true |", "|---|--:|--:|--:|--:|"]
    for rule in load_registry().rules:
        found = by_rule[rule.name]
        if not found or rule.name not in (arguments.rule or [rule.name]):
            continue
        sample = sorted(found, key=lambda one: digest(*one.key))[: arguments.size]
        for one in sorted((one for one in sample if one.key not in labels), key=lambda o: o.key):
            show(one)
        read = [labels[one.key] for one in sample if one.key in labels]
        density = (
            1000 * len(found) / (sum(lines[name] for name in rule.languages) or sum(lines.values()))
        )
        table.append(
            f"| {rule.name} | {len(found):,} | {density:.3f} | {len(read)} | {sum(read)} |"
        )
    print("", *table, f"\n{sum(lines.values()):,} lines", sep="\n")


if __name__ == "__main__":
    main()
