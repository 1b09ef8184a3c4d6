"""Broad `except` clauses that do nothing."""

import re
from collections.abc import Iterator

from vglint.api import Node, Source

from ..._nodes import code_in
from .handler import Handler, comments_of

_BROAD = r"(?<![\w.])(?:builtins\.)?(?:Base)?Exception\b"


def idle_handlers(source: Source) -> Iterator[Handler]:
    for clause in source.nodes("except_clause"):
        *caught, block = code_in(clause) or [clause]
        if block.type != "block" or clause.has_error or not _is_idle(source, block):
            continue
        if caught and not any(re.search(_BROAD, source.text(one)) for one in caught):
            continue
        yield Handler(
            clause.children[0],
            "this broad `except`",
            "catch only the exception that you expect, or log it; if ignoring it is right, say why"
            " in a comment",
            comments_of(source, clause, "comment"),
            source.enclosing(clause, "try_statement"),
        )


def _is_idle(source: Source, block: Node) -> bool:
    body = code_in(block)
    return bool(body) and all(source.text(one) in ("pass", "...", "continue") for one in body)
