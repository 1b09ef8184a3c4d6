"""How far `discarded-error` agrees with errcheck and its `check-blank`, by line.

Run as `python -m benchmarks.errcheck_agreement PROJECT...`, on the roots of Go modules whose
dependencies are vendored or downloaded. It needs go and golangci-lint. Deferred calls are left
out, and so are files for other platforms. It exits 1 if the total falls below either target.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.agreement import Lines, Reading, Score, agreement
from vglint.api import GO
from vglint.languages.registry import source_of
from vglint.model.text import decode
from vglint.syntax.dialects import DIALECTS

PRECISION, RECALL = 0.95, 0.80
_CONFIG = {
    "version": "2",
    "run": {"tests": False},
    "linters": {
        "default": "none",
        "enable": ["errcheck"],
        "settings": {"errcheck": {"check-blank": True}},
    },
    "issues": {"max-issues-per-linter": 0, "max-same-issues": 0},
}
_BUILT_FILES = '{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\\n"}}{{end}}'


def errcheck_lines(root: Path, _paths: list[str], ours: Lines) -> Reading:
    with tempfile.TemporaryDirectory() as folder:
        config, report = Path(folder, "config.json"), Path(folder, "report.json")
        config.write_text(json.dumps(_CONFIG))
        flags = ["--path-mode=abs", "--issues-exit-code=0", f"--output.json.path={report}"]
        _run(root, "golangci-lint", "run", f"--config={config}", *flags)
        issues = json.loads(report.read_text())["Issues"]
    if any(issue["FromLinter"] != "errcheck" for issue in issues):
        raise SystemExit(f"{root} does not build")
    reported = {(os.path.relpath(i["Pos"]["Filename"], root), i["Pos"]["Line"]) for i in issues}
    listing = _run(root, "go", "list", "-f", _BUILT_FILES, "./...")
    built = {os.path.relpath(path, root) for path in listing.splitlines()}
    deferred = _deferred(root, {name for name, _ in reported | ours})
    unseen = {line for line in ours if line[0] not in built or line in deferred}
    return Reading(reported - deferred, unseen)


def _run(root: Path, *command: str) -> str:
    done = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise SystemExit(f"{command[0]} failed in {root}")
    return done.stdout


def _deferred(root: Path, names: set[str]) -> Lines:
    sources = (
        (name, source_of(decode((root / name).read_bytes()), DIALECTS[GO])) for name in names
    )
    return {
        (name, row + 1)
        for name, source in sources
        for statement in source.nodes("defer_statement")
        for row in range(statement.start_point.row, statement.end_point.row + 1)
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", metavar="PROJECT")
    projects = parser.parse_args().projects
    scores = [agreement(path, "discarded-error", GO, errcheck_lines) for path in projects]
    total = Score(*map(sum, zip(*scores, strict=True)))
    print(f"total: precision {total.precision:.1%}, recall {total.recall:.1%}, {total}")
    return int(not total.either or total.precision < PRECISION or total.recall < RECALL)


if __name__ == "__main__":
    sys.exit(main())
