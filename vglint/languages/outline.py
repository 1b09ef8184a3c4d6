"""The facts that every file has."""

from vglint.languages.dialects import CODE, TEXT
from vglint.languages.facts import fact
from vglint.languages.language import language_named
from vglint.languages.source import Source
from vglint.model.outline import Definition, Region
from vglint.model.span import Span


@fact(*CODE, TEXT)
def definitions(source: Source) -> list[Definition]:
    return list(language_named(source.language).definitions(source))


@fact(*CODE, TEXT)
def regions(source: Source) -> list[Region]:
    return list(language_named(source.language).regions(source))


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
