"""Functions whose bodies do no work: nothing that they return or do depends on real state."""

from dataclasses import dataclass, field

from vglint.api import Node, Source
from vglint.languages.origins import Origin, origin
from vglint.semantic.callees import Trait, has_trait
from vglint.syntax import code, kinds

_MOST_STATEMENTS = 12
_INERT = kinds.IMPORTS | {"pass_statement", "ellipsis", "delete_statement"}


@dataclass
class IdleBody:
    docstring: Node | None = None
    messages: list[Node] = field(default_factory=list)
    """The statements that log, and those that bind a name."""
    waits: bool = False
    result: Node | None = None
    """What it returns, or replies with."""
    failure: Node | None = None


def idle_body(source: Source, function: Node) -> IdleBody | None:
    block, found = function.child_by_field_name("body"), IdleBody()
    if block is None or block.named_child_count > 2 * _MOST_STATEMENTS or function.has_error:
        return None
    steps, last = code.statements(block), code.tail(block)
    if steps and steps[0].type in kinds.STRINGS and steps[0] != last:
        found.docstring = steps.pop(0)
    is_idle = len(steps) <= _MOST_STATEMENTS
    return (
        found if is_idle and all(_add(source, found, one, one == last) for one in steps) else None
    )


def _add(source: Source, found: IdleBody, step: Node, is_result: bool) -> bool:
    """Whether a statement is idle."""
    kind = step.type
    if kind in _INERT or source.text(step).startswith("void "):
        return True
    if kind in kinds.THROWS:
        found.failure = step
        return True
    if kind in kinds.BINDINGS:
        value = code.value(step)
        step = code.bare(value) if value and source.field(step, "left").startswith("_") else step
    if step.type in kinds.CALLS and _add_call(source, found, step):
        return True
    if kind in kinds.BINDINGS:
        found.messages.append(step)
        is_local = step.type not in kinds.BINDINGS or _binds_a_local(source, step)
        return is_local and Origin.WORK not in origin(
            source, code.value(step) if step.type == kind else step
        )
    if kind not in kinds.RETURNS and not is_result:
        return False
    found.result = given = code.value(step) if kind in kinds.RETURNS else step
    last = code.bare(
        code.code_in(given)[-1] if given and given.type == "expression_list" else given or step
    )
    if last.type in kinds.CALLS and _add_call(source, found, last):
        return not found.waits
    return Origin.WORK not in origin(source, given)


def _binds_a_local(source: Source, binding: Node) -> bool:
    name = code.bare(code.target(binding) or binding)
    if binding.type not in ("assignment", "assignment_expression", "assignment_statement"):
        return True
    function = code.around(source, binding, kinds.FUNCTIONS)
    declarers = source.syntax.declarers(source, name) if name.type == "identifier" else []
    return source.text(name) == "_" or any(code.holds(function, one) for one in declarers)


def _add_call(source: Source, found: IdleBody, call: Node) -> bool:
    name, given = code.callee(source, call), code.arguments(call)
    if has_trait(name, Trait.FAILS):
        found.failure = call
    elif has_trait(name, Trait.WAITS) or (name == "Promise" and "setTimeout(" in source.text(call)):
        found.waits = True
        return len(code.inside(source, call, kinds.CALLS)) <= 2
    elif has_trait(name, Trait.LOGS):
        found.messages.append(call)
        return len(code.inside(source, call, kinds.CALLS)) == 1 and "(" not in _tokens(source, call)
    elif has_trait(name, Trait.REPLIES) and given and _answers_a_parameter(source, call):
        found.result = given[-1]
        return all(origin(source, one) in (Origin.CONSTANT, Origin.RANDOM) for one in given)
    else:
        return False
    return True


def _tokens(source: Source, call: Node) -> list[str]:
    """A macro's arguments are not parsed, so a call among them is only a bracket."""
    groups = (one for one in code.arguments(call) if one.type == "token_tree")
    return [source.text(one)[0] for one in groups]


def _answers_a_parameter(source: Source, call: Node) -> bool:
    function = code.around(source, call, kinds.FUNCTIONS)
    return bool(function) and source.word_at(call.start_byte) in code.parameters(
        source, function or call
    )
