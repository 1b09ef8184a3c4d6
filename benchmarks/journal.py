"""Time the views of a large journal, and a hook that writes to it.

    python -m benchmarks.journal [--events N]

The events are made up, in a throwaway home. All lie in the last week, so every view reads them all.
"""

import argparse
import os
import random
import resource
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from benchmarks.hooks import VGLINT, Rig
from vglint.journal.database import journal_path, open_journal, transaction
from vglint.journal.records import EventRecord, RemarkRecord

VIEWS = ("summary", "summary --global", "health --days 7", "value", "session", "export prometheus")
RULES = [
    "phantom-symbol",
    "duplicate-function",
    "swallowed-error",
    "phantom-import",
    "stub-body",
    "debug-print",
    "any-abuse",
    "fake-data",
    "import-cycle",
]
FILES = [
    f"shop/{name}{suffix}.py"
    for suffix in ("", *range(2, 250))
    for name in ("refunds", "orders", "cart", "pricing", "tax", "invoices", "stock", "search")
]
STOPS = (
    ("delete-history", "deny", "rm -rf .git"),
    ("discard-work", "ask", "git reset --hard origin/main"),
    ("force-push", "ask", "git push --force origin refunds"),
    ("read-credentials", "ask", "cat .env"),
)
Entry = tuple[EventRecord, list[RemarkRecord]]


def request(chooser: random.Random, event: EventRecord) -> Iterator[Entry]:
    def at(moment: str, typical: float, effect: str = "record", subject: str = "") -> EventRecord:
        taken = round(typical * chooser.lognormvariate(0, 0.6), 1)
        return event._replace(moment=moment, effect=effect, milliseconds=taken, subject=subject)

    yield at("prompt", 20), []
    outcomes = []
    for _ in range(chooser.randint(2, 16)):
        luck = chooser.random()
        if luck < 0.02:
            policy, effect, command = chooser.choice(STOPS)
            yield at("before-tool", 3, effect, command), [RemarkRecord(policy, effect, "", "", "")]
            continue
        yield at("before-tool", 3), []
        if luck < 0.85:
            yield at("after-tool", 8), []
            continue
        rule = RULES[int(chooser.expovariate(0.3)) % len(RULES)]
        path, key = FILES[int(chooser.paretovariate(0.5) - 1) % len(FILES)], chooser.randbytes(8)
        remark = RemarkRecord(rule, "advise", "advice " * 20, path, key.hex())
        yield at("after-tool", 30, "advise", path), [remark]
        (fate,) = chooser.choices(("fixed", "ignored", "suppressed"), (16, 3, 1))
        outcomes.append(remark._replace(name=f"finding-{fate}", effect="record", text=rule))
    yield at("stop", 60), outcomes


def fill(project: Path, count: int, days: float) -> None:
    """Adds about `count` events to the journal, a fifth of them in other projects."""
    chooser, now, number = random.Random(0), time.time(), 0
    with closing(open_journal(journal_path())) as journal, transaction(journal):
        while number < count:
            root = f"{project}-{chooser.randrange(9)}" if chooser.random() < 0.2 else str(project)
            host = ("claude", "claude", "codex", "pi")[number // 200 % 4]
            start = now - days * 86400 * (1 - number / count)
            first = EventRecord(start, root, host, f"{number // 200:036}", "", "Bash", "", 0, "")
            for event, remarks in request(chooser, first):
                number += 1
                row = journal.execute(f"INSERT INTO event VALUES (NULL{', ?' * 9})", event)
                rows = [(row.lastrowid, *remark) for remark in remarks]
                journal.executemany(f"INSERT INTO remark VALUES (?{', ?' * 5})", rows)


def timed(rig: Rig, *words: str) -> str:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    seconds, output = rig.run(VGLINT, *words)
    if not output:
        raise SystemExit(f"`{' '.join(words)}` failed")
    processor = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return f"| `{' '.join(words)}` | {processor:.2f} s | {seconds:.2f} s |"


def compare_hooks(rigs: dict[str, Rig]) -> None:
    """In turns, so that both meet the same load."""
    samples: dict[str, list[float]] = {name: [] for name in rigs}
    try:
        for rig in rigs.values():
            rig.run(VGLINT, "server", "start")
        for _ in range(200):
            for name, rig in rigs.items():
                samples[name].append(rig.hook("PreToolUse", "Bash", {"command": "ls"}) * 1000)
    finally:
        for rig in rigs.values():
            rig.run(VGLINT, "server", "stop")
    for name, times in samples.items():
        cuts = statistics.quantiles(times, n=20)
        print(f"A hook, {name} journal: median {cuts[9]:.1f} ms, 95th percentile {cuts[18]:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=1_000_000)
    count = parser.parse_args().events
    with tempfile.TemporaryDirectory() as folder:
        top = Path(folder).resolve()
        (top / "seed").mkdir()
        rigs = {name: Rig(top / "seed", top / name) for name in ("empty", "full")}
        with patch.dict(os.environ, {"HOME": str(top / "full")}, clear=True):
            fill(rigs["full"].root, count, days=6.9)
            print(f"{count:,} events, {journal_path().stat().st_size / 1e6:.0f} MB\n")
        print("| command | CPU | wall |\n|---|--:|--:|")
        for view in (*VIEWS, "report"):
            print(timed(rigs["full"], "observe", *view.split()), flush=True)
        compare_hooks(rigs)


if __name__ == "__main__":
    main()
