"""Where Go puts string literals."""

from tree_sitter import Node

from vglint.syntax.source import LiteralSyntax, Source


def _is_enum_member(source: Source, binding: Node) -> bool:
    return binding.type == "const_spec" and source.field(binding, "type") not in ("", "string")


LITERALS = LiteralSyntax(
    strings=("interpreted_string_literal", "raw_string_literal"),
    calls=("call_expression",),
    variables={
        "const_spec": ("name", "value"),
        "var_spec": ("name", "value"),
        "short_var_declaration": ("left", "right"),
        "assignment_statement": ("left", "right"),
    },
    fields={"keyed_element": ("key", "value")},
    transparent=(
        "parenthesized_expression",
        "type_conversion_expression",
        "literal_element",
        "expression_list",
    ),
    is_enum_member=_is_enum_member,
)
