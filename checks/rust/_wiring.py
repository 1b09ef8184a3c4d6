"""Where a file declares and uses functions that load or save, and where it takes defaults."""

import re
from collections.abc import Iterator

from vglint.api import RUST, Node, Source, Span, Struct, fact
from vglint.languages.rust.tokens import leaf_at

from .._words import cue_offsets
from ._items import attribute_names, holder_of, is_inherent, owner_name, receiver

ON_A_VALUE = "."
_CUES = (b"load", b"save", b"persist", b"restore", b"from_env", b"from_file")
_NAME = re.compile(
    rb"\b(?:from_env|from_file|(?:load|save|persist|restore)(?:_(?:(?:to|from|or)_\w+|all|cache"
    rb"|checkpoint|config|data|history|sessions?|settings|snapshot|state))?)\b"
    # An atomic has a `load` too.
    rb"(?!\([\w:]*(?:Ordering|Relaxed|Acquire|SeqCst))"
)
_LEAD = re.compile(rb"(?:\b(fn)\s+|((?:\bself)?\.)\s*|(\$?\b\w+|>)::)\Z")
_LONGEST_LEAD = 80
# Any other attribute may hand the function to a framework or to another language.
_INERT_ATTRIBUTES = frozenset(
    {"allow", "doc", "expect", "inline", "instrument", "must_use", "tracing::instrument"}
)
_DEFAULT_CUES = tuple(
    ending + call
    for ending in (b"config", b"configuration", b"settings", b"preferences")
    for call in (b"::default()", b" = default::default()")
)
_DEFAULT = re.compile(rb"(\w+)(?:::| = Default::)default\(\)")
_STATEMENTS = ("let_declaration", "expression_statement", "function_item")
_CONDITIONAL = ("if_expression", "match_arm", "base_field_initializer")
_FIELD = re.compile(rb"\s*\.\w+\b(?!\()")
# It stands in for a missing value, or is written out as a template.
_FALLBACK = re.compile(rb"(?:_or|or_else|or_insert\w*|to_(?:string|vec|writer)\w*)\s*\(")


class Declaration(Struct, frozen=True, array_like=True):
    name: str
    owner: str
    takes_self: bool
    is_exposed: bool
    """A trait or an attribute may call it without naming it."""
    span: Span


class Mention(Struct, frozen=True, array_like=True):
    name: str
    qualifier: str
    """The type or module before it, `ON_A_VALUE` after a dot, or nothing."""
    row: int


class Default(Struct, frozen=True, array_like=True):
    """A configuration type's defaults, taken whatever happens."""

    owner: str
    function: str
    span: Span


class Wiring(Struct, frozen=True, array_like=True):
    declarations: list[Declaration]
    mentions: list[Mention]
    defaults: list[Default]


@fact(RUST)
def wiring(source: Source) -> Wiring:
    found = Wiring([], [], list(_defaults(source)))
    data = source.data
    for start in cue_offsets(source, *_CUES):
        if not (name := _NAME.match(data, start)):
            continue
        leaf = leaf_at(source, start)
        if leaf.type.endswith("comment"):
            continue
        lead = _LEAD.search(data, max(0, start - _LONGEST_LEAD), start)
        if lead and lead[1]:
            function = source.node_at(start, "function_item")
            if function and function.child_by_field_name("name") == leaf:
                found.declarations.append(_declaration(source, function, leaf))
        # A string counts in an attribute, as in `#[serde(default = "load_state")]`.
        elif leaf.type != "string_content" or source.node_at(start, "attribute_item"):
            qualifier = (lead[2] or lead[3]).decode() if lead else ""
            if qualifier in ("Self", "self."):
                qualifier = owner_name(source, source.node_at(start, "impl_item")) or "Self"
            found.mentions.append(Mention(name[0].decode(), qualifier, leaf.start_point[0] + 1))
    return found


def _declaration(source: Source, function: Node, name: Node) -> Declaration:
    holder = holder_of(source, function)
    marks = attribute_names(source, function) | attribute_names(source, holder or function)
    is_exposed = not marks <= _INERT_ATTRIBUTES or bool(holder and not is_inherent(holder))
    owner, takes_self = owner_name(source, holder), bool(receiver(source, function))
    return Declaration(source.text(name), owner, takes_self, is_exposed, source.span(name))


def _defaults(source: Source) -> Iterator[Default]:
    for offset in cue_offsets(source, *_DEFAULT_CUES):
        match = _DEFAULT.match(source.data, leaf_at(source, offset).start_byte)
        call = source.node_at(match.end() - 1, "call_expression") if match else None
        function = source.node_at(offset, "function_item")
        if not (match and call and function) or call.end_byte != match.end():
            continue
        owner = match[1].decode()
        is_own = owner_name(source, holder_of(source, function)) == owner
        if not is_own and _is_unconditional(source, call):
            yield Default(owner, source.field(function, "name"), source.span_between(*match.span()))


def _is_unconditional(source: Source, call: Node) -> bool:
    statement = source.enclosing(call, *_STATEMENTS, *_CONDITIONAL)
    if statement is None or statement.type in _CONDITIONAL:
        return False
    # A value that is mutable, or has a field read off it, is a source of defaults and no more.
    return not (
        source.data.startswith(b"let mut ", statement.start_byte)
        or _FIELD.match(source.data, call.end_byte)
        or _FALLBACK.search(source.data, statement.start_byte, call.start_byte)
    )
