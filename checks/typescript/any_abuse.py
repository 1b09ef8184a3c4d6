import re
from collections.abc import Iterator

from vglint.api import TYPESCRIPT, Diagnostic, Node, Severity, Source, file_rule

from .._habits import unless_a_habit

_ANY = re.compile(rb"any\b(?<![\w$]any)")
_IN_A_CAST = re.compile(rb"\bas\s+\Z")
_IN_A_CATCH = re.compile(rb"\bcatch\s*\(\s*[\w$]+\s*:\s*\Z")
_IN_A_CONSTRAINT = re.compile(rb"\bextends\s+\(\.\.\.[\w$]+:\s*\Z")
_MINOR = (
    "constraint",
    "conditional_type",
    "type_arguments",
    "function_type",
    "catch_clause",
    "default_type",
    "index_signature",
)
_CONTEXT_BYTES = 60


@file_rule(
    "any-abuse",
    group="typescript",
    languages=(TYPESCRIPT,),
    aliases=("TS-01", "TS-08"),
    markers=("eslint:no-explicit-any", "biome:noExplicitAny", "deno:no-explicit-any"),
    refine=lambda diagnostic, file: unless_a_habit(diagnostic, file, "any-abuse"),
)
def any_abuse(source: Source) -> Iterator[Diagnostic]:
    """An explicit `any`, wherever a type can stand.

    ## Why it matters
    The compiler checks nothing that is done with an `any`, so an invented field or method passes
    unnoticed, and so does all that is derived from it.

    ## Bad
    ```typescript
    export const total = (order: any) => order.totalPrice;
    ```

    ## Good
    ```typescript
    export const total = (order: { total: number }) => order.total;
    ```

    ## Limits
    An `any` that is inferred, or written in a JSDoc comment or a JavaScript file, is not reported.
    It is only a note inside another type, such as a constraint or `Record<string, any>`, and in a
    project where ten other files have one. A comment that disables `no-explicit-any` for ESLint,
    oxlint, Biome or Deno is obeyed, and so is a config file of the first three that turns it off.
    """
    if source.dialect == "js":
        return
    for match in _ANY.finditer(source.data):
        # The grammar reads tag<any>`text` as two comparisons.
        kind = "identifier" if source.data.startswith(b">`", match.end()) else "predefined_type"
        if node := source.node_at(match.start(), "predefined_type", kind):
            before = source.data[max(0, match.start() - _CONTEXT_BYTES) : match.start()]
            level = Severity.NOTE if _loses_little(source, node) else None
            yield Diagnostic(source.span(node), *_advice(before), severity=level)


def _loses_little(source: Source, node: Node) -> bool:
    """It is a wildcard in a type's pattern, an argument of another type, or a caught error's."""
    holder = source.enclosing(node, *_MINOR, "statement_block")
    return (
        holder is not None
        and holder.type in _MINOR
        and (holder.type != "catch_clause" or node.end_byte < holder.children[-1].start_byte)
    )


def _advice(before: bytes) -> tuple[str, str]:
    if _IN_A_CAST.search(before):
        return "`as any` switches off type checking", "narrow the value, or cast to its real type"
    message = "`any` switches off type checking"
    if _IN_A_CATCH.search(before):
        return message, "use `unknown`, and narrow it with `instanceof Error`"
    if _IN_A_CONSTRAINT.search(before):
        return message, "use `never[]` for the parameters, which accepts every function"
    return message, "name the real type, or use `unknown` and narrow it"
