"""Print the findings that two builds of vglint disagree on.

    python -m benchmarks.ecosystem OLD_VGLINT NEW_VGLINT PROJECT... [--base REV] [--select RULES]

Each build is the path of a `vglint` command. It exits 1 if there is any difference.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from vglint.model.text import printable


class Seen(NamedTuple):
    filename: str
    row: int
    column: int
    severity: str
    rule: str
    message: str
    help: str

    def __str__(self) -> str:
        place = f"{self.filename}:{self.row}:{self.column}"
        return printable(f"{place}: {self.severity}[{self.rule}] {self.message}; {self.help}")


def findings(build: Path, project: Path, flags: list[str]) -> set[Seen]:
    """From a cold cache, in a throwaway home. A crash ends the run."""
    with tempfile.TemporaryDirectory() as home:
        done = subprocess.run(
            [build, "check", "--exit-zero", "--output-format=json", "--jobs=1", *flags],
            cwd=project,
            env={"PATH": os.environ["PATH"], "HOME": home},
            capture_output=True,
            text=True,
        )
    if done.returncode:
        raise SystemExit(f"{build} failed on {project.name}:\n{done.stderr}")
    return {
        Seen(*((one | one["location"])[field] for field in Seen._fields))
        for one in json.loads(done.stdout)
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs=2, type=lambda text: Path(text).absolute())
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--base", help="judge the change since this commit, not the whole project")
    parser.add_argument("--select")
    arguments = parser.parse_args()
    flags = [f"--{name}={value}" for name in ("base", "select") if (value := vars(arguments)[name])]
    changes: Counter[tuple[str, str]] = Counter()
    with ThreadPoolExecutor(2) as pool:
        for project in arguments.projects:
            old, new = pool.map(findings, arguments.builds, [project] * 2, [flags] * 2)
            print(f"{project.name}: {len(old):,} findings, then {len(new):,}", flush=True)
            for one in sorted(old ^ new):
                sign = "+" if one in new else "-"
                changes[one.rule, sign] += 1
                print(f"  {sign} {one}")
    for (rule, sign), count in sorted(changes.items()):
        print(f"{sign}{count:<6} {rule}")
    return int(bool(changes))


if __name__ == "__main__":
    sys.exit(main())
