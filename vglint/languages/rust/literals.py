"""Where Rust puts string literals."""

from vglint.syntax.source import LiteralSyntax

LITERALS = LiteralSyntax(
    strings=("string_literal", "raw_string_literal"),
    calls=("call_expression",),
    variables={
        "const_item": ("name", "value"),
        "static_item": ("name", "value"),
        "let_declaration": ("pattern", "value"),
        "assignment_expression": ("left", "right"),
    },
    fields={"field_initializer": ("field", "value")},
    transparent=(
        "parenthesized_expression",
        "reference_expression",
        "unary_expression",
        "closure_expression",
        "block",
    ),
)
