"""The facts that every file has."""

from vglint.model.outline import Definition, Region
from vglint.model.span import Span
from vglint.syntax.dialects import CODE, TEXT
from vglint.syntax.facts import fact
from vglint.syntax.source import Source


@fact(*CODE, TEXT)
def definitions(source: Source) -> list[Definition]:
    return list(source.syntax.definitions(source))


@fact(*CODE, TEXT)
def regions(source: Source) -> list[Region]:
    return list(source.syntax.regions(source))


@fact()
def syntax_errors(source: Source) -> list[Span]:
    """The outermost places that the grammar could not make sense of."""
    spans = []
    pending = [source.root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            spans.append(source.span(node))
        elif node.has_error:
            # A missing token that the grammar hides shows only on its parent.
            broken = [child for child in node.children if child.has_error]
            pending += broken
            if not broken:
                spans.append(source.span(node))
    return sorted(spans)
