"""From the engine's outcome, which points into an index, to a result that stands alone."""

from collections.abc import Iterator

from msgspec.structs import replace

from vglint.engine.lint import Outcome
from vglint.index.index import Index, SourceFile
from vglint.model.result import Result
from vglint.model.roles import NOT_OURS
from vglint.syntax.dialects import TEXT, is_in_another_language
from vglint.syntax.outline import syntax_errors


def result_of(index: Index, outcome: Outcome) -> Result:
    """Unread code is counted even where its notes are switched off."""
    read = [file for file in outcome.files if not file.unread]
    quoted = filter(None, map(index.file, {finding.path for finding in outcome.findings}))
    return Result(
        findings=[replace(one, span=one.stored_span) for one in outcome.findings],
        crashes=outcome.crashes,
        warnings=list(_surprises(index, outcome)),
        secrets={
            file.path: [file.place(one).span for one in file.summary.secrets]
            for file in quoted
            if not file.unread
        },
        fail_on=index.settings.fail_on,
        is_change=outcome.is_change,
        files_read=len(read),
        files_unread=sum(1 for file in outcome.files if file.is_left_out),
        files_partly_read=sum(map(_is_partly_read, read)),
        files_in_other_languages=sum(is_in_another_language(file.path) for file in read),
    )


def _is_partly_read(file: SourceFile) -> bool:
    if file.language == TEXT:
        return False
    return bool(file.partly_unread or (file.fact(syntax_errors) and not file.roles & NOT_OURS))


def _surprises(index: Index, outcome: Outcome) -> Iterator[str]:
    if not outcome.files and not outcome.is_change:
        yield "no files to check"
    for file in outcome.files:
        is_nested_config = file.name == "vglint.toml" and file.folder and not file.roles & NOT_OURS
        if is_nested_config and not index.settings.file.name:
            yield f"{file.path} is not read: the config belongs at the root"
