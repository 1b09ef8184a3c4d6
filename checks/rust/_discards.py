"""Calls whose value is thrown away with no sign that it is on purpose."""

import re
from collections import defaultdict
from collections.abc import Iterator

from vglint.api import RUST, Node, Source, Span, Struct, fact, once
from vglint.languages.rust.regions import matches_outside_tests

from .._words import is_foreign

_DISCARD = re.compile(
    rb"let _(?:r|res|result|ignored?|unused|\w+_result)? *[:=]"
    rb"|\n[ \t]*_ = |\.ok\(\);|drop\(\w[\w:.]*\("
)
_STATEMENTS = ("let_declaration", "expression_statement")
_PASSING_ON = ("ok", "context", "with_context", "wrap_err", "wrap_err_with")
_WINDING_DOWN = re.compile(
    r"(?:^|_)(?:drop|close|dispose|destroy|disconnect|clean|cleanup|stop|shutdown|teardown|exit"
    r"|kill|abort|restore|rollback|panic|log|debug|trace|try|maybe|best_effort)(?:_|$)"
)
_REASON = re.compile(
    r"(?i)ignor|effort|fail|err|\bok(?:ay)?\b|fine|care|optional|matter|harmless|fatal|critical"
    r"|intention|deliberat|purpose|forget|attempt|already|because|since|safe|n't|\bnot?\b"
    r"|\b(?:try|if|may|might|can|could|even|anyway|otherwise|only)\b"
)
_BEST_EFFORT = re.compile(r"(?i)best[- ]effort|ignor(?:e|ing)|silently|non-fatal")
_TODO = re.compile(r"(?i)\W*(?:todo|fixme|xxx)\b")
_HANDLING = re.compile(r"(?:if let )?(?:Ok\()?Err\(|if [^{]*is_err\(")
_FAILING = re.compile(r"(?:return )?(?:Err\(|(?:\w+::)*(?:bail!|panic!|exit\())")
_ON_FAILURE = (b".with_context(", b".map_err(", b".inspect_err(", b".or_else(", b"cleanup = ")
_FILE_USE = re.compile(rb"File::|OpenOptions|fs::(?:write|copy|rename)")
_LOOK_BACK = 4000
_LOOK_AHEAD = 400


class Discard(Struct, frozen=True, array_like=True):
    span: Span
    callee: str
    """A path, a method's name or a macro's, with its `!`."""
    is_method: bool = False
    receiver: str = ""
    """The name of its type, where that is plain to see; or the path that starts its chain."""


@fact(RUST, in_tests=False)
def discards(source: Source) -> list[Discard]:
    if not source.has(b"let _", b"_ = ", b".ok();", b"drop("):
        return []
    found = []
    for match in matches_outside_tests(source, _DISCARD):
        statement = source.node_at(match.end() - 2, *_STATEMENTS)
        value = _discarded_value(source, statement) if statement else None
        discard = _describe(source, _call_in(source, value)) if value else None
        if statement and discard and not _is_deliberate(source, statement, discard):
            found.append(discard)
    return list(dict.fromkeys(found))


def _discarded_value(source: Source, statement: Node) -> Node | None:
    if statement.type == "let_declaration":
        is_blank = _DISCARD.match(source.data, statement.start_byte) is not None
        name = source.field(statement, "pattern")
        function = source.enclosing(statement, "block") if is_blank and name != "_" else None
        is_used = function is not None and source.text(function).count(name) > 1
        return statement.child_by_field_name("value") if is_blank and not is_used else None
    node = statement.named_children[0]
    if node.type == "assignment_expression" and source.field(node, "left") == "_":
        return node.child_by_field_name("right")
    if node.type != "call_expression":
        return None
    if source.field(node, "function") == "drop":
        return next(iter(node.children[-1].named_children), None)
    return node if source.data.endswith(b".ok();", 0, statement.end_byte) else None


def _call_in(source: Source, node: Node) -> Node:
    """The call inside `.await`, and inside methods that only convert its result."""
    while True:
        function = node.child_by_field_name("function") if node.type == "call_expression" else None
        if node.type == "await_expression":
            node = node.named_children[0]
        elif function and source.field(function, "field") in _PASSING_ON:
            node = function.named_children[0]
        else:
            return node


def _describe(source: Source, call: Node) -> Discard | None:
    if call.type == "macro_invocation":
        target = re.match(r"(write(?:ln)?!)\(\s*(?:&mut )?([\w.]+),", source.text(call))
        if target is None:
            return None
        return Discard(source.span(call), target[1], True, _type_of(source, call, target[2]))
    function = call.child_by_field_name("function") if call.type == "call_expression" else None
    if function and function.type == "generic_function":
        function = function.child_by_field_name("function")
    if function is None:
        return None
    if method := function.child_by_field_name("field"):
        receiver = _type_of(source, call, source.field(function, "value"))
        return Discard(source.span(method), source.text(method), True, receiver)
    path = source.text(function)
    if path.startswith("Self::"):
        path = _type_of(source, call, "self") + path.removeprefix("Self")
    return Discard(source.span(function), path) if re.fullmatch(r"[\w:]+", path) else None


