"""The readers of untrusted text, each with samples to mangle. No sample is ever run."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from vglint.config.request import Request
from vglint.engine.compare import compare
from vglint.engine.scan import Indexer
from vglint.engine.store import SummaryStore
from vglint.guard.edits.operations import NoFileError, NoMatchError, Operation
from vglint.guard.shell.check import rule_on
from vglint.hosts.patch import read_patch
from vglint.hosts.unified_diff import read_diff
from vglint.index.cache import Cache
from vglint.secrets.redaction import redact
from vglint.shell.reader import read_script
from vglint.snapshot.overlay import Overlay
from vglint.snapshot.worktree import WorkingTree
from vglint.workspace.workspaces import Workspaces

_, *_PARTS = re.split(r"(?m)^-- (.+) --\n", Path(__file__).with_suffix(".txtar").read_text())
_TEXTS: dict[str, str] = dict(zip(_PARTS[::2], _PARTS[1::2], strict=True))
_PROJECT = {n.partition("/")[2]: t.encode() for n, t in _TEXTS.items() if n.startswith("project/")}
_PATCHED = "def total(items):\n    count = 0\n    return count\n"


class Reader(NamedTuple):
    sample: str
    read: Callable[[Path, str], object]
    """Takes an empty folder too."""


def _replay(operation: Operation) -> None:
    for replay in (operation.apply, operation.undo):
        with suppress(NoFileError, NoMatchError):
            replay(_PATCHED)


def _read_manifest(name: str, folder: Path, text: str) -> None:
    """Judges a change to it, so that the readers of its settings run too."""
    before = Overlay(WorkingTree(folder, None), _PROJECT)
    _, outcome = compare(
        [before],
        Overlay(before, {name: text.encode()}),
        Request(),
        Indexer(SummaryStore(Cache(None)), {}),
    )
    if outcome.crashes:
        raise RuntimeError(outcome.crashes)


_READS: dict[str, Callable[[Path, str], object]] = {
    "patch": lambda folder, text: [*map(_replay, read_patch(text, folder))],
    "diff": lambda folder, text: _replay(read_diff(folder / "a.py", text)),
    "shell": lambda folder, text: [
        *rule_on(read_script(text, folder, {}), folder, Workspaces(os.environ), ())
    ],
    "redactor": lambda _, text: redact(text),
}


def _reader(name: str, text: str) -> Reader:
    kind, _, path = name.partition("/")
    random_looking = "".join(chr(65 + n * 7 % 26 + n % 2 * 32) + str(n % 10) for n in range(18))
    sample = text.replace("SAMPLE_KEY", "KEY").replace("SAMPLE", random_looking)
    return Reader(sample, _READS.get(kind) or partial(_read_manifest, path))


READERS = {
    name: _reader(name, text)
    for name, text in _TEXTS.items()
    if not re.search(r"/(?:app|main)\.", name)
}


def pumped(sample: str, start: int, length: int, times: int) -> str:
    """With one stretch repeated, or cut out if `times` is 0."""
    start %= len(sample)
    return sample[:start] + sample[start : start + length] * times + sample[start + length :]
