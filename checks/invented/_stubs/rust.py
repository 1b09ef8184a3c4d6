"""Rust's impls, conditional compilation and stub macros."""

import re
from collections.abc import Iterator

from vglint.api import Node, Source, Span, once

from .function import Context, Grammar, lines_above
from .wording import says_unfinished

_NOT_CODE = ("line_comment", "block_comment", "string_literal", "raw_string_literal")
_ITEMS = ("function_item", "impl_item", "mod_item", "macro_definition")
_TEMPLATE_MACROS = ("quote", "quote_spanned", "parse_quote", "stringify")


def stub_macros(source: Source) -> Iterator[tuple[str, Span]]:
    """Each `todo!`, and each `unimplemented!` whose message says that it means the same.

    They are found by text, since the grammar leaves the arguments of other macros unparsed.
    """
    for name in ("todo", "unimplemented"):
        if not source.has(f"{name}!".encode()):
            continue
        for match in re.finditer(name.encode() + rb"!\s*[(\[{](?=(.{0,200}))", source.data):
            start = match.start()
            if re.match(rb"\w", source.data[start - 1 : start]):
                continue
            if name != "todo" and not says_unfinished(match[1].decode(errors="replace")):
                continue
            if not source.node_at(start, *_NOT_CODE) and not _never_runs(source, start):
                yield name, source.span_between(start, start + len(name) + 1)


def _never_runs(source: Source, offset: int) -> bool:
    """Code that is only quoted, or that is compiled only to be documented."""
    macro = source.node_at(offset, "macro_invocation")
    if macro is not None and source.field(macro, "macro").endswith(_TEMPLATE_MACROS):
        return True
    items = (source.node_at(offset, kind) for kind in _ITEMS)
    return any(
        re.search(r"#\[cfg\((?:all\((?:not\(\w+\), |\w+, )*)?doc(?:srs)?\b", line)
        for item in items
        if item
        for line in lines_above(source, item, ("#[", "//"))
    )


def _context(source: Source, function: Node) -> Context:
    scope = source.enclosing(function, "impl_item", "trait_item")
    module = source.enclosing(function, "mod_item")
    return Context(
        source.field(function, "name"),
        source.field(scope, "type").partition("<")[0] if scope else "",
        is_replaceable=scope is not None and scope.type == "trait_item",
        is_conditional=_is_conditional_file(source)
        or any(_is_conditional(source, item) for item in (function, scope, module) if item),
    )


def _is_conditional(source: Source, item: Node) -> bool:
    """A closing bracket above an item ends an attribute of several lines, mostly a `cfg`."""
    above = lines_above(source, item, ("#[", "//", ")"))
    above.append(source.lines[item.start_point.row][:200].lstrip())
    return any(line.startswith(("#[cfg(", ")")) for line in above)


@once
def _is_conditional_file(source: Source) -> bool:
    return source.has(b"#![cfg(")


GRAMMAR = Grammar(("function_item",), _context)
