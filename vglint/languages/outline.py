"""The facts that every file has."""

import re
from itertools import takewhile

from vglint.languages.dialects import CODE, TEXT
from vglint.languages.facts import fact
from vglint.languages.language import language_named
from vglint.languages.source import Source
from vglint.model.outline import Definition, Region
from vglint.model.span import Span

_HEADER_BYTES = 4000
_GENERATED = re.compile(
    r"@generated\b"
    r"|\bgenerated\b[^\n]*(?:\n[^\n]*){0,2}\b(?:do not|don't|should not be) (?:\w+ )?(?:edit|modif)"
    r"|\b(?:do not|don't) (?:edit|modify)\b[^\n]*(?:\n[^\n]*){0,2}generated\b"
    r"|\bthis (?:file|code|module) (?:is|was|has been) (?:auto(?:matically)?[- ]?)?generated"
    r"|^\W*(?:auto(?:matically)?[- ]?|code )?generated (?:by|from|with|using|code|file)\b",
    re.IGNORECASE | re.MULTILINE,
)
_BANNER = r"(?is)\s*/[/*].{0,300}?\sv?\d+\.\d+\.\d+\b.{0,400}?(?:licen[sc]e|copyright|\(c\))"
_BUILD_MARKS = (
    r"(?m)^\s*var __(?:create|defProp|commonJS|esm|getOwnPropNames|awaiter|importDefault) = "
    r"|// webpackBootstrap|^/\*{6}/|^Object\.defineProperty\(exports, .__esModule"
)
_LAST_LINE_BYTES = 200
_COMMENT_LINE = re.compile(r"^[ \t]*(?:#|//|<!--).*", re.MULTILINE)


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


def says_generated(source: Source) -> bool:
    """Whether the comments above the first code say that a program wrote the file."""
    if source.dialect == "js" and _is_built(source):
        return True
    if b"enerated" not in (head := source.data[:_HEADER_BYTES]) and b"ENERATED" not in head:
        return False
    if source.language == TEXT:
        header = _COMMENT_LINE.findall("\n".join(source.lines[:10]))
    else:
        header = []
        for node in source.root.named_children:
            is_docstring = source.text(node).startswith(('"""', "'''"))
            if node.is_extra or is_docstring:
                header.append(source.text(node))
            elif node.type not in ("hash_bang_line", "inner_attribute_item", "package_clause"):
                break
    return bool(_GENERATED.search("\n".join(header)[:_HEADER_BYTES]))


def _is_built(source: Source) -> bool:
    """By what a bundler or compiler adds, or by a library's name, version and licence on top."""
    if re.search(_BUILD_MARKS, source.content[:_HEADER_BYTES]):
        return True
    if "\n//# sourceMappingURL=" in source.content[-_LAST_LINE_BYTES:]:
        return True
    comments = takewhile(lambda node: node.is_extra, source.root.named_children)
    return bool(re.match(_BANNER, "\n".join(map(source.text, comments))[:_HEADER_BYTES]))
