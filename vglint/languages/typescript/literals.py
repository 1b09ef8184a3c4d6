"""Where TypeScript and JavaScript put string literals."""

from vglint.syntax.source import LiteralSyntax

LITERALS = LiteralSyntax(
    strings=("string", "template_string"),
    calls=("call_expression", "new_expression"),
    variables={
        "variable_declarator": ("name", "value"),
        "assignment_expression": ("left", "right"),
        "augmented_assignment_expression": ("left", "right"),
        "public_field_definition": ("name", "value"),
        "required_parameter": ("pattern", "value"),
        "assignment_pattern": ("left", "right"),
        "object_assignment_pattern": ("left", "right"),
    },
    fields={"pair": ("key", "value")},
    transparent=(
        "parenthesized_expression",
        "as_expression",
        "satisfies_expression",
        "ternary_expression",
    ),
)
