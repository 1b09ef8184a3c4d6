"""How far `any-abuse` agrees with oxlint's `no-explicit-any`, by line, on production files.

Run as `python -m benchmarks.oxlint_agreement [--oxlint PATH] PROJECT...`. It exits 1 if a project
falls below the target.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.agreement import TARGET, Lines, Reading, agreement
from vglint.api import TYPESCRIPT

_FILES_A_RUN = 500
_OXLINT_CONFIG = {
    "categories": {"correctness": "off"},
    "rules": {"typescript/no-explicit-any": "warn"},
}


def oxlint_lines(oxlint: str, root: Path, paths: list[str], _ours: Lines) -> Reading:
    lines: Lines = set()
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "oxlintrc.json")
        config.write_text(json.dumps(_OXLINT_CONFIG))
        command = [oxlint, "--config", str(config), "--disable-nested-config", "--format", "json"]
        for start in range(0, len(paths), _FILES_A_RUN):
            batch = [*command, *paths[start : start + _FILES_A_RUN]]
            report = json.loads(subprocess.run(batch, cwd=root, stdout=subprocess.PIPE).stdout)
            lines.update(
                (one["filename"], one["labels"][0]["span"]["line"])
                for one in report["diagnostics"]
                if "no-explicit-any" in one.get("code", "")
            )
    return Reading(lines, unseen=set())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", metavar="PROJECT")
    parser.add_argument("--oxlint", default="oxlint", help="its absolute path, if not on PATH")
    arguments = parser.parse_args()
    rival = partial(oxlint_lines, arguments.oxlint)
    scores = [agreement(path, "any-abuse", TYPESCRIPT, rival) for path in arguments.projects]
    return int(min(score.share for score in scores) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
