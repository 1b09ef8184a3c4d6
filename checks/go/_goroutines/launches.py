"""The `go` statements of a file."""

from collections.abc import Iterator

from vglint.api import GO, Node, Source, Span, Struct, fact
from vglint.languages.go.lowering import term_of
from vglint.semantic.terms import Term
from vglint.syntax.code import holds

from .._flow import FUNCTIONS
from .channels import desertion, local_channels, mentions
from .routines import Routine, repeats, routine_of
from .startup import DECLARED, runs_once_in

_DECLARATIONS = ("parameter_declaration", "short_var_declaration", "var_spec", "range_clause")


class Callee(Struct, frozen=True, array_like=True):
    name: str
    receiver: Term | None = None


class Desertion(Struct, frozen=True, array_like=True):
    """A way to leave a channel's sender waiting."""

    channel: str
    exit: Span
    needs_repeats: bool
    """The first send is received, so only a later one waits."""
    position: int | None
    """Which argument the channel is; None if the goroutine is seen to send on it."""


class Launch(Struct, frozen=True, array_like=True):
    span: Span
    routine: Routine | None
    """What it runs, if that is a literal."""
    callees: list[Callee]
    """The function that it names, or those that its literal always calls."""
    desertions: list[Desertion]
    once_in: str | None
    """See `runs_once_in`."""


@fact(GO, in_tests=False)
def launches(source: Source) -> list[Launch]:
    found = []
    for statement in source.nodes("go_statement"):
        call = statement.named_children[-1] if statement.named_child_count else statement
        function = call.child_by_field_name("function")
        if function is None or (source.enclosing(statement, *DECLARED) or statement).has_error:
            continue
        literal = _literal(source, function)
        named = _always_called(literal) if literal else [function]
        launch = Launch(
            source.span(statement.children[0]),
            routine_of(source, literal) if literal else None,
            [callee for one in named if (callee := _callee(source, one))],
            list(_desertions(source, statement, call, literal)),
            runs_once_in(source, statement),
        )
        found.append(launch)
    return found


def _literal(source: Source, function: Node) -> Node | None:
    """The literal itself, or the one that a local name stands for."""
    if function.type == "identifier":
        declarations = _declarations(source, function)
        if len(declarations) != 1 or declarations[0].type != "short_var_declaration":
            return None
        function = declarations[0].named_children[-1].named_children[0]
    return function if function.type == "func_literal" else None


def _always_called(literal: Node) -> Iterator[Node]:
    for statements in literal.named_children[-1].named_children:
        for statement in statements.named_children:
            if statement.type == "expression_statement":
                yield from statement.named_children[0].children_by_field_name("function")


def _callee(source: Source, function: Node) -> Callee | None:
    if function.type == "identifier":
        return None if _declarations(source, function) else Callee(source.text(function))
    if operand := function.child_by_field_name("operand"):
        return Callee(source.field(function, "field"), term_of(source, operand))
    return None


def _declarations(source: Source, name: Node) -> list[Node]:
    """Where the function around a name declares it."""
    function = source.enclosing(name, *DECLARED)
    found = []
    for mention in mentions(source, function)[source.text(name)] if function else ():
        if holder := source.enclosing(mention, *_DECLARATIONS):
            value = holder.child_by_field_name("right") or holder.child_by_field_name("value")
            if value is None or not holds(value, mention):
                found.append(holder)
    return found


def _desertions(
    source: Source, statement: Node, call: Node, literal: Node | None
) -> Iterator[Desertion]:
    function = source.enclosing(statement, *FUNCTIONS)
    if function is None:
        return
    arguments = [one for one in call.named_children[-1].named_children if one.type != "comment"]
    channels = local_channels(source, function)
    for name in sorted(channels.keys() & mentions(source, statement).keys()):
        uses = channels[name].uses
        sends = [one for one in uses.sends if source.enclosing(one, *FUNCTIONS) == literal]
        position = next((at for at, one in enumerate(arguments) if one in uses.handovers), None)
        if bool(sends) == (position is not None):
            continue
        for many in (False, True) if not sends else (repeats(source, sends),):
            if end := desertion(source, statement, channels[name], repeats=many):
                yield Desertion(name, source.span(end), many, position)
                break
