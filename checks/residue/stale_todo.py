import re
import time
from collections.abc import Iterator

from vglint.api import NOT_OURS, Diagnostic, Options, Source, SourceFile, file_rule, replace

_TAGS = (b"TODO", b"FIXME", b"HACK", b"XXX")
_OPENING_TAG = re.compile(rb"^[ \t#/*!-]*(" + b"|".join(_TAGS) + rb")\b(.*)", re.MULTILINE)
_TRACKED = re.compile(rb"#\d+|https?://|\b[A-Z]{2,10}-\d+")
_DAY = 86400


class TodoAge(Options, frozen=True):
    max_days: int = 30


def _against_history(diagnostic: Diagnostic, file: SourceFile) -> Diagnostic | None:
    written = file.line_times.get(diagnostic.span.row)
    if written is None or time.time() - written <= file.options(TodoAge).max_days * _DAY:
        return None
    date = time.strftime("%Y-%m-%d", time.gmtime(written))
    return replace(diagnostic, message=f"{diagnostic.message} has stood since {date}")


@file_rule(
    "stale-todo",
    group="residue",
    default=False,
    unsteady=True,
    skip=NOT_OURS,
    options=TodoAge,
    refine=_against_history,
)
def stale_todo(source: Source) -> Iterator[Diagnostic]:
    """A TODO, FIXME, HACK or XXX comment that is older than 30 days.

    ## Why it matters
    A note that nobody tracks is work that nobody will do, and readers learn to skip such notes.

    ## Limits
    The age is that of the line in `git blame`, so the rule is slow, needs history, and says nothing
    outside git. A comment that names a ticket or a URL counts as tracked.
    """
    if not source.has(*_TAGS):
        return
    for comment in source.comments:
        start, end = comment.byte_range
        for match in _OPENING_TAG.finditer(source.data[start:end]):
            if not _TRACKED.search(match[2]):
                yield Diagnostic(
                    source.span_between(start + match.start(1), start + match.end(1)),
                    f"this `{match[1].decode()}`",
                    "do it, name the ticket that tracks it, or delete the comment",
                )
