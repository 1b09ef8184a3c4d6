"""Functions that are named for a change, make none, and say that they did."""

import re

from vglint.api import RUST, Node, Source, Span, fact
from vglint.languages.rust.masking import code_only
from vglint.languages.rust.regions import matches_outside_tests
from vglint.model.words import word_set, words_of
from vglint.syntax import reasons
from vglint.syntax.literals import literals_between

from ..invented._admissions import admission
from ._items import attribute_names, holder_of, is_inherent, owner_name, receiver

_ACTION = re.compile(
    rb"fn (?:handle_)?((?:add|cancel|complete|create|delete|insert|mark|persist|remove|save|set"
    rb"|update)(?:_\w+)?|(?!is_|has_|on_|all_)[a-z]++_done)\b"
)
# `create_summary` and `update_sql` make text, and are meant to do nothing else.
_MAKES_TEXT = word_set(
    "body description error hint label message msg notice output prompt query reply report response"
    " result sql str string summary template text title"
)
_STAND_INS = word_set("disabled dry dummy empty fake mock no noop nop null stub unsupported void")
_PLATFORM = frozenset({"cfg", "cfg_attr", "deprecated"})
_LONGEST_BODY = 3000
_WRITES = ("assignment_expression", "compound_assignment_expr", "unsafe_block")
# A call, a macro, or a function that is passed by its path. Capitals only build a value.
_CALL = re.compile(rb"\b([a-z_]\w*+)(?:\s*+(?:::<[^(]*+)?\(|!(?!=))|::([a-z_]\w*+)\s*\)")
_READS = word_set(
    "and_then any anyhow as_array as_bool as_deref as_i64 as_ref as_str as_u64 bail clone cloned"
    " collect contains contains_key context copied debug display ensure eprintln error expect"
    " filter find format from get if in info into into_response is_empty is_none is_some iter json"
    " len let lock map map_err match ok ok_or ok_or_else parse position println read return"
    " starts_with success to_owned to_string trace trim unwrap unwrap_or unwrap_or_default"
    " unwrap_or_else warn with_context"
)
_BARE_SUCCESS = re.compile(rb"(?:Ok\((?:\(\)|true)\)|\btrue);?\s*\}\Z")
_STATUS = re.compile(rb"StatusCode::(?:OK|NO_CONTENT|CREATED)|HttpResponse::Ok|\bsuccess: true")
_CLAIM = re.compile(
    r"(?i)\b(?:added|cancell?ed|completed?|created|deleted|done|inserted|marked|ok|removed|saved"
    r"|success\w*|updated)\b"
)
_DENIAL = re.compile(r"(?i)\b(?:already|be|cannot|never|no|not|would)\b")


@fact(RUST, in_tests=False)
def idle_actions(source: Source) -> list[tuple[str, Span]]:
    found = []
    for match in matches_outside_tests(source, _ACTION):
        function = source.node_at(match.start(), "function_item")
        name = function.child_by_field_name("name") if function else None
        body = function.child_by_field_name("body") if function else None
        if not (function and name and body) or name.end_byte != match.end():
            continue
        if _only_pretends(source, function, body) and not _is_meant(source, function):
            found.append((source.text(name), source.span(name)))
    return found


def _only_pretends(source: Source, function: Node, body: Node) -> bool:
    start, end = body.byte_range
    if end - start > _LONGEST_BODY or body.has_error or source.within(body, *_WRITES):
        return False
    code = code_only(source.data[start:end])
    if any((call[1] or call[2]).decode() not in _READS for call in _CALL.finditer(code)):
        return False
    texts = (literal.text for literal in literals_between(source, start, end))
    if _STATUS.search(code) or any(_CLAIM.search(one) and not _DENIAL.search(one) for one in texts):
        return bool(source.field(function, "return_type"))
    # A trait asks for every method, including those for which a type has nothing to do.
    holder = holder_of(source, function)
    return bool(_BARE_SUCCESS.search(code)) and (holder is None or is_inherent(holder))


def _is_meant(source: Source, function: Node) -> bool:
    holder = holder_of(source, function)
    around = (function, holder, source.enclosing(function, "mod_item"))
    # A call that is commented out gives no reason.
    remarks = [
        one
        for one in reasons.within(source, function)
        if not source.text(one).rstrip().endswith(";")
    ]
    return bool(
        _MAKES_TEXT.intersection(words_of(source.field(function, "name"))[-1:])
        or _STAND_INS.intersection(words_of(owner_name(source, holder)))
        # Dropping what it consumes may be the change.
        or receiver(source, function) in ("self", "mut self")
        or any(_PLATFORM & attribute_names(source, item) for item in around if item)
        or (
            reasons.is_reason(source, remarks)
            and not admission(" ".join(map(source.text, remarks)))
        )
    )
