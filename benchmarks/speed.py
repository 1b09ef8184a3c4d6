"""Time `vglint check` against the floor: reading and parsing the same files.

    python -m benchmarks.speed PROJECT...

The floor leaves out starting Python and loading grammars; vglint's times include everything.
Scans are given in CPU time, as multiples of the floor.
Each figure is the best of several rounds, taken in turn so that noise hits all of them alike.
"""

import argparse
import math
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from vglint.config.request import Request
from vglint.engine.scan import Indexer
from vglint.engine.store import SummaryStore
from vglint.index.cache import Cache
from vglint.index.index import SourceFile
from vglint.snapshot.project import ProjectFinder
from vglint.snapshot.worktree import WorkingTree
from vglint.syntax.dialects import DIALECTS, TEXT


class Cost(NamedTuple):
    cpu: float
    wall: float


def parsed_files(root: Path) -> list[SourceFile]:
    project = ProjectFinder()(root)
    tree = WorkingTree(project.root, project.repository)
    index = Indexer(SummaryStore(Cache(None)), os.environ).index(tree, Request())
    return [file for file in index.own_files if file.language != TEXT and not file.unread]


def floor(files: list[SourceFile]) -> float:
    listing = "".join(
        f"{DIALECTS[file.dialect].grammar}\t{file.index.snapshot.root / file.path}\n"
        for file in files
    )
    command = [sys.executable, str(Path(__file__).with_name("floor.py"))]
    return float(subprocess.check_output(command, input=listing, text=True))


def best_speed_up(files: list[SourceFile]) -> float:
    """What a second core gives to parsing alone. On a shared machine it is well under 2."""
    start = time.perf_counter()
    floor(files)
    middle = time.perf_counter()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(floor, [files, files]))
    return 2 * (middle - start) / (time.perf_counter() - middle)


def time_check(root: Path, cache: str, *flags: str, **variables: str) -> Cost:
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(
        [sys.executable, "-P", "-m", "vglint", "check", "--exit-zero", *flags],
        cwd=root,
        env={"PATH": os.environ["PATH"], "HOME": cache, **variables},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        check=True,
    )
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return Cost(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, wall)


def time_staged(file: SourceFile, cache: str) -> Cost:
    """One file gains a line, in an index and an object store of the benchmark's own."""
    root, repository = file.index.snapshot.root, file.index.snapshot.repository
    if repository is None:
        return Cost(math.nan, math.nan)
    variables = {
        "GIT_INDEX_FILE": f"{cache}/index",
        "GIT_OBJECT_DIRECTORY": tempfile.mkdtemp(dir=cache),
        "GIT_ALTERNATE_OBJECT_DIRECTORIES": str(repository.git_path("objects")),
    }
    git = partial(subprocess.check_output, cwd=root, env=os.environ | variables, text=True)
    git(["git", "read-tree", "HEAD"])
    blob = git(["git", "hash-object", "-w", "--stdin"], input=f"\n{file.index.read(file.path)}")
    git(["git", "update-index", "--add", "--cacheinfo", f"100644,{blob.strip()},{file.path}"])
    return time_check(root, cache, "--staged", **variables)


def measure(root: Path, rounds: int) -> str:
    files = parsed_files(root)
    samples: dict[str, list[float]] = defaultdict(list)
    production = sorted((f for f in files if not f.roles), key=lambda file: file.line_count)
    typical = production[len(production) * 3 // 4]
    for _ in range(rounds):
        samples["floor"].append(floor(files))
        with tempfile.TemporaryDirectory() as cache:
            cold = time_check(root, cache, "--jobs", "1")
            samples["cold"].append(cold.cpu)
            samples["one core"].append(cold.wall)
            samples["warm"].append(time_check(root, cache).cpu)
            samples["staged"].append(time_staged(typical, cache).cpu)
        with tempfile.TemporaryDirectory() as cache:
            samples["two cores"].append(time_check(root, cache, "--jobs", "2").wall)
        samples["ceiling"].append(best_speed_up(files))
    best = {name: min(values) for name, values in samples.items()}
    lines = sum(file.line_count for file in files)
    return (
        f"| {root.name} | {lines:,} | {best['floor']:.2f} s | {best['cold'] / best['floor']:.2f}"
        f" | {best['warm'] / best['floor']:.2f} | {best['staged'] / best['floor']:.2f}"
        f" | {best['one core'] / best['two cores']:.2f} |"
        f" {statistics.median(samples['ceiling']):.2f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    print(
        "| project | lines | floor | cold scan | rescan | one file staged | two cores | ceiling |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for root in arguments.projects:
        print(measure(root.resolve(), arguments.rounds), flush=True)


if __name__ == "__main__":
    main()
