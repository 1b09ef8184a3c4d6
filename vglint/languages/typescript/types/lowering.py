"""From expressions to terms. A local name gives way to the term that declares it."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any

from tree_sitter import Node

from vglint.languages.typescript.resolution.syntax import called_specifier, parts, specifier_in
from vglint.languages.typescript.scopes import (
    CLASSES,
    FUNCTIONS,
    NAMESPACES,
    TYPES,
    WHOLE_MODULE,
    Site,
    bindings,
    bound,
)
from vglint.languages.typescript.types import keys
from vglint.languages.typescript.types.annotations import DEEPEST, UTILITIES, Annotations, merged
from vglint.languages.typescript.types.keys import built_in, combined
from vglint.languages.typescript.types.platform import DESCRIBED
from vglint.model.memo import once
from vglint.model.words import word_set
from vglint.semantic.terms import (
    UNKNOWN,
    Declaration,
    Form,
    Op,
    Term,
    apply,
    builtin,
    inline,
    instance,
    is_larger,
    named,
    select,
)
from vglint.syntax.kinds import CASTS
from vglint.syntax.source import Source

_LARGEST = 100
_MOST_KEYS = 200
_BUILT_IN = DESCRIBED.union(UTILITIES)
_LITERALS = {
    "string": built_in("String"),
    "template_string": built_in("String"),
    "number": built_in("Number"),
    "regex": built_in("RegExp"),
    "array": built_in("Array", UNKNOWN),
}
_WRAPPERS = ("parenthesized_expression", "non_null_expression", "satisfies_expression")
_LAMBDAS = ("arrow_function", "function_expression")
_OWNS_THIS = (*FUNCTIONS[1:], "class_body")
# No test that went before can make the type of one of these narrower.
_FIXED = (*_LITERALS, *_LAMBDAS, "new_expression", "as_expression", "object", "this")
_VISIT_ELEMENTS = word_set("map flatMap forEach filter find findIndex findLast some every sort")


class Lowering(Annotations):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._bindings = bindings(source)
        self.memo: dict[Hashable, Any] = {}
        self._terms: dict[int, Term] = {}
        self._locals: dict[tuple[int, str, str], Term] = {}

    def term(self, node: Node | None) -> Term:
        if node is None or self.depth > DEEPEST:
            return UNKNOWN
        if (kind := node.type) == "identifier":
            return self.name(node)
        if (term := self._terms.get(node.id)) is None:
            self._terms[node.id] = UNKNOWN
            self.depth += 1
            term = self._terms[node.id] = self._read(node, kind)
            self.depth -= 1
        return term

    def field(self, node: Node, name: str) -> Term:
        return self.term(node.child_by_field_name(name))

    def receiver(self, access: Node) -> Term:
        """The grammar reads `x as A.B.C` as the member `C` of `x as A.B`."""
        owner = access.child(0)
        return UNKNOWN if owner and owner.type in CASTS else self.term(owner)

    def _read(self, node: Node, kind: str) -> Term:
        if kind == "member_expression":
            owner = self.receiver(node)
            return owner if owner is UNKNOWN else select(owner, self.source.text(property_of(node)))
        if kind == "call_expression":
            return self._call(node)
        if kind == "this":
            return self._this(node)
        if kind in _WRAPPERS:
            return self.term(parts(node)[0]) if node.named_child_count < 3 else UNKNOWN
        if kind == "template_string" and is_tagged(self.source, node):
            return UNKNOWN
        if kind in _LAMBDAS:
            return inline(self.function("", node))
        return _LITERALS.get(kind) or self._operation(node, kind)

    def _operation(self, node: Node, kind: str) -> Term:
        match kind:
            case "await_expression":
                return apply(Op.AWAIT, self.term(node.children[-1]))
            case "subscript_expression":
                return apply(Op.INDEX, self.term(node.child(0)))
            case "as_expression":
                operand, *cast = parts(node)
                return self.type(cast[0]) if cast else self.term(operand)
            case "new_expression":
                return self._new(node)
            case "object" if not self.is_untyped:
                return self._object(node)
            case "binary_expression" if self.source.field(node, "operator") in ("??", "||"):
                return self._any_of([*map(node.child_by_field_name, ("left", "right"))])
            case "ternary_expression":
                return self._any_of(
                    [*map(node.child_by_field_name, ("consequence", "alternative"))]
                )
        return UNKNOWN

    def _any_of(self, nodes: list[Node | None]) -> Term:
        kept = [one for one in nodes if not one or one.type not in ("null", "undefined")]
        terms = [*map(self.term, kept)]
        is_fallback = len(kept) == 2 and self.source.text(kept[1]) == "[]"
        # An empty array takes its elements' type from the other side, if that is an array.
        if is_fallback and not self.is_untyped:
            terms[1] = built_in("Array", apply(Op.ELEMENT, terms[0], position=keys.BUILT_IN_ONLY))
        return combined(keys.UNION, terms)

    def _call(self, node: Node) -> Term:
        function = node.child(0) or node
        kind = function.type
        if kind == "import" or (kind == "identifier" and self.source.text(function) == "require"):
            specifier = specifier_in(self.source, called_specifier(self.source, node))
            # The compiler gives `require` no type.
            is_typed = specifier and (kind == "import" or self.is_untyped)
            module = _imported(specifier, WHOLE_MODULE) if is_typed else UNKNOWN
            return built_in("Promise", module) if kind == "import" else module
        # The grammar reads `await f<T>()` as a call of `await f`.
        return UNKNOWN if kind == "await_expression" else apply(Op.CALL, self.term(function))

    def _new(self, node: Node) -> Term:
        constructor = node.child_by_field_name("constructor")
        given = parts(node.child_by_field_name("type_arguments"))
        if given and constructor and constructor.type == "identifier":
            shape = self.name(constructor, keys.TYPE)
            return instance(apply(Op.INDEX, shape, *map(self.type, given)))
        return apply(Op.CALL, self.term(constructor), position=keys.CONSTRUCT)

    def _object(self, node: Node) -> Term:
        entries, has_more = self.literal_keys(node)
        if has_more or not 0 < len(entries) <= _MOST_KEYS:
            return UNKNOWN
        members = merged(self._entry(key, one) for key, one in entries)
        return instance(inline(Declaration("", Form.INTERFACE, members=members)))

    def _entry(self, key: str, node: Node) -> Declaration:
        if node.type == "method_definition":
            is_accessor = any(one.type in ("get", "set") for one in node.children)
            return Declaration(key) if is_accessor else self.function(key, node)
        value = node.child_by_field_name("value")
        if value and value.type in _LAMBDAS:
            return self.function(key, value)
        return Declaration(key, term=self._fixed(value))

    def _fixed(self, node: Node | None) -> Term:
        while node and node.type == "parenthesized_expression":
            node = parts(node)[0]
        return self.term(node) if node and node.type in _FIXED else UNKNOWN

    def inferred(self, function: Node) -> Term:
        body = function.child_by_field_name("body")
        words = {one.type for one in function.children[:4]}
        if body is None or "*" in words or self.is_untyped:
            return UNKNOWN
        values = self._returns.get(function.id, []) if body.type == "statement_block" else [body]
        terms = [Term(Op.SELF) if one.type == "this" else self._fixed(one) for one in values]
        result = combined(keys.UNION, terms)
        return built_in("Promise", apply(Op.AWAIT, result)) if "async" in words else result

    @cached_property
    def _returns(self) -> dict[int, list[Node]]:
        found: dict[int, list[Node]] = {}
        for statement in self.source.nodes("return_statement"):
            values = [one for one in parts(statement) if one.type not in ("null", "undefined")]
            if values and (function := self.source.enclosing(statement, *FUNCTIONS)):
                found.setdefault(function.id, []).extend(values)
        return found

    def _this(self, node: Node) -> Term:
        owner = self.source.enclosing(node, *_OWNS_THIS)
        member = self.source.enclosing(
            node, "method_definition", "public_field_definition", "class_static_block"
        )
        if owner is None or member is None or (owner != member and owner.type != "class_body"):
            return UNKNOWN
        return self._this_in(member)

    @once
    def _this_in(self, member: Node) -> Term:
        holder = self.source.enclosing(member, *CLASSES, "class", "object")
        first = parts(member.child_by_field_name("parameters"))[:1]
        if holder is None or holder.type not in CLASSES:
            return UNKNOWN
        if first and self.source.field(first[0], "pattern") == "this":
            return self.field_type(first[0])
        own = self.term_of_name(holder)
        return (
            own if any(one.type.startswith("static") for one in member.children) else instance(own)
        )

    def term_of_name(self, declaration: Node) -> Term:
        prefix = self.prefix_of(self.source.enclosing(declaration, "statement_block"))
        return UNKNOWN if prefix is None else named(prefix + self.source.field(declaration, "name"))

    @once
    def prefix_of(self, scope: Node | None) -> str | None:
        """What goes before the keys of a namespace's declarations. None for a local scope."""
        if scope is None:
            return ""
        owner = self.source.enclosing(scope, *NAMESPACES)
        if owner is None or owner.child_by_field_name("body") != scope:
            return None
        outer = self.prefix_of(self.source.enclosing(owner, "statement_block"))
        name = self.source.field(owner, "name")
        return None if outer is None or name[:1] in "\"'" else f"{outer}{name}."

    def name(self, node: Node, space: str = "") -> Term:
        name = self.source.text(node)
        scopes = self._bindings.types if space else self._bindings.values
        if (binding := scopes.binding(name, node.start_byte)) is None:
            return builtin(space + name) if name in _BUILT_IN else UNKNOWN
        site = binding.site
        key = (site.node.id, name, space)
        if (term := self._locals.get(key)) is None:
            self._locals[key] = UNKNOWN
            self.depth += 1
            term = self._bound(site, name, space)
            self.depth -= 1
            term = self._locals[key] = UNKNOWN if is_larger(term, _LARGEST) else term
        return term

    def _bound(self, site: Site, name: str, space: str) -> Term:
        node, scope, path = site
        kind = node.type
        if kind == "import_statement" and path:
            literal = node.child_by_field_name("source") or parts(parts(node)[0])[-1]
            return _imported(specifier_in(self.source, literal), space + path[0])
        if kind == "type_parameter":
            is_listed = scope and scope.type in (*CLASSES, *TYPES)
            if not (scope and is_listed and self.term_of_name(scope) is not UNKNOWN):
                return UNKNOWN
            listed = parts(scope.child_by_field_name("type_parameters"))
            return Term(Op.TYPE_PARAMETER, position=listed.index(node))
        if (prefix := self.prefix_of(scope)) is not None:
            return named(prefix + space + name)
        return UNKNOWN if space else self.variable(site, name)

    def variable(self, site: Site, name: str) -> Term:
        if site.path is None or (self.is_untyped and self._may_change(site, name)):
            return UNKNOWN
        term = self.whole(site.node, site.scope)
        for key in site.path:
            term = select(term, key)
        return term

    def whole(self, node: Node, scope: Node | None) -> Term:
        """The value that a declarator, a parameter or a loop takes apart."""
        kind = node.type
        if annotation := node.child_by_field_name("type"):
            return self.type(annotation)
        if kind == "variable_declarator":
            return self.field(node, "value")
        if kind == "for_in_statement":
            is_plain = self.source.field(node, "operator") == "of"
            is_plain = is_plain and all(one.type != "await" for one in node.children)
            return apply(Op.ELEMENT, self.field(node, "right")) if is_plain else UNKNOWN
        if kind in ("required_parameter", "identifier") and scope and scope.type in _LAMBDAS:
            return self._given_by_caller(node, scope)
        # One of several is an overload.
        is_only = len(self._bindings.values.bindings.get(self.source.field(node, "name"), ())) == 1
        return (
            inline(self.function("", node))
            if kind == "function_declaration" and is_only
            else UNKNOWN
        )

    def _given_by_caller(self, parameter: Node, function: Node) -> Term:
        """The first parameter of a callback, as in `items.map((item) => …)`."""
        call = self.source.enclosing(function, "call_expression")
        method = call.child(0) if call else None
        if call is None or method is None or method.type != "member_expression":
            return UNKNOWN
        name = self.source.field(method, "property")
        if name not in _VISIT_ELEMENTS and name != "then":
            return UNKNOWN
        first = parts(function.child_by_field_name("parameters"))[:1] or [parameter]
        if first != [parameter] or parts(call.children[-1])[:1] != [function]:
            return UNKNOWN
        receiver = self.term(method.child(0))
        op = Op.AWAIT if name == "then" else Op.ELEMENT
        return apply(op, receiver, position=keys.BUILT_IN_ONLY)

    def _may_change(self, site: Site, name: str) -> bool:
        """A variable of JavaScript has no type but that of its latest value."""
        same = (one for one in self._bindings.values.bindings[name] if one.site.scope == site.scope)
        return name in self.reassigned or len([*same]) > 1

    @cached_property
    def reassigned(self) -> set[str]:
        source, found = self.source, set[str]()
        for node in source.nodes(
            "assignment_expression", "augmented_assignment_expression", "for_in_statement"
        ):
            left = node.child_by_field_name("left")
            if left and not node.child_by_field_name("kind"):
                found.update(source.text(name) for name, _ in bound(source, left))
        return found


def property_of(access: Node) -> Node:
    """Inside `typeof a.b.c`, the grammar's field would give the inner access's property."""
    return access.child(access.child_count - 1) or access


def is_tagged(source: Source, template: Node) -> bool:
    """The grammar reads a tag with type arguments as a chain of comparisons."""
    return source.data.endswith(b">", 0, template.start_byte)


def _imported(specifier: str, key: str) -> Term:
    return select(Term(Op.MODULE, specifier), key) if specifier else UNKNOWN


@once
def lowering_of(source: Source) -> Lowering:
    return Lowering(source)
