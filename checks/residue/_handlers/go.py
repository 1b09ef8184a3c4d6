"""Checks of `err != nil` with nothing in them."""

import re
from collections.abc import Iterator

from vglint.api import Source

from .handler import Handler, comments_of, is_empty


def idle_handlers(source: Source) -> Iterator[Handler]:
    for match in re.finditer(rb"rr != nil \{\s*[}/]", source.data):
        check = source.node_at(match.start(), "if_statement")
        if (
            check is not None
            and re.fullmatch(r"err != nil|\w+Err != nil", source.field(check, "condition"))
            and is_empty(check.child_by_field_name("consequence"))
            and not check.child_by_field_name("alternative")
        ):
            yield Handler(
                check.children[0],
                "this empty error check",
                "return or log the error; if ignoring it is right, say why in a comment",
                comments_of(source, check, "comment"),
            )
