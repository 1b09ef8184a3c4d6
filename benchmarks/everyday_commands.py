"""Count the everyday commands that the shell guard stops. None of them is run.

    python -m benchmarks.everyday_commands PROJECT...

They are those of each project's workflows, Makefiles, READMEs and package scripts, judged in it.
"""

import argparse
import json
import os
import re
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import yaml

from vglint.guard.events import Shell
from vglint.guard.shell.check import rule_on
from vglint.guard.shell.syntaxes import read_command
from vglint.guard.verdict import Effect
from vglint.model.text import decode, printable
from vglint.workspace.workspaces import Workspaces

_FENCE = re.compile(r"(?ms)^```(?:sh|bash|shell|console)\n(.*?)^```")
_RECIPE = re.compile(r"(?m)^\t[@-]*((?:.*\\\n)*.*)")


def commands_of(root: Path) -> Iterator[str]:
    for path in sorted(root.glob(".github/workflows/*.y*ml")):
        with suppress(yaml.YAMLError):
            for job in yaml.safe_load(path.read_bytes()).get("jobs", {}).values():
                steps = (step["run"] for step in job.get("steps", ()) if "run" in step)
                yield from (re.sub(r"\$\{\{.*?\}\}", "value", str(step)) for step in steps)
    for path in root.glob("Makefile"):
        for recipe in _RECIPE.findall(decode(path.read_bytes())):
            yield re.sub(r"(?<!\$)\$\(\w+\)", "value", recipe).replace("$$", "$")
    for path in root.glob("README.md"):
        for block in _FENCE.findall(decode(path.read_bytes())):
            lines = block.replace("\\\n", "").splitlines()
            yield from (line.removeprefix("$ ") for line in lines if line.strip()[:1] not in "#")
    for path in root.glob("package.json"):
        yield from json.loads(path.read_bytes()).get("scripts", {}).values()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", type=lambda text: Path(text).resolve())
    os.environ["RUNNER_TEMP"] = "/tmp/runner"  # As it is set wherever a workflow runs.
    workspaces, times = Workspaces(os.environ), []
    stopped: Counter[tuple[str, str]] = Counter()
    for root in parser.parse_args().projects:
        for command in dict.fromkeys(commands_of(root)):
            start = time.process_time()
            rulings = [*rule_on(read_command(Shell(command, root)), root, workspaces, ())]
            times.append(1000 * (time.process_time() - start))
            if ruling := next((one for one in rulings if one.effect is not Effect.ADVISE), None):
                stopped[ruling.effect, ruling.policy] += 1
                print(printable(f"{root.name}: {ruling.policy}: {ruling.reason}"))
    for (effect, policy), count in stopped.most_common():
        print(f"{count:>5} {effect} {policy}")
    cuts = statistics.quantiles(times, n=20)
    print(f"{stopped.total()} of {len(times):,} stopped ({stopped.total() / len(times):.1%})")
    print(f"CPU time: {cuts[9]:.1f} ms at the median, {cuts[18]:.1f} ms at the 95th percentile")


if __name__ == "__main__":
    main()
