import re
from collections.abc import Iterator

from vglint.api import (
    PYTHON,
    RUST,
    TYPESCRIPT,
    Diagnostic,
    Node,
    Severity,
    Source,
    SourceFile,
    file_rule,
)
from vglint.index.change import edit_of
from vglint.languages.origins import Origin, is_empty, origin
from vglint.languages.rust.macros import is_quoted
from vglint.languages.rust.tokens import leaf_at
from vglint.model.words import word_set, words_of
from vglint.syntax import code, kinds, reasons

from .._words import cue_offsets
from . import _defaults as defaults
from ._admissions import CUES, Admission, admission, says_not_implemented
from ._elisions import elided_rows, is_elision
from ._idle import IdleBody, idle_body

_PLATFORMS = word_set(
    "windows unix linux darwin macos bsd plan android ios wasm wasi other fallback"
)
_STUB_MACRO = re.compile(rb"\b(todo|unimplemented)!\s*[(\[{](?=(.{0,200}))")
_BARE_FAILURE = re.compile(r"(?:NotImplemented(?:Error|Exception)?|unimplemented!)(?:\(\))?;?$")
_MAY_BE_CODE = re.compile(rb"(?m)^[ \t]*(?://|#) *(?:return\b|[\w. ]+ :?= |(?:await )?[\w.]+\()")
# The `data` of a finding that the rest of the project may explain. Its class's name follows.
_UNLESS_DEFAULT = "default?"
_SHORT_BODY = 400


def _unless_default(diagnostic: Diagnostic, file: SourceFile) -> Diagnostic | None:
    if (edit := edit_of(file)) and diagnostic.span.row in elided_rows(edit):
        return None  # `elided-code` reports it.
    if not diagnostic.data:
        return diagnostic
    stem, owner = file.name.rpartition(".")[0], diagnostic.data.removeprefix(_UNLESS_DEFAULT)
    if defaults.is_stand_in(stem) or not _PLATFORMS.isdisjoint(words_of(stem)):
        return None
    return (
        None
        if owner and owner in defaults.extended_anywhere(file.index, file.language)
        else diagnostic
    )


@file_rule(
    "stub-body", group="invented", refine=_unless_default, facts=(defaults.extended_classes,)
)
def stub_body(source: Source) -> Iterator[Diagnostic]:
    """A function that was left unwritten: it does no work, and only fails or gives a fixed answer.

    ## Why it matters
    A stub compiles and looks finished from outside. Its callers crash, or worse, act on an answer
    that was never worked out.

    ## Bad
    ```python
    def is_refundable(order):
        # TODO: implement the real eligibility check
        return True
    ```

    ## Good
    ```python
    def is_refundable(order):
        return order.is_paid and order.age_in_days <= 30
    ```

    ## Limits
    Apart from `todo!()` and comments such as `// ... rest of the code`, a body must do no work: it
    only logs, waits, fails, or returns constants, its arguments or random numbers. It is then a
    warning if it admits to being unfinished, in English or Chinese, if its code is commented out,
    if it only waits and answers, or if it fails as not implemented. A lesser TODO, or a fixed
    success that ignores every input, is a note.

    Abstract methods, protocols, overloads, null objects and mocks are never reported. A plain
    "not implemented" is accepted where it may be deliberate: in a class that is extended or is a
    base, in a trait's default method, under `cfg` or a build tag, and beside a comment.
    """
    if source.dialect in ("pyi", "d.ts"):
        return
    marked = [*_stub_macros(source)] if source.language == RUST else []
    yield from marked
    for function in _suspects(source):
        is_marked = any(source.span(function).contains(one.span) for one in marked)
        body = None if is_marked else idle_body(source, function)
        if body and not defaults.is_declaration(source, function):
            yield from _judged(source, function, body)
    for comment in source.comments if source.has(b"...") else ():
        if "..." in (text := source.text(comment))[:8] and is_elision(text, is_sure=True):
            advice = "write the code that it refers to, and delete the comment"
            yield Diagnostic(
                source.span(comment), "this comment stands in for missing code", advice
            )


def _stub_macros(source: Source) -> Iterator[Diagnostic]:
    """They are found by text, since the grammar leaves the arguments of other macros unparsed."""
    for match in (
        _STUB_MACRO.finditer(source.data) if source.has(b"todo!", b"unimplemented!") else ()
    ):
        word, name = leaf_at(source, match.start()), match[1].decode()
        is_meant = name == "todo" or admission(match[2].decode(errors="replace"))
        function = source.enclosing(word, "function_item")
        is_for_docs = function and "cfg(doc" in "".join(
            source.lines[function.start_point.row - 2 :][:2]
        )
        if is_meant and word.type == "identifier" and not (is_quoted(source, word) or is_for_docs):
            yield Diagnostic(
                source.span_between(match.start(), match.end(1) + 1),
                f"`{name}!` stands in for unwritten code, and panics when it is reached",
                "write the missing code, or return an error if the case is unsupported",
            )


