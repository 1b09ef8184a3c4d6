"""Names that one scope, class or object literal defines twice."""

from collections.abc import Hashable, Iterable, Iterator

from tree_sitter import Node

from vglint.languages.typescript.resolution.imported_names import excused_rows
from vglint.languages.typescript.resolution.syntax import key_of, mentions, name_in
from vglint.languages.typescript.scopes import CLASSES, Site, bindings
from vglint.semantic.references import Redefinition
from vglint.syntax.source import Source

_ONCE_ONLY = (*CLASSES, "function_declaration", "generator_function_declaration")
_FIELDS = ("pair", "shorthand_property_identifier", "public_field_definition", "property_signature")
_MEMBERS = (*_FIELDS, "method_definition")
_QUALIFIERS = ("static", "get", "set", "static get")


def redefinitions(source: Source) -> Iterator[Redefinition]:
    for one in _all(source):
        if source.span_between(one.offset, one.offset).row not in excused_rows(source):
            yield one


def _all(source: Source) -> Iterator[Redefinition]:
    scopes = bindings(source)
    for space in (scopes.values, scopes.types):
        for name, bound in space.bindings.items():
            if len(bound) > 1 and len({one[:2] for one in bound}) < len(bound):
                sites = sorted((one.site for one in bound), key=lambda site: site.node.start_byte)
                kinds = ((_kind(source, one, space is scopes.types), one) for one in sites)
                places = (
                    (name, (k, one.scope), _offset(source, name, one)) for k, one in kinds if k
                )
                yield from _repeats(places)
    for body in source.nodes("object", "class_body", "interface_body"):
        if body.named_child_count > 1:
            yield from _in_body(source, body)


def _kind(source: Source, site: Site, is_type: bool) -> str:
    """Two of one kind clash. It is empty for what may be declared again."""
    kind = site.node.type
    if is_type:
        return kind if kind == "type_alias_declaration" else ""
    if kind == "variable_declarator":
        statement = source.enclosing(site.node, "lexical_declaration", "variable_declaration")
        return "value" if statement and statement.type == "lexical_declaration" else ""
    return "value" if kind in _ONCE_ONLY else kind if kind == "import_statement" else ""


def _offset(source: Source, name: str, site: Site) -> int:
    start = (site.node.child_by_field_name("name") or site.node).start_byte
    return next(mentions(source, name, start), (start,))[0]


def _in_body(source: Source, body: Node) -> Iterator[Redefinition]:
    members = body.named_children
    # Most bodies are cleared by the names of their members alone.
    names = {source.text(_name_of(one)) for one in members}
    if len(names) == len(members):
        return
    keyed = ((one, key_of(one)) for one in members if one.type in _MEMBERS)
    yield from _repeats(
        (name_in(source, key), _role(body, one), key.start_byte) for one, key in keyed if key
    )


def _name_of(member: Node) -> Node:
    return member.child_by_field_name("key") or member.child_by_field_name("name") or member


def _role(body: Node, member: Node) -> Hashable:
    """In a class, a field may hold a bound copy of the method of its name."""
    words = tuple(one.type for one in member.children if one.type in _QUALIFIERS)
    return words, member.type if body.type == "class_body" else ""


def _repeats(places: Iterable[tuple[str, Hashable, int]]) -> Iterator[Redefinition]:
    first: dict[Hashable, int] = {}
    for name, role, offset in places:
        # A key that is no name may be a secret, and is not stored.
        if first.setdefault((name, role), offset) != offset and name.isidentifier():
            yield Redefinition(name, offset, first[name, role])
