"""The names that a file offers."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from vglint.languages.typescript.definitions import bound_names
from vglint.languages.typescript.resolution.common_js import FUNCTION_MEMBERS, add_common_js
from vglint.languages.typescript.resolution.offer import Offer
from vglint.languages.typescript.resolution.syntax import is_type_only, name_in, parts, specifier_in
from vglint.syntax.dialects import TYPESCRIPT
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

_TYPES = ("interface_declaration", "type_alias_declaration")
_NAMESPACES = ("internal_module", "module")
_EXPORT_LINE = re.compile(rb"^export\b", re.MULTILINE)
_TYPE_TAG = re.compile(r"@(?:typedef|callback)\b([^@]*)")


@fact(TYPESCRIPT)
def exports(source: Source) -> Offer:
    offer = Offer()
    statements = source.root.named_children
    exported = [node for node in statements if node.type == "export_statement"]
    for statement in exported:
        _add_statement(source, offer, statement)
    if offer.renamed or offer.listed:
        _mark_listed_types(source, offer, statements)
    if source.embedded:
        offer.values.add("default")
        offer.is_open |= " src=" in source.embedded.rest.partition("<template")[0]
    elif source.dialect == "d.ts":
        _add_ambient(source, offer, statements)
    elif source.dialect == "js" or not exported or source.has(b"module.exports"):
        add_common_js(source, offer, is_es_module=bool(exported))
    if source.dialect == "js":
        offer.types.update(set(_documented_types(source)) - offer.values)
    if source.root.has_error and _error_may_hide_a_name(source, exported):
        offer.has_error = True
    return offer


@fact(TYPESCRIPT)
def declared_modules(source: Source) -> dict[str, list[str]]:
    """The names in each `declare module "specifier"` block."""
    found: dict[str, list[str]] = {}
    for block in source.nodes("module"):
        if specifier := specifier_in(source, block.child_by_field_name("name")):
            found.setdefault(specifier, []).extend(_names_in_block(source, block))
    return found


def _add_statement(source: Source, offer: Offer, statement: Node) -> None:
    declaration = statement.child_by_field_name("declaration")
    keywords = [child.type for child in statement.children]
    if "default" in keywords:
        value = declaration or statement.child_by_field_name("value")
        is_type = declaration is not None and declaration.type in _TYPES
        (offer.types if is_type else offer.values).add("default")
        if value and (name := value if value.type == "identifier" else _name_of(value)):
            offer.renamed[source.text(name)] = "default"
    elif declaration:
        names = offer.types if _bare(declaration).type in _TYPES else offer.values
        names.update(_declared(source, declaration))
    elif "=" in keywords:
        _add_assigned(source, offer, source.text(next(iter(parts(statement)), None)))
    else:
        _add_list(source, offer, statement)


def _add_list(source: Source, offer: Offer, statement: Node) -> None:
    literal = statement.child_by_field_name("source")
    specifier, clause = specifier_in(source, literal), next(iter(parts(statement)), None)
    if clause is None:
        return
    if clause.type == "namespace_export":
        offer.values.update(name_in(source, name) for name in parts(clause))
    elif clause.type == "export_clause":
        for one in parts(clause):
            original = name_in(source, one.child_by_field_name("name"))
            name = name_in(source, one.child_by_field_name("alias")) or original
            is_type = is_type_only(statement) or is_type_only(one)
            (offer.types if is_type else offer.values).add(name)
            if not is_type:
                offer.listed[name] = (specifier, original)
            if name != original and original != "default":
                offer.renamed[original] = name
    elif specifier:
        offer.stars.append(specifier)
    elif literal:
        offer.is_open = True


def _mark_listed_types(source: Source, offer: Offer, statements: list[Node]) -> None:
    """`export { A }` exports no value if `A` is only a type."""
    types = {source.field(node, "name") for node in statements if node.type in _TYPES}
    if types:
        others = (node for node in statements if node.type not in _TYPES)
        types.difference_update(name for node in others for name in _declared(source, node))
    for name, (specifier, original) in offer.listed.items():
        if not specifier and original in types:
            offer.values.discard(name)
            offer.types.add(name)


def _add_assigned(source: Source, offer: Offer, name: str) -> None:
    """`export = name` has known members only if `name` is a namespace, or a function too."""
    offer.is_common_js = True
    top = source.root.named_children
    meanings = [_bare(node) for node in top if name in _declared(source, node)]
    blocks = [node for node in meanings if node.type in _NAMESPACES]
    is_plain = all(node.type in (*_NAMESPACES, "function_signature") for node in meanings)
    if source.dialect != "d.ts" or not blocks or not is_plain:
        offer.is_open = True
        return
    offer.values.update(FUNCTION_MEMBERS if len(blocks) < len(meanings) else ())
    for block in blocks:
        offer.values.update(_names_in_block(source, block))
        offer.is_open |= "." in source.field(block, "name")


def _add_ambient(source: Source, offer: Offer, statements: list[Node]) -> None:
    """A declaration file exports all that it declares, unless it has a list of exports."""
    if not source.nodes("export_clause"):
        offer.values.update(name for node in statements for name in _declared(source, node))
    if not any(node.type in ("import_statement", "export_statement") for node in statements):
        offer.is_open = True


def _documented_types(source: Source) -> Iterator[str]:
    """A module exports the types that its JSDoc defines. A name follows its tag or a brace."""
    if source.has(b"@typedef") or source.has(b"@callback"):
        for comment in source.comments:
            for rest in _TYPE_TAG.findall(source.text(comment)):
                yield from re.findall(r"(?:^|\})[\s*]*+([\w$]+)", rest)


def _names_in_block(source: Source, block: Node) -> Iterator[str]:
    for statement in parts(block.child_by_field_name("body")):
        yield from _declared(source, statement.child_by_field_name("declaration") or statement)
        if statement.type == "export_statement":
            for one in source.within(statement, "export_specifier"):
                yield name_in(source, parts(one)[-1])


def _bare(node: Node) -> Node:
    """A declaration, without the `declare` or the statement around it."""
    while node.type in ("ambient_declaration", "expression_statement") and (inner := parts(node)):
        node = inner[0]
    return node


def _name_of(declaration: Node) -> Node | None:
    if declaration.type == "import_alias":
        return declaration.named_child(0)
    return declaration.child_by_field_name("name")


def _declared(source: Source, statement: Node) -> list[str]:
    node = _bare(statement)
    if node.type in ("lexical_declaration", "variable_declaration"):
        patterns = filter(None, map(_name_of, node.named_children))
        return [source.text(name) for pattern in patterns for name in bound_names(pattern)]
    name = _name_of(node)
    return [source.text(name).partition(".")[0]] if name and name.type != "string" else []


def _error_may_hide_a_name(source: Source, exported: list[Node]) -> bool:
    """An error in the body of a function or class hides none, if every export was still seen."""
    seen = {child.start_byte for node in exported for child in node.children}
    if not exported or any(m.start() not in seen for m in _EXPORT_LINE.finditer(source.data)):
        return True
    return source.root.is_error or any(
        node.has_error and _name_of(node.child_by_field_name("declaration") or node) is None
        for node in source.root.named_children
    )
