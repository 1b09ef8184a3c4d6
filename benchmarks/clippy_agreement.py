"""How far `unwrap-in-prod` agrees with clippy's `unwrap_used` and `expect_used`, by line.

Run as `python -m benchmarks.clippy_agreement [--all-features] PROJECT...`, on the roots of Cargo
projects that you trust: clippy builds them. Lines for other platforms and features, which it never
sees, are counted apart. It exits 1 if the total falls below the target.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.agreement import TARGET, Lines, Reading, Score, agreement
from vglint.api import RUST

Message = dict[str, Any]

_LINTS = ("clippy::unwrap_used", "clippy::expect_used")
_METHOD = re.compile(r"\b(?:unwrap|expect)(?:_err)?\b")


def clippy_lines(flags: list[str], root: Path, _paths: list[str], ours: Lines) -> Reading:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "project")
        shutil.copytree(root, copy, ignore=shutil.ignore_patterns(".git", "target"))
        builds, messages = _clippy(flags, root, copy)
        if not builds:
            sys.exit(f"clippy could not build {root}")
        reported = {place for message in messages for place in _places(message)}
        return Reading(reported, _compiled_out(flags, root, copy, ours - reported))


def _clippy(flags: list[str], root: Path, copy: Path) -> tuple[bool, list[Message]]:
    """Runs in the original's folder, so that Cargo finds the configuration above it."""
    command = ["cargo", "clippy", "--workspace", "--quiet", "--message-format=json", *flags]
    command += ["--manifest-path", str(copy / "Cargo.toml"), "--", "--cap-lints=warn"]
    command += [f"-W{lint}" for lint in _LINTS]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    messages = [json.loads(line).get("message") for line in done.stdout.splitlines()]
    if done.returncode and not any(messages):
        print(done.stderr, file=sys.stderr)
    return done.returncode == 0, [message for message in messages if message]


def _compiled_out(flags: list[str], root: Path, copy: Path, lines: Lines) -> Lines:
    """The lines that can be broken without breaking the build: a `cfg` hides them from clippy."""
    names = {name for name, _ in lines}
    while lines:
        for name in names:
            rows = enumerate((root / name).read_text().split("\n"), 1)
            broken = (_METHOD.sub("absent", x) if (name, row) in lines else x for row, x in rows)
            (copy / name).write_text("\n".join(broken))
        builds, messages = _clippy(flags, root, copy)
        if builds:
            break
        errors = [span for one in messages if one["level"] == "error" for span in one["spans"]]
        compiled = lines & {(span["file_name"], span["line_start"]) for span in errors}
        lines = lines - compiled if compiled else set()
    return lines


def _places(message: Message) -> Iterator[tuple[str, int]]:
    """Clippy marks a whole chain of calls; vglint marks the method's name."""
    if (message["code"] or {}).get("code") not in _LINTS:
        return
    for span in message["spans"]:
        marked = [
            one["text"][one["highlight_start"] - 1 : one["highlight_end"] - 1]
            for one in span["text"]
        ]
        last = max((at for at, text in enumerate(marked) if _METHOD.search(text)), default=0)
        yield os.path.normpath(span["file_name"]), span["line_start"] + last


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", metavar="PROJECT")
    parser.add_argument("--all-features", action="store_true", help="passed on to cargo")
    arguments = parser.parse_args()
    rival = partial(clippy_lines, ["--all-features"] if arguments.all_features else [])
    scores = [agreement(path, "unwrap-in-prod", RUST, rival) for path in arguments.projects]
    total = Score(*map(sum, zip(*scores, strict=True)))
    print(f"total: {total}")
    return int(not total.either or total.share < TARGET)


if __name__ == "__main__":
    sys.exit(main())
