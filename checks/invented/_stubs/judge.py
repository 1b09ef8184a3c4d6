"""Whether a function is unwritten."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vglint.api import GO, PYTHON, RUST, TYPESCRIPT, Node, Source
from vglint.model.words import words_of

from ..._words import cue_offsets
from . import classes, go, python, rust, typescript, wording
from .effects import (
    Effect,
    effect_of,
    is_docstring,
    is_wait,
    strings_in,
)
from .function import Context, lines_above, statements

_GRAMMARS = {
    PYTHON: python.GRAMMAR,
    RUST: rust.GRAMMAR,
    GO: go.GRAMMAR,
    TYPESCRIPT: typescript.GRAMMAR,
}
_BARE_FAILURE = r"(?:NotImplemented(?:Error|Exception)?|unimplemented!)(?:\(\))?;?$"
_MOST_STATEMENTS = 6
_MOST_PROSE = 1500
_COMMENT_OPENERS = ("#", "//", "/*", "*", "@")
_NAMED_FOR_FAILING = r"(?i)(?:not_?(?:yet_?)?|un)implemented"


class Stub(NamedTuple):
    function: Node
    context: Context
    marker: Node | None
    """The statement that fails, if there is one."""
    is_admitted: bool
    """The author says that it is unfinished. Otherwise it may yet prove to be a default."""


class _Body(NamedTuple):
    """A body that does no work."""

    code: str
    last_statement: Node | None
    effect: Effect
    comments: str
    documentation: str


def stubs(source: Source) -> Iterator[Stub]:
    grammar = _GRAMMARS[source.language]
    for function in _suspects(source, grammar.function_kinds):
        if (body := _idle_body(source, function)) is None:
            continue
        context = grammar.context(source, function)
        if _is_empty_by_design(context, body):
            continue
        marker = body.last_statement if body.effect is Effect.FAILURE else None
        if _is_admitted(body, context):
            # A TODO beside an abstract method's failure may be about its contract.
            is_aside = marker and context.owner and not _speaks_of_itself(body)
            yield Stub(function, context, marker, is_admitted=not is_aside)
        elif _is_suspicious(body) and not _is_default(source, context, body):
            yield Stub(function, context, marker, is_admitted=False)


def _suspects(source: Source, kinds: tuple[str, ...]) -> set[Node]:
    """The functions that hold a telltale word, or start on the line below one."""
    data = source.data
    found = set()
    for offset in cue_offsets(source, *wording.CUES):
        function = source.node_at(offset, *kinds)
        if function is None and (line_end := data.find(b"\n", offset, offset + 200)) > 0:
            function = source.node_at(data.find(b"\n", line_end + 1, line_end + 200) - 1, *kinds)
        if function is not None:
            found.add(function)
    return found


def _idle_body(source: Source, function: Node) -> _Body | None:
    nodes = statements(function)
    if len(nodes) > _MOST_STATEMENTS or not function.child_by_field_name("body"):
        return None
    texts = [source.text(node) for node in nodes]
    docstring = texts.pop(0) if texts and is_docstring(texts[0]) else ""
    # A pause before an answer only mimics work, but a pause on its own may be the whole job.
    texts[:-1] = [text for text in texts[:-1] if not is_wait(text)]
    effect = Effect.NOTHING
    for text in texts:
        effect = effect_of(text, source.field(function, "parameters"))
        if effect is Effect.WORK:
            return None
    if function.has_error:
        return None
    kinds = ("line_comment", "block_comment") if source.language == RUST else ("comment",)
    return _Body(
        "\n".join(texts),
        nodes[-1] if nodes else None,
        effect,
        "\n".join(source.text(comment) for comment in source.within(function, *kinds))[
            :_MOST_PROSE
        ],
        "\n".join([*lines_above(source, function, _COMMENT_OPENERS), docstring])[:_MOST_PROSE],
    )


def _is_empty_by_design(context: Context, body: _Body) -> bool:
    said = "\n".join([body.comments, body.documentation, *strings_in(body.code)])
    return (
        context.is_declaration
        or (context.is_conditional and not wording.has_todo(said))
        or wording.names_a_stand_in(context.owner)
        or words_of(context.name)[:1] in (("noop",), ("nop",), ("stub",), ("unimplemented",))
        # `not_implemented()` is how other code fails, and is itself complete.
        or bool(re.search(_NAMED_FOR_FAILING, context.name))
        or (context.name in ("__repr__", "__str__") and body.effect is Effect.LITERAL)
        or (classes.has_base_name(context.owner) and words_of(said) == ("stub",))
        or (bool(context.owner) and wording.addresses_subclasses(said.replace("@override", "")))
    )


def _is_admitted(body: _Body, context: Context) -> bool:
    if body.effect is Effect.FAILURE:
        if wording.says_unfinished(body.code):
            return not wording.gives_reason(body.code)
        if _fails_as_unimplemented(body.code) and wording.hints_at_missing_code(body.comments):
            return True
    elif body.effect is Effect.NOTHING and wording.says_unfinished(body.code):
        return True
    # The lines above a callback are about the call that it is passed to.
    return wording.confesses(body.comments) or (
        bool(context.name)
        and wording.confesses(body.documentation)
        and not wording.gives_reason(body.documentation + body.comments)
        and "placeholder" not in (context.owner + context.name).lower()
    )


def _speaks_of_itself(body: _Body) -> bool:
    return wording.says_unfinished(body.code) or any(
        map(wording.confesses, (body.comments, body.documentation))
    )


def _is_suspicious(body: _Body) -> bool:
    if body.effect is Effect.FAILURE:
        said = f"{body.code}\n{body.comments}\n{body.documentation}"
        return (
            _fails_as_unimplemented(body.code)
            and not body.comments
            and not wording.gives_reason(said)
            and not wording.addresses_subclasses(said.replace("@override", ""))
        )
    if body.effect is Effect.LITERAL and not wording.has_todo(body.comments):
        return False
    return wording.hints_at_missing_code(body.comments)


def _fails_as_unimplemented(code: str) -> bool:
    """Any message but "not implemented" explains why the operation is refused."""
    if messages := strings_in(code):
        return wording.says_not_implemented(" ".join(messages))
    return bool(re.search(_BARE_FAILURE, code))


def _is_default(source: Source, context: Context, body: _Body) -> bool:
    owner = context.owner_node
    if body.effect is not Effect.FAILURE:
        is_in_base = classes.has_base_name(context.owner)
        return is_in_base or (context.is_replaceable and not wording.has_todo(body.comments))
    if context.is_replaceable or classes.has_base_name(context.owner):
        return True
    if wording.names_an_absence(context.owner):
        return True
    # A class that calls its own missing method is a template for subclasses.
    return owner is not None and (
        classes.looks_like_a_base(source, owner)
        or context.name in classes.members_used(source, owner)
    )
