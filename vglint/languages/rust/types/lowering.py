"""From Rust's syntax to terms. References are dropped, since a method call sees through them.

A path is stored with the position of the scope that it is written in: `2 cart::Cart`. A method's
name ends in `()`, since a field may share it.
"""

from bisect import bisect_right

from tree_sitter import Node

from vglint.languages.rust.resolution.scopes import scope_changes
from vglint.languages.rust.types.scopes import Site, bindings
from vglint.model.memo import once
from vglint.semantic.terms import (
    UNKNOWN,
    Op,
    Term,
    apply,
    builtin,
    instance,
    is_larger,
    named,
    select,
)
from vglint.syntax.source import Source

METHOD = "()"
POINTERS = ("Box", "Rc", "Arc")
OF_LOOP, UNWRAPPED = 0, 1
"""The positions of an ELEMENT: a loop's variable, or what `?` and `Some(x)` take out."""
PATHS = ("scoped_identifier", "scoped_type_identifier")
_DEEPEST = 40
_LARGEST = 100
_INSIDE = {
    "reference_type": "type",
    "reference_expression": "value",
    "generic_function": "function",
    "generic_type_with_turbofish": "type",
}
_OPERATIONS = {"try_expression": Op.ELEMENT, "await_expression": Op.AWAIT}


class Lowering:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._binding = bindings(source).scopes.binding
        self._starts, self._positions = scope_changes(source)
        self._depth = 0
        self._terms: dict[int, Term] = {}
        self._locals: dict[tuple[int, int | None], Term] = {}

    def position(self, offset: int) -> int:
        """Of the module or block around an offset."""
        return self._positions[bisect_right(self._starts, offset) - 1]

    def term(self, node: Node | None) -> Term:
        if node is None or self._depth > _DEEPEST:
            return UNKNOWN
        if (term := self._terms.get(node.id)) is None:
            self._terms[node.id] = UNKNOWN
            self._depth += 1
            term = self._terms[node.id] = self._read(node, node.type)
            self._depth -= 1
        return term

    def field(self, node: Node, name: str) -> Term:
        return self.term(node.child_by_field_name(name))

    def word(self, node: Node | None) -> str:
        return self.source.text(node).removeprefix("r#")

    def _read(self, node: Node, kind: str) -> Term:
        if kind in ("identifier", "type_identifier"):
            return self._name(node)
        if kind == "field_expression":
            return select(self.field(node, "value"), self.word(node.child_by_field_name("field")))
        if kind == "call_expression":
            return self._call(node)
        if kind == "self":
            return instance(self._own_type(node))
        if kind in _INSIDE:
            return self.field(node, _INSIDE[kind])
        if kind in PATHS:
            return self._path(node)
        if kind in _OPERATIONS:
            return apply(_OPERATIONS[kind], self.term(node.child(0)), position=UNWRAPPED)
        return self._composite(node, kind)

    def _composite(self, node: Node, kind: str) -> Term:
        if kind == "generic_type":
            given = (node.child_by_field_name("type_arguments") or node).named_children
            kept = (one for one in given if one.type != "lifetime" and not one.is_extra)
            return apply(Op.INDEX, self.field(node, "type"), *map(self.term, kept))
        if kind == "array_type":
            return builtin("Vec", self.field(node, "element"))
        if kind == "struct_expression":
            return apply(Op.CALL, self.field(node, "name"))
        return UNKNOWN

    def _name(self, node: Node) -> Term:
        name, start = self.word(node), node.start_byte
        if name == "Self":
            return self._own_type(node)
        if (binding := self._binding(name, start)) is None:
            return named(f"{self.position(start)} {name}")
        site = binding.site
        if (key := (site.node.id, site.depth)) not in self._locals:
            self._locals[key] = UNKNOWN
            term = self._local(site)
            self._locals[key] = UNKNOWN if is_larger(term, _LARGEST) else term
        return self._locals[key]

    def _own_type(self, node: Node) -> Term:
        owner = self.source.enclosing(node, "impl_item", "trait_item")
        if owner is None or owner.type != "impl_item":
            return UNKNOWN
        function = self.source.enclosing(node, "function_item") if node.type == "self" else None
        listing = function.child_by_field_name("parameters") if function else None
        # `self: Pin<&mut Self>` has the methods of `Pin` too.
        if listing and all(one.type != "self_parameter" for one in listing.named_children):
            return UNKNOWN
        return self.field(owner, "type")

    def _path(self, node: Node) -> Term:
        owner, name = node.child_by_field_name("path"), self.word(node.child_by_field_name("name"))
        if self.is_type(owner):
            return select(self.term(owner), name)
        text = self.source.text(node).replace("r#", "")
        is_plain = all(map(str.isidentifier, text.removeprefix("::").split("::")))
        return named(f"{self.position(node.start_byte)} {text}") if is_plain else UNKNOWN

    def is_type(self, path: Node | None) -> bool:
        """By convention, a module's name starts in lower case."""
        if path is None or path.type == "generic_type":
            return path is not None
        return self.word(path.child_by_field_name("name") or path)[:1].isupper()

    def callee(self, call: Node) -> tuple[Node, Term]:
        function = call.child(0) or call
        if function.type == "generic_function":
            function = function.child(0) or function
        if function.type != "field_expression":
            return function, self.term(function)
        key = self.member_key(function, is_called=True)
        return function, select(self.field(function, "value"), key)

    def member_key(self, access: Node, *, is_called: bool) -> str:
        """`self.0()` calls what a field holds, since no method is named by a number."""
        name = self.word(access.child_by_field_name("field"))
        return name + METHOD * (is_called and not name.isdigit())

    def _call(self, node: Node) -> Term:
        function, callee = self.callee(node)
        given = node.children[-1].named_children
        if function.type in PATHS and len(given) == 1:
            owner, _, name = self.source.text(function).rpartition("::")
            if name in ("new", "clone") and owner.rpartition(":")[2] in POINTERS:
                return instance(apply(Op.INDEX, self.field(function, "path"), self.term(given[0])))
        return apply(Op.CALL, callee)

    def _local(self, site: Site) -> Term:
        node, depth = site
        if depth is None:
            return UNKNOWN
        term = self._whole(node, node.type)
        for _ in range(depth):
            term = apply(Op.ELEMENT, term, position=UNWRAPPED)
        return term

    def _whole(self, node: Node, kind: str) -> Term:
        if kind == "type_parameter":
            listing = node.parent or node
            is_of_type = (listing.parent or node).type in ("struct_item", "type_item")
            listed = [
                one
                for one in listing.named_children
                if one.type.endswith("t_parameter") or one.type == kind
            ]
            return Term(Op.TYPE_PARAMETER, position=listed.index(node)) if is_of_type else UNKNOWN
        if kind in ("parameter", "let_declaration") and (shape := node.child_by_field_name("type")):
            return instance(self.term(shape))
        if kind == "for_expression":
            return apply(Op.ELEMENT, self.field(node, "value"), position=OF_LOOP)
        if kind == "match_arm":
            return self.field(self.source.enclosing(node, "match_expression") or node, "value")
        return self.field(node, "value") if kind.startswith("let_") else UNKNOWN


@once
def lowering_of(source: Source) -> Lowering:
    return Lowering(source)