def _type_of(source: Source, call: Node, receiver: str) -> str:
    """By the nearest declaration of a variable or a field."""
    if receiver == "self":
        impl = source.enclosing(call, "impl_item")
        return re.sub(r"(?s)<.*|.*?::", "", source.field(impl, "type")) if impl else ""
    if not (place := re.fullmatch(r"(self\.)?(\w+)", receiver)):
        chain = re.match(r"\w+(?:::\w+)+", receiver)
        return chain[0] if chain else ""
    function = source.enclosing(call, "function_item")
    if place[1] or function is None:
        declarations = _fields(source).get(place[2], [])
        return _type_in(declarations[0]) if len(set(declarations)) == 1 else ""
    start = max(function.start_byte, call.start_byte - _LOOK_BACK)
    above = source.data[start : call.start_byte].decode(errors="replace")
    declarations = re.findall(rf"\b{place[2]}\)?\s*(?::|=)\s(?=([^;{{\n]*))", above)
    return _type_in(declarations[-1]) if declarations else ""


def _type_in(declaration: str) -> str:
    """From what follows a name: `&mut Store`, `Arc<Store>` or `Store::open(path)?`."""
    wrappers = r"(?:&|'\w+ |mut |dyn |impl |[a-z_]\w*::|(?:Arc|Rc|Box|BufWriter)(?:<|::\w+\())*"
    named = re.match(wrappers + r"([A-Z]\w*)", declaration)
    return "" if named is None else "File" if named[1] == "OpenOptions" else named[1]


@once
def _fields(source: Source) -> dict[str, list[str]]:
    types = defaultdict(list)
    for field in source.nodes("field_declaration"):
        types[source.field(field, "name")].append(source.field(field, "type"))
    return types


def _is_deliberate(source: Source, statement: Node, discard: Discard) -> bool:
    # If the folder cannot be made, the use of it that follows will fail and say so.
    following = source.data[statement.end_byte : statement.end_byte + _LOOK_AHEAD]
    is_parent = "(parent)" in source.text(statement)
    if "create_dir" in discard.callee and (is_parent or _FILE_USE.search(following)):
        return True
    function = source.enclosing(statement, "function_item")
    if function is not None and _WINDING_DOWN.search(source.field(function, "name")):
        return True
    if function is not None and any(map(_BEST_EFFORT.search, _comments_above(source, function))):
        return True
    if _is_announced(source, statement):
        return True
    return _is_explained(source, statement) or _is_after_failure(source, statement)


def _is_announced(source: Source, statement: Node) -> bool:
    """A comment over the closures that it runs in, such as those of threads, says "best effort"."""
    outermost = statement
    while (closure := source.enclosing(outermost, "closure_expression")) is not None:
        outermost = closure
    return outermost != statement and any(
        map(_BEST_EFFORT.search, _comments_above(source, outermost))
    )


def _is_explained(source: Source, statement: Node) -> bool:
    """A comment above it may only say what it does; one beside it is about the discarding."""
    _, _, beside = source.lines[statement.end_point.row].rpartition(";")
    if beside.strip().startswith(("//", "/*")) and "vglint:" not in beside:
        return not _TODO.match(beside)
    above = list(_comments_above(source, statement))
    gives_reason = any(_REASON.search(one) or is_foreign(one) for one in above)
    return gives_reason and not any(map(_TODO.match, above))


def _comments_above(source: Source, node: Node) -> Iterator[str]:
    """One comment may cover a run of discards, or stand over the `if` that holds one."""
    row = node.start_point.row
    for line in map(str.strip, reversed(source.lines[max(0, row - 12) : row])):
        if line.startswith(("//", "/*", "* ")):
            if "vglint:" not in line:
                yield line
        elif not line.startswith(("let _ ", "#[", "if ", "for ")):
            return


def _is_after_failure(source: Source, statement: Node) -> bool:
    """While one error is being handled, a second has nowhere to go."""
    branch = source.enclosing(statement, "match_arm", "if_expression")
    while branch is not None:
        if _HANDLING.match(_head(source, branch)):
            return True
        branch = source.enclosing(branch, "match_arm", "if_expression")
    closure = source.enclosing(statement, "closure_expression")
    if closure is not None and source.data.endswith(_ON_FAILURE, 0, closure.start_byte):
        return True
    block = source.enclosing(statement, "block")
    last = block.named_child(block.named_child_count - 1) if block else None
    return last is not None and _FAILING.match(_head(source, last)) is not None


def _head(source: Source, node: Node) -> str:
    return source.data[node.start_byte : node.start_byte + 100].decode(errors="replace")
