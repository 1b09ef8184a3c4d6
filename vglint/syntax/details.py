"""The smallest parts of a tree, which the walk passes over until a rule asks for them.

A third of all nodes are the insides of `a.b`, of strings and of comments.
"""

from vglint.syntax.dialects import GO, PYTHON, RUST, TYPESCRIPT

DETAILS = {
    PYTHON: "identifier integer float true false none ellipsis string_start string_content"
    " string_end escape_sequence escape_interpolation",
    RUST: "identifier field_identifier type_identifier primitive_type self super crate metavariable"
    " mutable_specifier integer_literal float_literal char_literal string_content escape_sequence"
    " doc_comment outer_doc_comment_marker inner_doc_comment_marker",
    GO: "identifier field_identifier type_identifier package_identifier blank_identifier nil true"
    " false iota int_literal float_literal imaginary_literal rune_literal escape_sequence"
    " interpreted_string_literal_content",
    TYPESCRIPT: "identifier property_identifier private_property_identifier type_identifier this"
    " super null undefined true false number optional_chain string_fragment escape_sequence"
    " html_character_reference",
}
"""Named kinds that hold nothing but each other."""

_ANY_SIZE = 2**32
HOLDS_ONLY_DETAILS = {
    PYTHON: {"attribute": 4, "string": 4, "argument_list": 3, "dotted_name": 4},
    RUST: {
        "field_expression": 4,
        "scoped_identifier": 4,
        "arguments": 3,
        "line_comment": _ANY_SIZE,
        "string_literal": 4,
    },
    GO: {
        "selector_expression": 4,
        "qualified_type": 4,
        "pointer_type": 3,
        "argument_list": 3,
        "parameter_list": 3,
        "literal_element": 2,
        "expression_list": 2,
        "interpreted_string_literal": 4,
    },
    TYPESCRIPT: {"member_expression": 4, "string": 4, "arguments": 3, "formal_parameters": 3},
}
"""Kinds that hold only details and punctuation, up to this many nodes with themselves counted."""
