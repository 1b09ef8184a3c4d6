"""The names of a CommonJS module. They are known only if every use of `exports` is understood."""

import re

from tree_sitter import Node

from vglint.languages.typescript.resolution.offer import Offer
from vglint.languages.typescript.resolution.syntax import (
    MEMBER,
    called_specifier,
    identifiers,
    key_of,
    mentions,
    name_in,
    parts,
    specifier_in,
    unwrapped,
)
from vglint.syntax.source import Source

_FUNCTIONS = ("function_declaration", "function_expression", "arrow_function")
_CLASSES = ("class_declaration", "class")
FUNCTION_MEMBERS = ("apply", "bind", "call", "length", "name", "prototype")
_DEFINED = re.compile(rb"""\s*+,\s*+["']([\w$]++)["']""")
_HIDDEN_EXPORTS = re.compile(rb"\bdefine\(|\bmodule\s*+[\[,)]|^this\.|\(this\b", re.MULTILINE)
_CALLED = re.compile(rb"\s*+\(")


def add_common_js(source: Source, offer: Offer, *, is_es_module: bool) -> None:
    assigned: set[Node] = set()
    for start, end in mentions(source, "exports"):
        if holder := _holder(source, start, end):
            offer.is_common_js = True
            _add_use(source, offer, holder, assigned)
    if not is_es_module and not offer.is_common_js and source.dialect == "js":
        offer.is_open |= _HIDDEN_EXPORTS.search(source.data) is not None
        offer.is_common_js = not source.nodes("import_statement")


def _holder(source: Source, start: int, end: int) -> Node | None:
    """The `exports` or `module.exports` that a mention is part of."""
    node = source.root.descendant_for_byte_range(start, end)
    if node and node.type == "property_identifier":
        return node.parent if source.data.endswith(b"module.", 0, start) else None
    return node if node and node.type in ("identifier", "shorthand_property_identifier") else None


def _add_use(source: Source, offer: Offer, holder: Node, assigned: set[Node]) -> None:
    data, around = source.data, holder.parent
    if member := MEMBER.match(data, holder.end_byte):
        offer.values.add(member[1].decode())
    elif data.endswith(b"Object.defineProperty(", 0, holder.start_byte) and (
        defined := _DEFINED.match(data, holder.end_byte)
    ):
        offer.values.add(defined[1].decode())
    elif (
        around is None
        or around.type != "assignment_expression"
        or not _stands_alone(source, around)
    ):
        offer.is_open = True
    elif around.start_byte == holder.start_byte:
        value = unwrapped(around.child_by_field_name("right"))
        while value and value.type == "assignment_expression" and _sets_exports(source, value):
            value = unwrapped(value.child_by_field_name("right"))
        if value and value not in assigned:
            assigned.add(value)
            _add_value(source, offer, value)
    else:
        offer.is_open |= not _sets_exports(source, around)


def _sets_exports(source: Source, assignment: Node) -> bool:
    return source.field(assignment, "left") in ("exports", "module.exports")


def _stands_alone(source: Source, assignment: Node) -> bool:
    """Otherwise the value has a second name, as in `var app = module.exports = {}`."""
    around = assignment.parent
    if around and around.type == "assignment_expression" and _sets_exports(source, around):
        around = around.parent
    return around is not None and around.type == "expression_statement"


def _add_value(source: Source, offer: Offer, value: Node) -> None:
    if value.type == "call_expression" and source.field(value, "function") == "Object.freeze":
        value = next(iter(parts(value.child_by_field_name("arguments"))), value)
    if value.type == "identifier":
        value = _follow(source, offer, value) or value
    if value.type == "object":
        _add_members(source, offer, parts(value))
    elif value.type in _FUNCTIONS:
        offer.values.update(FUNCTION_MEMBERS)
    elif value.type in _CLASSES and all(part.type != "class_heritage" for part in parts(value)):
        offer.values.update(FUNCTION_MEMBERS)
        body = parts(value.child_by_field_name("body"))
        _add_members(source, offer, [one for one in body if source.text(one).startswith("static")])
    else:
        _add_star(source, offer, value)


def _add_members(source: Source, offer: Offer, members: list[Node]) -> None:
    for member in members:
        if member.type == "spread_element" and (spread := parts(member)):
            _add_star(source, offer, spread[0])
        elif (key := key_of(member)) and name_in(source, key).replace("$", "_").isidentifier():
            offer.values.add(name_in(source, key))
            # Its methods can add to it.
            for this in source.within(member, "this"):
                if added := MEMBER.match(source.data, this.end_byte):
                    offer.values.add(added[1].decode())
        else:
            offer.is_open = True


def _add_star(source: Source, offer: Offer, value: Node) -> None:
    is_require = value.type == "call_expression" and source.field(value, "function") == "require"
    if is_require and (literal := called_specifier(source, value)):
        offer.stars.append(specifier_in(source, literal))
    else:
        offer.is_open = True


def _follow(source: Source, offer: Offer, variable: Node) -> Node | None:
    """What a variable was declared as, if it is given to nothing that could add to it."""
    declared = []
    for use in identifiers(source, source.text(variable)):
        around = use.parent
        if around is None:
            return None
        if member := MEMBER.match(source.data, use.end_byte):
            offer.values.add(member[1].decode())
        elif around.child_by_field_name("name") == use:
            declared.append(unwrapped(around.child_by_field_name("value")) or around)
        elif not (_CALLED.match(source.data, use.end_byte) or _is_exported(source, around)):
            return None
    offer.renamed[source.text(variable)] = "default"
    return declared[0] if len(declared) == 1 else None


def _is_exported(source: Source, around: Node) -> bool:
    return around.type == "assignment_expression" and "exports" in source.field(around, "left")
