"""Compare a cold scan of a project with one of ten copies of it in one tree.

    python -m benchmarks.scaling PROJECT...

Each copy's source files gain a comment, so that the cache cannot take one for another. Every
function then has nine twins, which is the worst case for the duplicate rules.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed import parsed_files
from vglint.syntax.dialects import PYTHON


class Usage(NamedTuple):
    cpu_seconds: float
    peak_megabytes: float


def lay_out(project: Path, tree: Path, copies: int) -> int:
    """Gives the number of lines."""
    files = parsed_files(project)
    openers = {file.path: "#" if file.language == PYTHON else "//" for file in files}
    snapshot = files[0].index.snapshot
    for path in snapshot.paths:
        data = snapshot.read(path) if (snapshot.root / path).is_file() else b""
        for copy in range(copies):
            comment = f"\n{openers[path]} copy {copy}\n" if path in openers else ""
            target = tree / f"copy{copy}" / path
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(data + comment.encode())
    subprocess.run(["git", "init", "-q"], cwd=tree, check=True)
    return copies * sum(file.line_count for file in files)


def scan(tree: Path) -> Usage:
    with tempfile.TemporaryDirectory() as cache:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "vglint", "check", "--exit-zero", "--jobs", "1"],
            cwd=tree,
            env={"PATH": os.environ["PATH"], "HOME": cache},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        raise SystemExit(f"vglint failed on {tree}")
    kilobytes = usage.ru_maxrss / 1024 if sys.platform == "darwin" else usage.ru_maxrss
    return Usage(usage.ru_utime + usage.ru_stime, kilobytes / 1024)


def measure(project: Path, copies: int) -> str:
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        lay_out(project, Path(small), 1)
        lines = lay_out(project, Path(large), copies)
        one, many = scan(Path(small)), scan(Path(large))
    return (
        f"| {project.name} | {lines:,} | {one.cpu_seconds:.1f} s | {many.cpu_seconds:.1f} s"
        f" | {many.cpu_seconds / one.cpu_seconds:.1f} | {many.peak_megabytes:.0f} MB |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--copies", type=int, default=10)
    arguments = parser.parse_args()
    print("| project | lines in all copies | one copy | all copies | ratio | peak memory |")
    print("|---|--:|--:|--:|--:|--:|")
    for project in arguments.projects:
        print(measure(project.resolve(), arguments.copies), flush=True)


if __name__ == "__main__":
    main()