def _suspects(source: Source) -> list[Node]:
    """Those that hold or follow a telling word or commented code, and all that are short."""
    listed = code.of(source, kinds.FUNCTIONS)
    offsets = [*cue_offsets(source, *CUES, b"sleep(", b"settimeout(")]
    offsets += (match.end() for match in _MAY_BE_CODE.finditer(source.data))
    found = {source.node_at(offset, *listed): None for offset in offsets}
    for function in source.nodes(*listed):
        if (
            function.end_byte - function.start_byte < _SHORT_BODY
            and function.start_point.column == 0
        ):
            found[function] = None
        elif offsets and function.child_by_field_name("name"):
            row = function.start_point.row
            found[function if admission("".join(source.lines[row - 1 : row])) else None] = None
    return [*filter(None, found)]


def _judged(source: Source, function: Node, body: IdleBody) -> Iterator[Diagnostic]:
    name, notes = code.function_name(source, function), reasons.within(source, function)
    # `not_implemented()` is how other code fails, and is itself complete.
    if body.failure and "implemented" in name.lower():
        return
    headings = [*reasons.above(source, function), *filter(None, [body.docstring])] if name else []
    spoken = [*body.messages, *filter(None, [body.failure])]
    spoken += (
        [body.result] if body.result and code.bare(body.result).type not in kinds.STRINGS else []
    )
    strings = [one for node in spoken for one in code.inside(source, node, kinds.STRINGS)]
    said, inner = (admission("\n".join(map(source.text, part))) for part in (strings, notes))
    outer = admission("\n".join(map(source.text, headings)))
    is_admitted = Admission.UNFINISHED in (said, inner, outer) or said is Admission.PROVISIONAL
    # A base class may call its abstract method a stub.
    if (
        body.failure
        and not (said or inner)
        and defaults.is_named_as_a_base(defaults.owner_name(source, function))
    ):
        return
    if defaults.is_conditional(source, function) and "TODO" not in source.text(function):
        return
    if is_admitted or _is_commented_out(source, notes, body):
        yield _diagnostic(source, function, body, Severity.WARNING)
    elif not defaults.is_replaceable(source, function) or (inner and not body.failure):
        is_explained = not inner and reasons.is_reason(source, notes)
        if not is_explained and (level := _level(source, function, body, strings, bool(inner))):
            may_be_extended = body.failure and source.language in (PYTHON, TYPESCRIPT)
            owner = defaults.owner_name(source, function) if may_be_extended else ""
            yield _diagnostic(source, function, body, level, _UNLESS_DEFAULT + owner)


def _level(
    source: Source, function: Node, body: IdleBody, strings: list[Node], is_provisional: bool
) -> Severity | None:
    """For a body that does not say outright that it is unfinished."""
    if body.failure:
        messages = " ".join(map(source.text, strings))
        is_bare = (
            says_not_implemented(messages)
            if strings
            else _BARE_FAILURE.search(source.text(body.failure))
        )
        return Severity.WARNING if is_bare else None
    inputs = [one for one in code.parameters(source, function) if not one.startswith("_")]
    result = code.bare(body.result) if body.result else None
    is_record = (
        result is not None
        and not is_empty(source, result)
        and bool(code.inside(source, result, kinds.RECORDS))
    )
    if body.waits and result and (inputs or is_provisional):
        return Severity.WARNING
    if is_provisional:
        is_a_setting = not inputs and result and result.type in kinds.NUMBERS | kinds.STRINGS
        is_grave = (
            is_record or body.messages or (inputs and result)
        ) and not defaults.is_replaceable(source, function)
        return None if is_a_setting else Severity.WARNING if is_grave else Severity.NOTE
    is_success = result is not None and (is_record or source.text(result).lower() == "true")
    is_free = function.start_point.column == 0 and not defaults.owner_name(source, function)
    is_fixed = is_success and origin(source, result) is Origin.CONSTANT and not body.messages
    return Severity.NOTE if inputs and is_free and is_fixed and not body.docstring else None


def _is_commented_out(source: Source, notes: list[Node], body: IdleBody) -> bool:
    """Whether its comments parse as statements, one of which calls something."""
    lines = [re.sub(r"^(?://|#) ?", "", source.text(one)) for one in notes]
    if len(lines) < 2 or body.failure:
        return False
    opening = {RUST: "fn f() {", "go": "package p\nfunc f() {"}.get(source.language, "")
    parsed = source.variant("\n".join([opening, *lines, "}" * bool(opening)]))
    return not parsed.root.has_error and bool(parsed.nodes(*code.of(parsed, kinds.CALLS)))


def _diagnostic(
    source: Source, function: Node, body: IdleBody, level: Severity, data: str = ""
) -> Diagnostic:
    name = code.function_name(source, function)
    place = function.child_by_field_name("name") or function.children[0]
    if body.failure and source.text(body.failure).startswith("unimplemented!"):
        place = body.failure
    fault = "it only fails as not implemented" if body.failure else "its body does no real work"
    return Diagnostic(
        source.span(place),
        f"{f'`{name}`' if name.isidentifier() else 'this function'} is a stub: {fault}",
        "write the body, or delete the function if nothing needs it",
        severity=level,
        data=data,
    )
