"""How far `any-abuse` agrees with oxlint's `no-explicit-any`, by line, on production files.

Run as `python -m benchmarks.oxlint_agreement [--oxlint PATH] PROJECT...`. It exits 1 if a project
falls below the target.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from vglint.api import NOT_PRODUCTION, TYPESCRIPT, SourceFile
from vglint.cli.projects import group_by_project, open_store
from vglint.config.loading import NO_CONFIG
from vglint.config.schema import Config
from vglint.engine.scan import Request, build_index, scan
from vglint.snapshot.worktree import WorkingTree

TARGET = 0.98
_FILES_A_RUN = 500
_OXLINT_CONFIG = {
    "categories": {"correctness": "off"},
    "rules": {"typescript/no-explicit-any": "warn"},
}

Lines = set[tuple[str, int]]


def vglint_lines(path: str) -> tuple[Path, dict[str, SourceFile], Lines]:
    """The project's root, its production files, and the lines that vglint reports."""
    [(project, targets)] = group_by_project([path]).items()
    request = Request(targets, Config(select=["any-abuse"]), NO_CONFIG)
    with open_store(project, argparse.Namespace(no_cache=True, jobs=None)) as store:
        index = build_index(WorkingTree(project.root, project.repository, []), request, store)
        outcome = scan(index, request, store)
        production = {
            file.path: file
            for file in outcome.files
            if file.language == TYPESCRIPT and not file.roles & NOT_PRODUCTION
        }
    return project.root, production, {(one.path, one.span.row) for one in outcome.findings}


def oxlint_lines(oxlint: str, root: Path, paths: list[str]) -> Lines:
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
    return lines


def compare(oxlint: str, path: str) -> float:
    root, production, ours = vglint_lines(path)
    theirs = {
        (name, row)
        for name, row in oxlint_lines(oxlint, root, list(production))
        if not production[name].roles_at(row) & NOT_PRODUCTION
    }
    both, either = len(ours & theirs), len(ours | theirs)
    agreement = both / either if either else 1
    print(f"{path}: {both} of {either} lines ({agreement:.1%}) in {len(production)} files")
    for name, row in sorted(ours ^ theirs):
        print(f"  only {'vglint' if (name, row) in ours else 'oxlint'}: {name}:{row}")
    return agreement


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", metavar="PROJECT")
    parser.add_argument("--oxlint", default="oxlint", help="its absolute path, if not on PATH")
    arguments = parser.parse_args()
    return int(min(compare(arguments.oxlint, path) for path in arguments.projects) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
