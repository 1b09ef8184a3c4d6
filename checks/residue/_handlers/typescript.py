"""Empty `catch` clauses."""

from collections.abc import Iterator

from vglint.api import Source

from ..._nodes import code_in
from .handler import Handler, comments_of


def idle_handlers(source: Source) -> Iterator[Handler]:
    for clause in source.nodes("catch_clause"):
        body = clause.child_by_field_name("body")
        if not clause.has_error and all(one.type == "empty_statement" for one in code_in(body)):
            yield Handler(
                clause.children[0],
                "this empty `catch`",
                "handle, log or rethrow the error; if ignoring it is right, say why in a comment",
                comments_of(source, clause, "comment"),
                source.enclosing(clause, "try_statement"),
            )
