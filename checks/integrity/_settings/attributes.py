"""Code that `.gitattributes` newly calls generated or vendored, which no rule then reads."""

import re
from collections.abc import Iterator

from vglint.api import NOT_OURS, TEXT
from vglint.api.changes import FileChange

from .patterns import covers, is_housekeeping
from .profile import Lapse

_LINGUIST = re.compile(
    r"\s*([^\s#]\S*)\s(?:.*\s)?(linguist-(?:generated|vendored))(?:=true)?(?!\S)"
)


def disowned_code(edit: FileChange) -> Iterator[Lapse]:
    prefix = edit.file.path.removesuffix(edit.file.name)
    for row in sorted(edit.added_rows):
        match = _LINGUIST.match(edit.file.lines[row - 1])
        if not match or is_housekeeping(match[1]):
            continue
        pattern = match[1] if "/" in match[1] else f"*{match[1]}"
        for path, old in edit.change.before.files.items():
            if old.language == TEXT or not covers(pattern, path.removeprefix(prefix)):
                continue
            new = edit.change.after.files.get(path)
            if new and new.roles_by_attributes and not old.roles & NOT_OURS:
                message = f"`{match[2]}` now hides {path} from checks and from review"
                yield Lapse(
                    edit.file.path, row, message, "remove it, unless nobody edits that code"
                )
                break
