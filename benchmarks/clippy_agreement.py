"""How far `unwrap-in-prod` agrees with clippy's `unwrap_used` and `expect_used`, by line.

Run as `python -m benchmarks.clippy_agreement [--all-features] PROJECT...`, on the roots of Cargo
projects that you trust: clippy builds them. Only the production files that it compiles are
compared. It exits 1 if the total falls below the target.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.agreement import TARGET, Lines, Score, agreement
from vglint.api import RUST

_LINTS = ("clippy::unwrap_used", "clippy::expect_used")
_METHOD = re.compile(r"\b(?:unwrap|expect)(?:_err)?\b")


def clippy_lines(flags: list[str], root: Path, _paths: list[str]) -> tuple[set[str], Lines]:
    with tempfile.TemporaryDirectory() as target:
        command = ["cargo", "clippy", "--workspace", "--quiet", "--message-format=json", *flags]
        command += ["--target-dir", target, "--", "--cap-lints=warn", *(f"-W{x}" for x in _LINTS)]
        done = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, text=True)
        if done.returncode:
            sys.exit(f"clippy could not build {root}")
        compiled = {
            os.path.normpath(line.removesuffix(":"))
            for listing in Path(target).rglob("*.d")
            for line in listing.read_text().splitlines()
            if line.endswith(".rs:")
        }
    messages = (json.loads(line).get("message") for line in done.stdout.splitlines())
    return compiled, {place for message in messages if message for place in _places(message)}


def _places(message: dict[str, Any]) -> Iterator[tuple[str, int]]:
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
