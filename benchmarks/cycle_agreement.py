"""Whether `import-cycle` and dependency-cruiser find the same groups of run-time cycles.

    npm install --prefix TOOLS dependency-cruiser typescript@5
    python -m benchmarks.cycle_agreement --depcruise TOOLS/node_modules/.bin/depcruise ROOT DIR...

Only the files in the DIRs below ROOT count. It exits 1 if the groups differ.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from vglint.config.loading import NO_CONFIG
from vglint.config.request import Request
from vglint.engine.scan import Indexer
from vglint.engine.store import SummaryStore
from vglint.index.cache import Cache
from vglint.index.cycles import CycleGroups
from vglint.index.graph import load_graph
from vglint.snapshot.project import ProjectFinder
from vglint.snapshot.worktree import WorkingTree
from vglint.syntax.dialects import TYPESCRIPT

Groups = set[frozenset[str]]


def vglint_groups(root: Path, folders: list[str]) -> Groups:
    project = ProjectFinder()(root)
    tree = WorkingTree(project.root, project.repository)
    index = Indexer(SummaryStore(Cache(None)), os.environ).index(tree, Request(config=NO_CONFIG))
    graph = load_graph(index, TYPESCRIPT)
    starts = tuple(f"{folder}/" for folder in folders)
    groups = (graph.group(file.path) for file in index.own_files if file.path.startswith(starts))
    return {group for group in groups if len(group) > 1}


def cruiser_groups(depcruise: str, root: Path, folders: list[str], tsconfig: str) -> Groups:
    """It follows the imports that are left once the compiler has run. `import()` is left out."""
    options = {
        "includeOnly": [f"^{folder}/" for folder in folders],
        "tsConfig": {"fileName": str(root / tsconfig)},
        "tsPreCompilationDeps": False,
    }
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "cruise.json")
        config.write_text(json.dumps({"options": options}))
        command = [depcruise, "--config", str(config), "--output-type", "json", *folders]
        report = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, check=True).stdout
    edges = {
        module["source"]: [one["resolved"] for one in module["dependencies"] if not one["dynamic"]]
        for module in json.loads(report)["modules"]
    }
    components = CycleGroups(lambda path: edges.get(path, []))
    return {group for group in map(components.around, edges) if len(group) > 1}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, metavar="ROOT")
    parser.add_argument("folders", nargs="+", metavar="DIR")
    parser.add_argument("--depcruise", default="depcruise", help="its absolute path")
    parser.add_argument("--tsconfig", default="tsconfig.json")
    arguments = parser.parse_args()
    root, folders = arguments.project.resolve(), arguments.folders
    ours = vglint_groups(root, folders)
    theirs = cruiser_groups(arguments.depcruise, root, folders, arguments.tsconfig)
    sizes = sorted(map(len, ours & theirs), reverse=True)
    print(f"{root.name}: {len(sizes)} of {len(ours | theirs)} groups agree; their sizes: {sizes}")
    for tool, own, other in (("vglint", ours, theirs), ("dependency-cruiser", theirs, ours)):
        for group in sorted(own - other, key=min):
            extra = min((group - one for one in other), key=len, default=group)
            print(f"  only {tool}: a group of {len(group)}, which adds {sorted(extra)}")
    return int(ours != theirs)


if __name__ == "__main__":
    sys.exit(main())
