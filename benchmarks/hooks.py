"""Time the installed hook command against a bare start of Python, in the same run.

    python -m benchmarks.hooks PROJECT... [--edits N] [--copies N] [--pause SECONDS]

It works on a copy of each project, with a throwaway home. Each edit is to a source file chosen at
random, tests included: one adds a line inside a function, and the next renames a function.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.scaling import lay_out
from benchmarks.speed import parsed_files
from vglint.install.hosts.command import hook_program
from vglint.model.outline import Kind
from vglint.model.roles import NOT_OURS
from vglint.syntax.dialects import PYTHON

VGLINT = str(Path(sys.executable).with_name("vglint"))
COMMANDS = ("git status --short", "cd src && ls -la | head", "npm test -- --run 2>&1 | tail -20")
COLUMNS = ("before a command", "before an edit", "after an edit")


class Rig:
    def __init__(self, project: Path, home: Path, copies: int = 1) -> None:
        self.root = home / "project"
        if copies > 1:
            lay_out(project.resolve(), self.root, copies)
        else:
            shutil.copytree(project, self.root, symlinks=True)
        self._environment = {"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(home)}

    def run(self, *command: str, stdin: str = "") -> tuple[float, str]:
        """The seconds that it took, and its output."""
        start = time.perf_counter()
        done = subprocess.run(
            command,
            cwd=self.root,
            env=self._environment,
            input=stdin,
            capture_output=True,
            text=True,
        )
        return time.perf_counter() - start, done.stdout

    def hook(self, event: str, tool: str, arguments: dict[str, str], original: str = "") -> float:
        payload = {
            "session_id": "benchmark",
            "cwd": str(self.root),
            "hook_event_name": event,
            "tool_name": tool,
            "tool_input": arguments,
            "tool_response": {"originalFile": original},
        }
        command = (*hook_program(), "hook", "claude", "--profile", "full")
        seconds, reply = self.run(*command, stdin=json.dumps(payload))
        if "systemMessage" in reply:
            raise SystemExit(f"the hook failed: {reply}")
        return seconds


def edits(root: Path, count: int) -> Iterator[tuple[Path, str]]:
    """Files, each with its new text."""
    chooser = random.Random(0)
    functions = {
        file: found
        for file in parsed_files(root)
        if not file.roles & NOT_OURS
        and (found := [d for d in file.definitions if d.kind in (Kind.FUNCTION, Kind.METHOD)])
    }
    for number, file in enumerate(chooser.choices(list(functions), k=count)):
        function = chooser.choice(functions[file])
        lines = (root / file.path).read_text().split("\n")
        if number % 2:
            row = function.span.row - 1
            lines[row] = lines[row].replace(function.name, f"{function.name}{number}", 1)
        else:
            mark = "#" if file.language == PYTHON else "//"
            lines.insert(function.last_row - 1, f"    {mark} Step {number}.")
        yield root / file.path, "\n".join(lines)


def measure(rig: Rig, count: int, pause: float) -> dict[str, list[float]]:
    planned = list(edits(rig.root, count))
    while not json.loads(rig.run(VGLINT, "server", "start", "--json")[1])["warm"]:
        time.sleep(0.5)
    samples = defaultdict(list)
    for number, (path, text) in enumerate(planned):
        original, write = path.read_text(), {"file_path": str(path), "content": text}
        command = {"command": COMMANDS[number % len(COMMANDS)]}
        samples["bare"].append(rig.run(sys.executable, "-c", "pass")[0])
        samples[COLUMNS[0]].append(rig.hook("PreToolUse", "Bash", command))
        samples[COLUMNS[1]].append(rig.hook("PreToolUse", "Write", write))
        path.write_text(text)
        samples[COLUMNS[2]].append(rig.hook("PostToolUse", "Write", write, original))
        path.write_text(original)
        time.sleep(pause)
    return samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--edits", type=int, default=100)
    parser.add_argument("--copies", type=int, default=1, help="of the project, in one tree")
    parser.add_argument("--pause", type=float, default=0.3, help="a model's time between steps")
    arguments = parser.parse_args()
    print("Each cell is the median, then it and the 95th percentile in bare starts of Python.\n")
    print(f"| project | bare start | {' | '.join(COLUMNS)} |\n|---|--:|--:|--:|--:|")
    for project in arguments.projects:
        with tempfile.TemporaryDirectory() as home:
            rig = Rig(project, Path(home).resolve(), arguments.copies)
            try:
                samples = measure(rig, arguments.edits, arguments.pause)
            finally:
                rig.run(VGLINT, "server", "stop")
        bare = statistics.median(samples["bare"])
        cuts = (statistics.quantiles(samples[column], n=20) for column in COLUMNS)
        cells = " | ".join(
            f"{cut[9] * 1000:.0f} ms ({cut[9] / bare:.1f}, {cut[18] / bare:.1f})" for cut in cuts
        )
        print(f"| {project.name} | {bare * 1000:.0f} ms | {cells} |", flush=True)


if __name__ == "__main__":
    main()
