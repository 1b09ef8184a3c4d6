"""`#[allow]` and `#[expect]`."""

import re
from collections.abc import Iterator

from vglint.languages.rust.attributes import attributes
from vglint.languages.rust.meta import needs_test, unfold
from vglint.model.outline import Suppression
from vglint.model.span import Span
from vglint.syntax.source import Source

_CANDIDATE = re.compile(rb"#!?\[\s*(?:cfg_attr\b[^\]#]{0,400}?)?(?:allow|expect)\s*\(")
_COMMENT = re.compile(r"(?<!/)/[/*](?![/!*]).*[^\W\d]")


def suppressions(source: Source) -> Iterator[Suppression]:
    for attribute in attributes(source, _CANDIDATE):
        span = source.span_between(attribute.start, attribute.end)
        for meta, conditions in unfold(attribute.meta):
            codes = tuple(one.name for one in meta.arguments if one.name != "reason")
            if meta.name not in ("allow", "expect") or not codes:
                continue
            # `cfg_attr(test, allow(..))` allows nothing in the code that ships.
            is_for_tests = any(map(needs_test, conditions))
            rows = (span.row, span.end_row) if is_for_tests else attribute.rows(source)
            has_reason = any(one.value.strip() for one in meta.arguments)
            yield Suppression(
                "allow", codes, span, *rows, has_reason or _is_explained(source, span)
            )


def _is_explained(source: Source, span: Span) -> bool:
    """By a comment beside it or just above it. A doc comment is about the item, so is no reason."""
    own_lines = source.lines[span.row - 1 : span.end_row]
    above = source.lines[span.row - 2].lstrip() if span.row > 1 else ""
    return bool(_COMMENT.match(above)) or any(map(_COMMENT.search, own_lines))
