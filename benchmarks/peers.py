"""Time ruff, ast-grep and Skylos beside vglint, each from cold on a copy of the same project.

    python -m benchmarks.peers PROJECT...

The three must be on PATH. Skylos asks registries about packages if it can, so run this with no
network, as under `unshare -rn`. Times are CPU seconds, over all of a tool's processes.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.speed import floor, parsed_files

# What ast-grep can say of vglint's rules, one pattern for each language.
_PATTERNS = {
    "rust": "$VALUE.unwrap()",
    "go": "defer $CALL",
    "python": "print($$$)",
    "typescript": "console.log($$$)",
    "tsx": "console.log($$$)",
}
_RULES = "\n---\n".join(
    f"{{id: {language}, language: {language}, rule: {{pattern: '{pattern}'}}}}"
    for language, pattern in _PATTERNS.items()
)
_COMMANDS = {
    "vglint": (sys.executable, "-P", "-m", "vglint", "check", "--jobs", "1"),
    "ruff": ("ruff", "check", "--isolated", "--no-cache", "--select", "ALL", "--exit-zero", "."),
    "ast-grep": ("ast-grep", "scan", "--json=stream", "--inline-rules", _RULES),
    "Skylos": ("skylos", ".", "--no-upload", "--json", "--ai-defects", "--secrets", "--quality"),
}


def cpu_seconds(command: tuple[str, ...], project: Path) -> float:
    with tempfile.TemporaryDirectory() as home:
        root = shutil.copytree(project, Path(home, "project"), symlinks=True)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run(
            command,
            cwd=root,
            env={"PATH": os.environ["PATH"], "HOME": home},
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode not in (0, 1):
        raise SystemExit(f"{command[0]} failed: {done.stderr[-500:]!r}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", type=Path)
    print(f"| project | floor | {' | '.join(_COMMANDS)} |\n|---|{'--:|' * (len(_COMMANDS) + 1)}")
    for project in map(Path.resolve, parser.parse_args().projects):
        times = [floor(parsed_files(project))]
        times += (cpu_seconds(command, project) for command in _COMMANDS.values())
        print(f"| {project.name} | {' | '.join(f'{one:.2f}' for one in times)} |", flush=True)


if __name__ == "__main__":
    main()
