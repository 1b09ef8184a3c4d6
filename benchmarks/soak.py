"""Watch the resident process's memory over a long session.

    python -m benchmarks.soak PROJECT [--events N]

It works on a copy, with a throwaway home. Each step is a command and an edit that no earlier step
made, and every twentieth ends a request.
"""

import argparse
import json
import tempfile
import time
from itertools import cycle
from pathlib import Path

import psutil

from benchmarks.hooks import COMMANDS, VGLINT, Rig, edits

_EVENTS_IN_A_STEP = 3
_STEPS_IN_A_REQUEST = 20


def soak(rig: Rig, events: int) -> None:
    planned = cycle([*edits(rig.root, 400)][::2])
    while not (state := json.loads(rig.run(VGLINT, "server", "start", "--json")[1]))["warm"]:
        time.sleep(0.5)
    process, steps = psutil.Process(state["pid"]), events // _EVENTS_IN_A_STEP
    print("| events | memory |\n|--:|--:|")
    for step, (path, text) in zip(range(steps + 1), planned, strict=False):
        if step % _STEPS_IN_A_REQUEST == 0:
            rig.hook("Stop", "", {})
            rig.hook("UserPromptSubmit", "", {})
            time.sleep(0.2)  # A person's turn, in which the process tidies up.
        if step % (steps // 10) == 0:
            megabytes = process.memory_info().rss / 2**20
            print(f"| {step * _EVENTS_IN_A_STEP:,} | {megabytes:.0f} MB |", flush=True)
        original, text = path.read_text(), text.replace(" Step ", f" Step {step} of ")
        write = {"file_path": str(path), "content": text}
        rig.hook("PreToolUse", "Bash", {"command": COMMANDS[step % len(COMMANDS)]})
        rig.hook("PreToolUse", "Write", write)
        path.write_text(text)
        rig.hook("PostToolUse", "Write", write, original)
        path.write_text(original)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--events", type=int, default=10_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        rig = Rig(arguments.project, Path(home).resolve())
        try:
            soak(rig, arguments.events)
        finally:
            rig.run(VGLINT, "server", "stop")


if __name__ == "__main__":
    main()
