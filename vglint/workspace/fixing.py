"""Applying fixes until none is left, and writing the files."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from vglint.engine.fixes import Trial, compatible, fixed_files
from vglint.engine.lint import Outcome
from vglint.engine.scan import Indexer
from vglint.index.index import Index
from vglint.model.findings import Finding
from vglint.snapshot.base import Snapshot, blob_id
from vglint.snapshot.overlay import Overlay
from vglint.system.drafts import drafted

# One fix may uncover another. Each pass mends something, so this only bounds a faulty plugin.
_MOST_PASSES = 100


class Rewrite(NamedTuple):
    path: str
    before: bytes
    after: bytes
    findings: int
    """How many it mends."""


def rewrites(
    snapshot: Snapshot,
    check: Callable[[Snapshot], tuple[Index, Outcome]],
    indexer: Indexer,
    is_unsafe_allowed: bool,
) -> list[Rewrite]:
    """In memory. `check` gives a tree's findings with their fixes."""
    done: dict[str, Rewrite] = {}
    for _ in range(_MOST_PASSES):
        tree = Overlay(snapshot, {path: one.after for path, one in done.items()})
        index, outcome = check(tree)
        wanted = [f for f in outcome.findings if f.fix and (f.fix.is_safe or is_unsafe_allowed)]
        if not (sound := _first_sound_batch(wanted, Trial(index, indexer))):
            break
        # The bytes are read once, and must be those that the findings are about.
        read = {path: tree.read(path) for path in {one.path for one in sound}}
        if any(blob_id(read[path], tree.repository) != index.content_id(path) for path in read):
            break
        for path, data in fixed_files(Overlay(tree, read), sound).items():
            earlier = done.get(path) or Rewrite(path, read[path], b"", 0)
            mended = sum(one.path == path for one in sound)
            done[path] = earlier._replace(after=data, findings=earlier.findings + mended)
    return sorted(done.values())


def _first_sound_batch(findings: list[Finding], trial: Trial) -> list[Finding]:
    while batch := compatible(findings):
        if sound := trial.passing(batch):
            return sound
        findings = [one for one in findings if one not in batch]
    return []


def write(root: Path, planned: list[Rewrite]) -> Iterator[tuple[Rewrite, str]]:
    """Each with the reason why it was not written, if it was not."""
    for rewrite in planned:
        target = Path(os.path.realpath(root / rewrite.path))
        try:
            yield rewrite, _replace(target, root, rewrite)
        except OSError as error:
            yield rewrite, str(error.strerror).lower()


def _replace(target: Path, root: Path, rewrite: Rewrite) -> str:
    if not target.is_relative_to(os.path.realpath(root)):
        return "it is a link to a file outside the project"
    if not os.access(target, os.W_OK) or not target.stat().st_mode & 0o222:
        return "it is read-only"
    with drafted(target, rewrite.after) as draft:
        if target.read_bytes() != rewrite.before:
            return "it differs from what was checked"
        draft.replace(target)
    return ""
