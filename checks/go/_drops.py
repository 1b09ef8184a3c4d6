"""Calls whose results are thrown away, whatever those turn out to be."""

import re

from vglint.api import GO, Node, Source, Span, Struct, fact, replace
from vglint.languages.go.lowering import term_of
from vglint.languages.go.scopes import listed
from vglint.semantic.terms import Term
from vglint.syntax import code, kinds, reasons

_CALLEE_FIELDS = {"call_expression": "function", "type_conversion_expression": "type"}
_ASSIGNMENTS = ("assignment_statement", "short_var_declaration")
_RETURNS_NO_ERROR = re.compile(
    r"(?:panic|close|delete|copy|clear|print|println|fmt\.Print(?:f|ln)?|[\w.]+\.R?(?:L|Unl)ock)$"
)
_WRITING = ("fmt.Fprint", "io.WriteString", "io.Copy", "binary.Write")
_SINKS = ("os.Stdout", "os.Stderr", "io.Discard", "ioutil.Discard")
_ASSIGNED_BLANK = re.compile(rb"_(?<!\w_)(?=\s*(?:,[\w\s,.*\[\]]{0,200})?:?=|\s+error\s*=)")
_FAILED = re.compile(r"(?:\b[eE]|[a-z]E)rr\w* != nil")


class Drop(Struct, frozen=True, array_like=True):
    function: Term
    label: str
    """The function as written, or just its last name if more than names lead to it."""
    span: Span
    writer: Term | None
    """What `fmt.Fprint` or its like writes to."""
    is_leaving: bool
    """It is deferred or follows a failure: there is nobody to tell, or a better error to give."""
    blank: int | None = None
    """The position of the result that is assigned to `_`; None if all are dropped."""
    keeps_a_value: bool = False
    is_value_tested: bool = False
    """The next statement compares that value with nil or the empty string."""


@fact(GO, in_tests=False)
def drops(source: Source) -> list[Drop]:
    # Tests are never reported, and are half of all Go code.
    if source.has(b"\nfunc Test") and source.has(b"*testing.T)"):
        return []
    found = [
        _drop(source, statement.named_children[-1])
        for statement in source.nodes("expression_statement", "go_statement")
        if statement.named_child_count
    ]
    for match in _ASSIGNED_BLANK.finditer(source.data):
        blank = source.root.descendant_for_byte_range(*match.span())
        if blank and blank.type in ("identifier", "blank_identifier"):
            found.append(_blanked(source, blank))
    return [drop for drop in found if drop]


def _blanked(source: Source, blank: Node) -> Drop | None:
    around = blank.parent or blank
    statement = around if around.type == "var_spec" else around.parent or around
    if statement.type not in ("var_spec", *_ASSIGNMENTS) or reasons.has_reason(source, statement):
        return None
    names = around.children_by_field_name("name") or around.named_children
    names, values = listed(names), code.code_in(code.value(statement))
    if blank not in names or len(values) not in (1, len(names)):
        return None
    at = names.index(blank)
    call, position = (values[0], at) if len(values) == 1 else (values[at], 0)
    if (drop := _drop(source, call)) is None:
        return None
    kept = [word for word in map(source.text, names) if word != "_"] if len(values) == 1 else []
    following = source.text(statement.next_named_sibling)[:200]
    tests = (
        f"{word} {sign} {zero}" for word in kept for sign in ("==", "!=") for zero in ("nil", '""')
    )
    is_tested = any(one in following for one in tests)
    span = source.span(blank)
    return replace(
        drop, span=span, blank=position, keeps_a_value=bool(kept), is_value_tested=is_tested
    )


def _drop(source: Source, call: Node) -> Drop | None:
    field = _CALLEE_FIELDS.get(call.type)
    function = call.child_by_field_name(field) if field else None
    if function is None or _RETURNS_NO_ERROR.match(source.text(function)):
        return None
    label = code.callee(source, call).lstrip(".") or source.word_at(function.start_byte)
    encoder = function.child_by_field_name("operand")
    is_encoding = label == "Encode" and source.text(encoder).startswith("json.NewEncoder(")
    writer = None
    if label.startswith(_WRITING) or is_encoding:
        first = next(iter(code.arguments(encoder if encoder and is_encoding else call)), None)
        if source.text(first) in _SINKS:
            return None
        writer = term_of(source, first)
    span = source.span(function.child_by_field_name("field") or function)
    return Drop(term_of(source, function), label, span, writer, _is_leaving(source, call))


def _is_leaving(source: Source, call: Node) -> bool:
    if source.enclosing(call, "defer_statement"):
        return True
    branch = source.enclosing(call, "if_statement", *code.of(source, kinds.FUNCTIONS))
    if branch and _FAILED.search(source.field(branch, "condition")):
        return code.holds(code.consequence(branch), call)
    following = source.lines[call.end_point.row + 1 : call.end_point.row + 2]
    return any(
        re.match(r"\s*return\b.*(?:\berr\b|Errorf\(|\berrors\.|\bErr[A-Z])", one)
        for one in following
    )
