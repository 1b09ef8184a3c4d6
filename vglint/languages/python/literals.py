"""Where Python puts string literals."""

from tree_sitter import Node

from vglint.syntax.source import LiteralSyntax, Source


def _is_enum_member(source: Source, binding: Node) -> bool:
    scope = source.enclosing(binding, "class_definition", "function_definition")
    bases = source.field(scope, "superclasses") if scope else ""
    return "Enum" in bases or "Choices" in bases


LITERALS = LiteralSyntax(
    strings=("string",),
    calls=("call",),
    variables={
        "assignment": ("left", "right"),
        "default_parameter": ("name", "value"),
        "typed_default_parameter": ("name", "value"),
        "keyword_argument": ("name", "value"),
    },
    fields={"pair": ("key", "value")},
    transparent=("parenthesized_expression", "conditional_expression", "concatenated_string"),
    is_enum_member=_is_enum_member,
)
