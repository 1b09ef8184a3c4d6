import re
from collections.abc import Iterator

from vglint.api import RUST, Diagnostic, Source, SourceFile, Span, file_rule
from vglint.model.words import words_of

from ._stubs import classes, judge, rust, wording

_ELISION = (
    r"(?i)(?://|#|/\*)\s*\.\.\.\s*\(?(?:keep )?(?:the )?(?:rest of|existing|remaining|previous)"
    r"(?: \w+){0,3} (?:code|implementation|logic|function|methods?|class|file|component)\b"
)
_PLATFORM = (
    r"windows|unix|linux|darwin|macos|\w+bsd|solaris|plan|android|ios|wasm|wasi|other|fallback"
)
# `data` of a finding that the rest of the project may explain; the class's name follows.
_UNLESS_DEFAULT = "default?"


def _unless_default(diagnostic: Diagnostic, file: SourceFile) -> Diagnostic | None:
    if not diagnostic.data:
        return diagnostic
    stem = file.name.rpartition(".")[0]
    if wording.names_a_stand_in(stem) or any(
        re.fullmatch(_PLATFORM, word) for word in words_of(stem)
    ):
        return None
    owner = diagnostic.data.removeprefix(_UNLESS_DEFAULT)
    if owner and owner in classes.extended_anywhere(file.index, file.language):
        return None
    return diagnostic


@file_rule("stub-body", group="invented", refine=_unless_default, facts=(classes.extended_classes,))
def stub_body(source: Source) -> Iterator[Diagnostic]:
    """A function that was left unwritten: `todo!()`, "not implemented", a TODO over a constant.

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
    Apart from `todo!()` and comments such as `// ... rest of the code`, a body must do no work to
    count: it is empty, logs, fails, or returns a constant or an argument, perhaps after a pause.
    Only English is read.

    Abstract methods, protocols, overloads, null objects and mocks are never reported. A plain
    "not implemented" is accepted where it may be deliberate: in a class that is extended or looks
    like a base, in a trait's default method, and wherever a comment or the message gives a reason.
    "TODO" or "not yet" is reported there too. Under `cfg` or a build tag, only a TODO is.
    """
    if source.dialect in ("pyi", "d.ts"):
        return
    marked_rows = set()
    if source.language == RUST:
        for name, span in rust.stub_macros(source):
            marked_rows.add(span.row)
            yield Diagnostic(
                span,
                f"`{name}!` stands in for unwritten code, and panics when it is reached",
                "write the missing code, or return an error if the case is unsupported",
            )
    for stub in judge.stubs(source):
        diagnostic = _describe(source, stub)
        if diagnostic.span.row not in marked_rows:
            yield diagnostic
    for span in _elisions(source):
        yield Diagnostic(
            span,
            "this comment stands in for code that was left out",
            "restore the code that it refers to, and delete the comment",
        )


def _describe(source: Source, stub: judge.Stub) -> Diagnostic:
    context, function = stub.context, stub.function
    is_plain_name = context.name.isidentifier()
    subject = f"`{context.name}`" if is_plain_name else "this function"
    place = function.child_by_field_name("name") or function.children[0]
    if stub.marker and source.text(stub.marker).startswith("unimplemented!"):
        place = stub.marker
    base = context.owner if context.owner_node and stub.marker else ""
    return Diagnostic(
        source.span(place),
        f"{subject} is a stub: "
        + ("it only fails as not implemented" if stub.marker else "its body does no real work"),
        "write the body, or delete the function if nothing needs it",
        data="" if stub.is_admitted else _UNLESS_DEFAULT + base,
    )


def _elisions(source: Source) -> Iterator[Span]:
    if not source.has(b"..."):
        return
    kinds = ("line_comment", "block_comment") if source.language == RUST else ("comment",)
    for match in re.finditer(rb"\.\.\. ?\(?[A-Za-z]+ [a-z]", source.data):
        comment = source.node_at(match.start(), *kinds)
        if comment is not None and re.match(_ELISION, source.text(comment)):
            yield source.span(comment)
