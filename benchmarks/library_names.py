"""Whether an invented name is reported in installed packages, and no real one is.

    python -m benchmarks.library_names PROJECT py:sqlalchemy ts:@mui/material ...

PROJECT has a `.venv` and a `node_modules`. The real names come from loading each module.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

_INVENTED = "summon_widget_qz"
_PYTHON = "import {0} as m; print(*{{*dir(m), *getattr(m, '__all__', ())}})"
_NODE = "import('{0}').then((m) => console.log(Object.keys(m).join(' ')))"


def probe(root: Path, language: str, module: str) -> str:
    if language == "py":
        command, line = [".venv/bin/python", "-c", _PYTHON.format(module)], "from {} import {}"
    else:
        command, line = ["node", "-e", _NODE.format(module)], 'export {{ {1} }} from "{0}";'
    loaded = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    real = sorted(one for one in loaded.stdout.split() if one.isidentifier() and one[0] != "_")
    path = root / f"probe.{language}"
    path.write_text("".join(line.format(module, name) + "\n" for name in [_INVENTED, *real]))
    check = [sys.executable, "-m", "vglint", "check", path.name, "--select", "phantom-symbol"]
    run = subprocess.run(
        [*check, "--output-format", "json"], cwd=root, capture_output=True, check=False
    )
    path.unlink()
    rows = {one["location"]["row"] for one in json.loads(run.stdout)}
    wrong = [real[row - 2] for row in sorted(rows - {1})]
    verdict = "reported" if 1 in rows else "unknown"
    return f"| {module} | {verdict} | {len(real)} | {len(wrong)} {' '.join(wrong[:5])} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("modules", nargs="+")
    options = parser.parse_args()
    print("| module | an invented name | real names | of them reported |\n|---|---|--:|--:|")
    for one in options.modules:
        language, _, module = one.partition(":")
        print(probe(options.project, language, module), flush=True)


if __name__ == "__main__":
    main()
