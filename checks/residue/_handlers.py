"""Handlers that catch every error, in the same words for every grammar."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vglint.api import GO, PYTHON, RUST, Node, Source
from vglint.semantic.callees import Trait, has_trait
from vglint.syntax import code, kinds

_BROAD = re.compile(r"(?<![\w.])(?:builtins\.)?(?:Base)?Exception\b")
_GO_CHECK = re.compile(rb"rr != nil \{\s*[}/]")
_RUST_ARM = re.compile(rb"Err\((?:_\w*|e|err|\.\.)\) =(?:> (?:\{\s*[}/]|\(\))| )")


class Handler(NamedTuple):
    node: Node
    label: str
    body: list[Node]
    attempt: Node | None = None
    """The whole `try` statement, in languages that have one."""


def broad_handlers(source: Source) -> Iterator[Handler]:
    """In Go and Rust, where an error is an ordinary value, only those that are empty."""
    if source.language in (GO, RUST):
        yield from _in_go(source) if source.language == GO else _in_rust(source)
        return
    for clause in source.nodes(*code.of(source, kinds.HANDLERS)):
        *caught, block = code.code_in(clause) or [clause]
        is_python = source.language == PYTHON
        is_narrow = is_python and caught and not any(_BROAD.search(source.text(c)) for c in caught)
        if not (is_narrow or clause.has_error):
            label = "this broad `except`" if is_python else "this `catch`"
            yield Handler(clause, label, code.statements(block), clause.parent)


def _is_empty(branch: Node) -> bool:
    body = code.statements(branch.child_by_field_name("consequence"))
    return not (body or branch.has_error or branch.child_by_field_name("alternative"))


def _in_go(source: Source) -> Iterator[Handler]:
    for match in _GO_CHECK.finditer(source.data):
        check = source.node_at(match.start(), "if_statement")
        if (
            check
            and re.fullmatch(r"(?:e|\w+E)rr != nil", source.field(check, "condition"))
            and _is_empty(check)
        ):
            yield Handler(check, "this empty error check", [])


def _in_rust(source: Source) -> Iterator[Handler]:
    for match in _RUST_ARM.finditer(source.data):
        branch = source.node_at(match.start(), "match_arm", "if_expression")
        if branch is None:
            continue
        if branch.type == "if_expression":
            is_idle = source.data[branch.start_byte : match.start()] == b"if let " and _is_empty(
                branch
            )
        else:
            is_blank = not code.code_in(branch.child_by_field_name("value"))
            is_idle = (
                branch.start_byte == match.start()
                and is_blank
                and not _is_an_answer(source, branch)
            )
        if is_idle:
            yield Handler(branch, "this empty `Err` branch", [])


def _is_an_answer(source: Source, arm: Node) -> bool:
    """The match asks a question, handles other errors, or leaves on success and falls through."""
    match = source.enclosing(arm, "match_expression") or arm
    subject, arms = map(match.child_by_field_name, ("value", "body"))
    calls = code.inside(source, subject, kinds.CALLS) if subject else []
    return (
        any(has_trait(code.callee(source, one), Trait.BEST_EFFORT) for one in calls)
        or source.text(arms).count("Err(") > 1
        or bool(arms and code.inside(source, arms, kinds.JUMPS))
    )
