"""The types, functions and impls that a file declares."""

import re
from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node

from vglint.languages.rust.masking import code_only
from vglint.languages.rust.resolution.known import PLAIN_MACROS
from vglint.languages.rust.resolution.scopes import bodies
from vglint.languages.rust.types.items import Attributes, attributed
from vglint.languages.rust.types.lowering import METHOD, Lowering, lowering_of
from vglint.semantic.terms import (
    SELF,
    UNKNOWN,
    Declaration,
    Form,
    Parameter,
    Term,
    builtin,
    instance,
)
from vglint.syntax.dialects import RUST
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

VARIANT, OPTIONAL, GENERIC, UNION = "variant", "optional", "generic", "union"
DERIVE = "derive "
_FUNCTIONS = ("function_item", "function_signature_item")
_RECORDS = ("struct_item", "enum_item", "union_item")
_IMPL_HEADER = re.compile(rb"\bimpl\b[^{;]*")
_FUNCTION_NAME = re.compile(rb"\bfn (\w+)")
_TYPE_NAME = re.compile(rb"\b[A-Z]\w*")


class Impl(Struct, frozen=True, array_like=True):
    owner: Term
    owner_name: str
    trait: Term | None
    members: tuple[Declaration, ...]
    is_open: bool
    """A macro may add members."""


class Declarations(Struct, array_like=True):
    by_key: dict[str, Declaration] = {}
    """A key is the position of a scope, and a name: `0 Cart`."""
    impls: list[Impl] = []
    in_traits: set[str] = set()
    """The members of the traits that it defines."""
    open_traits: set[str] = set()
    """Those to which a macro may add members."""
    in_macros: set[str] = set()
    """The types that its macros mention, and so may write an impl for."""


@fact(RUST, is_deferred=True)
def declarations(source: Source) -> Declarations:
    lowering, found = lowering_of(source), Declarations()
    holders = dict(bodies(source))
    blocks = (one.parent for one in source.nodes("impl_item") if source.enclosing(one, "block"))
    for body in {**holders, **dict.fromkeys(filter(None, blocks))}:
        position = lowering.position(body.start_byte) if body != source.root else 0
        for node, attributes in attributed(source, body):
            _add_item(found, lowering, node, attributes, position if body in holders else None)
    for node in source.nodes("macro_definition", "macro_invocation"):
        _add_macro(found, source, node)
    if source.root.has_error:
        found.in_macros.update(word.decode() for word in _TYPE_NAME.findall(source.data))
    return found


def _add_macro(found: Declarations, source: Source, node: Node) -> None:
    """A macro may write an impl for any type that it is given where an item can stand."""
    text, name = source.data[node.start_byte : node.end_byte], source.field(node, "macro")
    is_unknown = name and name.rpartition(":")[2] not in PLAIN_MACROS
    if is_unknown and not source.enclosing(node, "block"):
        found.in_macros.update(word.decode() for word in _TYPE_NAME.findall(code_only(text)))
    elif b"impl" in text:
        headers = b" ".join(_IMPL_HEADER.findall(code_only(text)))
        found.in_macros.update(word.decode() for word in _TYPE_NAME.findall(headers))
    if b"trait " in text:
        found.in_traits.update(one.decode() + METHOD for one in _FUNCTION_NAME.findall(text))


def outline(declared: Declarations) -> dict[str, Declaration]:
    """With each impl as a further declaration of its type, in no scope."""
    found = dict(declared.by_key)
    for impl in declared.impls:
        earlier = found.get(key := f"-1 {impl.owner_name}", Declaration(impl.owner_name))
        bases = earlier.bases + ((impl.trait,) if impl.trait else ())
        members = earlier.members + impl.members
        found[key] = Declaration(impl.owner_name, Form.TYPE, members=members, bases=bases)
    return found


def _add_item(
    found: Declarations,
    lowering: Lowering,
    node: Node,
    attributes: Attributes,
    position: int | None,
) -> None:
    if node.type == "impl_item":
        found.impls.append(_impl(lowering, node, attributes))
    elif node.type == "trait_item":
        found.in_traits.update(one.name for one in _associated(lowering, node))
        if attributes.is_rewritten or _has_macro(lowering.source, node):
            found.open_traits.add(lowering.source.field(node, "name"))
    if position is not None and (one := _item(lowering, node, attributes)):
        key = f"{position} {one.name}"
        # A `cfg` chooses between two of one name.
        found.by_key[key] = Declaration(one.name) if key in found.by_key else one


