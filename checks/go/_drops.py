"""Calls whose results are thrown away, whatever those turn out to be."""

import re
from collections import Counter

from vglint.api import GO, Node, Source, Span, Struct, fact, once, replace
from vglint.languages.go.lowering import term_of
from vglint.languages.go.scopes import listed
from vglint.semantic.terms import Term

from ._flow import FUNCTIONS

_CALLEE_FIELDS = {"call_expression": "function", "type_conversion_expression": "type"}
_ASSIGNMENTS = ("assignment_statement", "short_var_declaration")
_NEVER_REPORTED = re.compile(
    r"(?:panic|close|delete|copy|clear|print|println|fmt\.Print(?:f|ln)?|[\w.]+\.R?(?:L|Unl)ock)$"
)
_WRITING = ("fmt.Fprint", "io.WriteString", "io.Copy", "binary.Write")
_SINKS = ("os.Stdout", "os.Stderr", "io.Discard", "ioutil.Discard")
_CLEANS_UP = re.compile(r"(?i:close|rollback|remove|kill|unlock|release|clean|stop|shutdown)")
# It reads a reply's body for the message, or is handed the error.
_TELLS_OF_A_FAILURE = re.compile(
    r"io(?:util)?\.Read(?:All|Full)\(|[^\n]{0,200}[( ](?:err|\w+\.Err)\)$"
)
_DOTTED = re.compile(r"[\w.]+")
_ASSIGNED_BLANK = re.compile(rb"_(?<!\w_)(?=\s*(?:,[\w\s,.*\[\]]{0,200})?:?=|\s+error\s*=)")
_BLANKED_CALL = re.compile(rb"_ = ([\w.]+)\(")
_PASSED_AND_RETURNED = re.compile(rb"_ = ([\w.]+)\((?:\w+, )*(\w+)\)\s+return \2\n")
_USES_IN_AN_IDIOM = 2
_FAILED = re.compile(r"(?:\b[eE]|[a-z]E)rr\w* != nil")
_GIVES_UP = re.compile(r"return\b.*(?:\berr\b|Errorf\(|\berrors\.|\bErr[A-Z])")
_EXPLAINS = re.compile(
    r"ignor|best.effort|non.?(?:fatal|critical)"
    r"|(?:never|not|n't|no) (?:\w+ ){0,3}(?:fail|err|care|matter|fatal|critical)"
    r"|always (?:\w+ ){0,3}(?:nil|succe)|intentional|deliberate|on purpose"
    r"|if it (?:does not|doesn't|fails)|already (?:\w+ )?(?:valid|check)",
    re.IGNORECASE,
)


class Drop(Struct, frozen=True, array_like=True):
    function: Term
    label: str
    """The function as written, or just its last name if more than names lead to it."""
    span: Span
    writer: Term | None
    """What `fmt.Fprint` or its like writes to."""
    blank: int | None = None
    """The position of the result that is assigned to `_`; None if all are dropped."""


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
    around = blank.parent
    if around is None:
        return None
    if around.type == "var_spec":
        names, right = around.children_by_field_name("name"), around.child_by_field_name("value")
    elif (statement := around.parent) and statement.type in _ASSIGNMENTS:
        names, right = around.named_children, statement.child_by_field_name("right")
    else:
        return None
    names, values = listed(names), listed(right.named_children) if right else []
    if blank not in names or len(values) not in (1, len(names)) or _is_explained(source, blank):
        return None
    if _is_house_idiom(source, blank):
        return None
    at = names.index(blank)
    call, position = (values[0], at) if len(values) == 1 else (values[at], 0)
    drop = _drop(source, call)
    return replace(drop, span=source.span(blank), blank=position) if drop else None


def _is_house_idiom(source: Source, blank: Node) -> bool:
    """As in `_ = run(ctx, cmd)` and then `return cmd`, all over a file: `cmd` holds the error."""
    call = _BLANKED_CALL.match(source.data, blank.start_byte)
    return bool(call and _idioms(source)[call[1]] >= _USES_IN_AN_IDIOM)


@once
def _idioms(source: Source) -> Counter[bytes]:
    return Counter(match[1] for match in _PASSED_AND_RETURNED.finditer(source.data))


def _is_explained(source: Source, blank: Node) -> bool:
    """A comment on its line, or alone above it, says that the error does not matter."""
    row = blank.start_point[0]
    comments = [source.lines[row].partition(" // ")[2]]
    while row and len(comments) < 4 and (above := source.lines[row - 1].strip()).startswith("//"):
        comments.append(above)
        row -= 1
    return any(_EXPLAINS.search(comment) and "TODO" not in comment for comment in comments)


def _drop(source: Source, call: Node) -> Drop | None:
    field = _CALLEE_FIELDS.get(call.type)
    function = call.child_by_field_name(field) if field else None
    if function is None or _NEVER_REPORTED.match(label := source.text(function)):
        return None
    member = function.child_by_field_name("field")
    name = source.text(member)
    if not _DOTTED.fullmatch(label):
        label = name or "".join(re.findall(r"^[\w.]+(?=\[)", label))
    is_incidental = _CLEANS_UP.match(name or label) or _TELLS_OF_A_FAILURE.match(source.text(call))
    if is_incidental and _is_on_the_way_out(source, call):
        return None
    writer = None
    encoder = function.child_by_field_name("operand")
    is_encoding = name == "Encode" and source.text(encoder).startswith("json.NewEncoder(")
    if label.startswith(_WRITING) or is_encoding:
        arguments = (encoder if encoder and is_encoding else call).child_by_field_name("arguments")
        first = next(iter(listed(arguments.named_children)), None) if arguments else None
        if source.text(first) in _SINKS:
            return None
        writer = term_of(source, first)
    span = source.span(member or function)
    return Drop(term_of(source, function), label, span, writer)


def _is_on_the_way_out(source: Source, call: Node) -> bool:
    """Deferred, or after a failure: there is nobody to tell, or a better error to give them."""
    around = source.enclosing(call, "defer_statement", "if_statement", *FUNCTIONS)
    if (
        around
        and around.type == "if_statement"
        and _FAILED.search(source.field(around, "condition"))
    ):
        consequence = around.child_by_field_name("consequence")
        if consequence and consequence.start_byte < call.start_byte < consequence.end_byte:
            return True
    following = source.lines[call.end_point[0] + 1 : call.end_point[0] + 2]
    is_giving_up = any(_GIVES_UP.match(line.strip()) for line in following)
    return is_giving_up or source.enclosing(call, "defer_statement") is not None
