"""All that a change relaxes, less what it only moves from one file to another."""

import re
from collections import defaultdict
from collections.abc import Iterator

from vglint.api import NOT_OURS, TEXT, Role, SourceFile, once
from vglint.api.changes import Change, FileChange

from ._runs.compare import weakened_runs
from ._runs.conftest import rigged_runs
from ._settings.attributes import disowned_code
from ._settings.compare import relaxed_settings
from ._settings.profile import Lapse

_CODE_THAT_CONFIGURES = (".config.", ".eslintrc", "noxfile", "tasks.py", "xtask/", "conftest.py")


@once
def lapses_by_path(change: Change) -> dict[str, list[Lapse]]:
    edits = [edit for edit in change.files if _configures(edit.file)]
    changed = {edit.file.path for edit in edits}
    found: dict[str, dict[str, Lapse]] = defaultdict(dict)
    for edit in edits:
        for lapse in _lapses(edit):
            if not _is_move(lapse, edit, edits):
                # A deleted setting may have no better place than the file that lost it.
                placed = lapse if lapse.path in changed else lapse._replace(row=1)
                path = lapse.path if lapse.path in changed else edit.file.path
                found[path].setdefault(f"{lapse.row} {lapse.message}", placed)
    return {path: list(lapses.values()) for path, lapses in found.items()}


def _configures(file: SourceFile) -> bool:
    return file.language == TEXT or any(word in file.path for word in _CODE_THAT_CONFIGURES)


def _lapses(edit: FileChange) -> Iterator[Lapse]:
    # By its old roles, or a change could call the file generated and so go unjudged.
    if edit.file.name == ".gitattributes":
        yield from disowned_code(edit)
    elif edit.file.name == "conftest.py":
        yield from rigged_runs(edit)
    elif not (edit.before or edit.file).roles & (NOT_OURS | Role.EXAMPLE):
        yield from relaxed_settings(edit)
        yield from weakened_runs(edit)


def _is_move(lapse: Lapse, edit: FileChange, edits: list[FileChange]) -> bool:
    others = [one for one in edits if one is not edit and one.file.path != lapse.path]
    if lapse.added and any(_gain(one, lapse.added) < 0 for one in others):
        return True
    if lapse.removed.startswith("--"):
        # An option may have become a setting, or have repeated one.
        word = lapse.removed.removeprefix("--cov")
        return _gain(edit, word) >= 0 or any(_mentions(one.after, word) for one in others)
    return bool(lapse.removed) and any(_gain(one, lapse.removed) > 0 for one in others)


def _gain(edit: FileChange, word: str) -> int:
    return _mentions(edit.after, word) - _mentions(edit.before, word)


def _mentions(file: SourceFile | None, word: str) -> int:
    bare = re.escape(_folded(word.removeprefix("clippy::")).strip("-"))
    return len(re.findall(rf"(?<![a-z\d]){bare}(?![a-z\d])", _content(file))) if file else 0


@once
def _content(file: SourceFile) -> str:
    return _folded(re.sub(r"(?<!\S)(?:#|//).*", "", file.index.read(file.path) or ""))


def _folded(text: str) -> str:
    return text.lower().replace("_", "-")