def _item(lowering: Lowering, node: Node, attributes: Attributes) -> Declaration | None:
    kind, name = node.type, lowering.word(node.child_by_field_name("name"))
    if not name or kind == "mod_item":
        return None
    if attributes.is_rewritten or node.has_error:
        return Declaration(name)
    if kind in _FUNCTIONS:
        return _function(lowering, name, node)
    if kind in _RECORDS:
        marks = (*(DERIVE + one for one in attributes.derives), *(UNION,) * (kind == "union_item"))
        return _record(lowering, name, node, marks)
    if kind == "type_item":
        marks = (GENERIC,) * bool(node.child_by_field_name("type_parameters"))
        return Declaration(name, Form.ALIAS, lowering.field(node, "type"), marks=marks)
    if kind == "trait_item":
        return Declaration(name, Form.INTERFACE, is_open=True)
    return Declaration(name, term=instance(lowering.field(node, "type")))


def _function(lowering: Lowering, name: str, node: Node) -> Declaration:
    listed = [*attributed(lowering.source, node.child_by_field_name("parameters"))]
    is_fixed = not any(
        how.is_conditional or one.type == "variadic_parameter" for one, how in listed
    )
    parameters = tuple(Parameter(_parameter_name(lowering.source, one)) for one, _ in listed)
    result = instance(lowering.field(node, "return_type"))
    modifiers = (one for one in node.children[:2] if one.type == "function_modifiers")
    if any("async" in lowering.source.text(one) for one in modifiers):
        result = instance(builtin("Future", result))
    return Declaration(name, Form.FUNCTION, result, parameters if is_fixed else None)


def _parameter_name(source: Source, parameter: Node) -> str:
    pattern = source.field(parameter, "pattern")
    return (
        "self" if parameter.type == "self_parameter" else pattern if pattern.isidentifier() else "_"
    )


def _record(lowering: Lowering, name: str, node: Node, marks: tuple[str, ...]) -> Declaration:
    """A struct, an enum, or one of an enum's variants."""
    body = node.child_by_field_name("body")
    listed = [*attributed(lowering.source, body)]
    members, parameters = [], None
    if body and body.type == "ordered_field_declaration_list":
        shapes = [instance(lowering.term(one)) for one in body.children_by_field_name("type")]
        is_fixed = not any(how.is_conditional for _, how in listed)
        members = [
            Declaration(str(at), term=one if is_fixed else UNKNOWN) for at, one in enumerate(shapes)
        ]
        parameters = tuple(Parameter(one.name) for one in members) if is_fixed else None
        listed = []
    for one, how in listed:
        own = lowering.word(one.child_by_field_name("name"))
        if one.type == "enum_variant":
            members.append(
                Declaration(own) if how.is_conditional else _record(lowering, own, one, (VARIANT,))
            )
        else:
            term = UNKNOWN if how.is_conditional else instance(lowering.field(one, "type"))
            members.append(Declaration(own, term=term, marks=(OPTIONAL,) * how.is_conditional))
    return Declaration(name, Form.TYPE, SELF, parameters, (*members,), marks=marks)


def _impl(lowering: Lowering, node: Node, attributes: Attributes) -> Impl:
    source, trait = lowering.source, node.child_by_field_name("trait")
    members = _associated(lowering, node)
    if attributes.is_rewritten:
        members = (Declaration(one.name) for one in members)
    name = (
        source.field(node, "type")
        .partition("<")[0]
        .rpartition(":")[2]
        .rpartition(" ")[2]
        .lstrip("&")
    )
    is_open = _has_macro(source, node) or attributes.is_rewritten or node.has_error
    return Impl(
        lowering.field(node, "type"), name, trait and lowering.term(trait), (*members,), is_open
    )


def _has_macro(source: Source, node: Node) -> bool:
    listed = attributed(source, node.child_by_field_name("body"))
    return any(one.type == "macro_invocation" or how.is_rewritten for one, how in listed)


def _associated(lowering: Lowering, node: Node) -> Iterator[Declaration]:
    for one, how in attributed(lowering.source, node.child_by_field_name("body")):
        if name := lowering.word(one.child_by_field_name("name")):
            if one.type in _FUNCTIONS:
                name += METHOD
                yield Declaration(name) if how.is_rewritten else _function(lowering, name, one)
            elif one.type == "const_item":
                yield Declaration(name, term=instance(lowering.field(one, "type")))
            else:
                yield Declaration(name, Form.ALIAS, lowering.field(one, "type"))
