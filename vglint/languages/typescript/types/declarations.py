"""What a file declares outside its functions, and under which names it exports that."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from vglint.languages.typescript.resolution.syntax import name_in, parts, specifier_in
from vglint.languages.typescript.scopes import CLASSES, NAMESPACES, WHOLE_MODULE, Site, bindings
from vglint.languages.typescript.types import keys
from vglint.languages.typescript.types.annotations import implementation, merged
from vglint.languages.typescript.types.lowering import Lowering, lowering_of
from vglint.semantic.terms import UNKNOWN, Declaration, Form, Op, Term, apply, named, select
from vglint.syntax.dialects import TYPESCRIPT
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

_FUNCTIONS = ("function_declaration", "generator_function_declaration", "function_signature")
_SPACES = ("", keys.TYPE, keys.NAMESPACE)


class Declarations(Struct, frozen=True, array_like=True):
    by_key: dict[str, Declaration] = {}
    """A key is a name in its space, after its namespaces: `React.type FC`."""
    exported: dict[str, Term] = {}
    """By key, what a list, `default` or `module.exports` exports."""


@fact(TYPESCRIPT, is_deferred=True)
def declarations(source: Source) -> Declarations:
    if source.root.is_error:
        return Declarations()
    lowering, scopes = lowering_of(source), bindings(source)
    found: dict[str, list[Declaration]] = {}
    for space, table in (("", scopes.values), (keys.TYPE, scopes.types)):
        for name, bound in table.bindings.items():
            for *_, site in bound:
                prefix = lowering.prefix_of(site.scope) if _may_be_shared(site) else None
                for key, one in (
                    _declared(lowering, site, space, name) if prefix is not None else ()
                ):
                    found.setdefault(f"{prefix}{key}", []).append(one)
    for key, same in found.items():
        own = found.get(value := key.replace(keys.TYPE, ""), ())
        if value != key and any(keys.CLASS in one.marks for one in own):
            # A class and the interfaces of its name are one type.
            found[value] += same
            found[key] = [Declaration(keys.plain(key), Form.ALIAS, named(value))]
    by_key = {key: _merged(same) for key, same in found.items()}
    return Declarations(by_key, dict(_exported(lowering)))


def _may_be_shared(site: Site) -> bool:
    scope = site.scope
    return (
        scope is None or scope.type == "statement_block"
    ) and site.node.type != "import_statement"


def _declared(
    lowering: Lowering, site: Site, space: str, name: str
) -> Iterator[tuple[str, Declaration]]:
    node, kind = site.node, site.node.type
    if kind in CLASSES:
        yield space + name, Declaration(name, Form.INTERFACE) if space else _class(lowering, node)
    elif kind in _FUNCTIONS:
        function = lowering.function(name, node)
        yield name, function if kind == "function_signature" else implementation(function)
    elif kind == "interface_declaration":
        yield space + name, _interface(lowering, name, node)
    elif kind == "type_alias_declaration":
        marks = (keys.GENERIC,) * bool(node.child_by_field_name("type_parameters"))
        term = _named(lowering.field_type(node, "value"), name)
        yield space + name, Declaration(name, Form.ALIAS, term, marks=marks)
    elif kind in NAMESPACES:
        yield (keys.NAMESPACE if space else "") + name, Declaration(name, Form.MODULE)
    elif space:
        yield space + name, Declaration(name)
    elif kind == "enum_declaration":
        yield name, _enum(lowering.source, name, node)
    else:
        yield name, Declaration(name, term=_named(lowering.variable(site, name), name))


def _named(term: Term, name: str) -> Term:
    """A message is clearer if a function or type that is written in place has a name."""
    if term.op is Op.INSTANCE:
        return apply(Op.INSTANCE, _named(term.parts[0], name))
    if term.declaration is None or term.declaration.name:
        return term
    return Term(Op.INLINE, declaration=replace(term.declaration, name=name))


def _interface(lowering: Lowering, name: str, node: Node) -> Declaration:
    clauses = (one for one in node.children if one.type == "extends_type_clause")
    bases = tuple(lowering.type(base) for clause in clauses for base in parts(clause))
    record = lowering.record(name, node.child_by_field_name("body"))
    # An empty one is there for others to add to.
    return replace(record, bases=bases, is_open=record.is_open or not (record.members or bases))


def _class(lowering: Lowering, node: Node) -> Declaration:
    name = lowering.source.field(node, "name")
    record = lowering.record(name, node.child_by_field_name("body"))
    heritage = (
        part for one in node.children if one.type == "class_heritage" for part in parts(one)
    )
    bases = tuple(_base(lowering, one) for one in heritage if one.type == "extends_clause")
    marks = (keys.CLASS,) + (keys.UNTYPED,) * lowering.is_untyped + (keys.EXTENDS,) * bool(bases)
    is_decorated = lowering.is_untyped and bool(lowering.source.within(node, "decorator"))
    is_open = record.is_open or node.has_error or is_decorated
    return Declaration(name, Form.TYPE, UNKNOWN, None, record.members, bases, marks, is_open)


def _base(lowering: Lowering, clause: Node) -> Term:
    given = [*map(lowering.type, parts(clause.child_by_field_name("type_arguments")))]
    base = lowering.field(clause, "value")
    return apply(Op.INDEX, base, *given) if given else base


def _enum(source: Source, name: str, node: Node) -> Declaration:
    listed = parts(node.child_by_field_name("body"))
    names = (name_in(source, one.child_by_field_name("name") or one) for one in listed)
    members = tuple(Declaration(keys.STATIC + one) for one in names)
    return Declaration(name, Form.TYPE, members=members, marks=(keys.ENUM,), is_open=node.has_error)


def _merged(same: list[Declaration]) -> Declaration:
    """Declarations of one key add up."""
    if len(same) == 1:
        return same[0]
    first, *_ = same = sorted(same, key=lambda one: one.form is not Form.TYPE)
    forms = {one.form for one in same} - {Form.MODULE}
    if forms == {Form.FUNCTION}:
        return merged(one for one in same if one.form is Form.FUNCTION)[0]
    if not forms or not forms <= {Form.TYPE, Form.INTERFACE}:
        return Declaration(first.name, Form.VARIABLE if forms else Form.MODULE)
    has_namespace = any(one.form is Form.MODULE for one in same)
    return replace(
        first,
        members=merged(member for one in same for member in one.members),
        bases=tuple(base for one in same for base in one.bases),
        marks=first.marks + (keys.MERGED,) * has_namespace,
        is_open=any(one.is_open for one in same),
    )


def _exported(lowering: Lowering) -> Iterator[tuple[str, Term]]:
    source = lowering.source
    for statement in source.root.named_children:
        if statement.type == "export_statement":
            yield from _exported_by(lowering, statement)
        elif statement.type == "expression_statement" and lowering.is_untyped:
            yield from _assigned_by(lowering, parts(statement)[0])


def _exported_by(lowering: Lowering, statement: Node) -> Iterator[tuple[str, Term]]:
    source, inner = lowering.source, parts(statement)
    words = [one.type for one in statement.children]
    specifier = specifier_in(source, statement.child_by_field_name("source"))
    module = Term(Op.MODULE, specifier)
    if "default" in words and source.embedded:
        return  # The compiler makes the component out of this, and adds to it.
    if inner and ("default" in words or "=" in words):
        name = "default" if "default" in words else keys.ASSIGNED
        is_declared = statement.child_by_field_name("declaration") is not None
        value = inner[-1].child_by_field_name("name") if is_declared else inner[-1]
        yield from _meanings(lowering, name, value)
    elif "namespace_export" in words:
        for space in _SPACES:
            yield space + name_in(source, parts(inner[0])[0]), select(module, space + WHOLE_MODULE)
    for one in parts(inner[0]) if "export_clause" in words else ():
        original = one.child_by_field_name("name")
        name = name_in(source, one.child_by_field_name("alias") or original)
        if not specifier:
            yield from _meanings(lowering, name, original)
        else:
            # One entry serves all three spaces, since a barrel file lists thousands of names.
            yield keys.ANY + name, select(module, name_in(source, original))


def _meanings(lowering: Lowering, name: str, value: Node | None) -> Iterator[tuple[str, Term]]:
    if value and value.type in ("identifier", "type_identifier"):
        yield from ((space + name, lowering.name(value, space)) for space in _SPACES)
    else:
        yield name, lowering.term(value)


def _assigned_by(lowering: Lowering, node: Node) -> Iterator[tuple[str, Term]]:
    """`module.exports = x`, `module.exports = { x }` and `exports.x = x`."""
    value = node.child_by_field_name("right") if node.type == "assignment_expression" else None
    target = lowering.source.field(node, "left").removeprefix("module.") if value else ""
    if value is None or target.partition(".")[0] != "exports" or target.count(".") > 1:
        return
    if target != "exports" or value.type != "object":
        yield target.partition(".")[2] or keys.ASSIGNED, lowering.term(value)
        return
    for key, one in lowering.literal_keys(value)[0]:
        is_short = one.type == "shorthand_property_identifier"
        yield key, lowering.name(one) if is_short else lowering.field(one, "value")
