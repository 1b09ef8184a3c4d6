"""Go's receivers and build constraints."""

import re

from vglint.api import Node, Source, once

from .function import Context, Grammar


def _context(source: Source, function: Node) -> Context:
    receiver = re.search(r"(\w+)(?:\[[^\]]*\])?\s*\)$", source.field(function, "receiver"))
    # A method that does not even name its receiver is there only to satisfy an interface.
    is_filler = bool(re.fullmatch(r"\(\*?\w+\)", source.field(function, "receiver")))
    return Context(
        source.field(function, "name"),
        receiver[1] if receiver else "",
        is_replaceable=is_filler or function.type == "func_literal",
        is_conditional=_has_build_constraint(source),
    )


@once
def _has_build_constraint(source: Source) -> bool:
    return re.search(rb"(?m)^//(?:go:build| \+build) ", source.data) is not None


GRAMMAR = Grammar(("function_declaration", "method_declaration", "func_literal"), _context)
