"""The kinds of node that play each part. Where the four grammars share a name, they agree."""

from vglint.api import GO, PYTHON, RUST, TYPESCRIPT
from vglint.languages.typescript.scopes import FUNCTIONS as TYPESCRIPT_FUNCTIONS
from vglint.model.words import word_set

FUNCTIONS_OF = {
    PYTHON: ("function_definition", "lambda"),
    RUST: ("function_item", "closure_expression"),
    GO: ("function_declaration", "method_declaration", "func_literal"),
    TYPESCRIPT: TYPESCRIPT_FUNCTIONS,
}
FUNCTIONS = frozenset(kind for kinds in FUNCTIONS_OF.values() for kind in kinds)
TYPES = word_set("class_definition class_declaration impl_item mod_item")
NAMES = word_set("identifier property_identifier field_identifier shorthand_property_identifier")
STRINGS = word_set("string template_string string_literal interpreted_string_literal")
RECORDS = word_set("object dictionary struct_expression composite_literal")
COLLECTIONS = RECORDS | word_set("array list tuple list_comprehension array_expression")
ARGUMENTS = word_set("arguments argument_list")
CALLS = word_set("call call_expression new_expression")
MEMBERS = word_set(
    "attribute member_expression selector_expression field_expression scoped_identifier"
)
SUBSCRIPTS = word_set("subscript subscript_expression index_expression slice_expression")
OPERATORS = word_set("binary_expression binary_operator boolean_operator")
CHOICES = word_set("ternary_expression conditional_expression if_expression")
BRANCHES = CHOICES | word_set("if_statement elif_clause")
CASES = word_set("match_arm switch_case case_clause expression_case")
HANDLERS = word_set("catch_clause except_clause")
RETURNS = word_set("return_statement return_expression yield yield_expression")
BLOCKS = word_set("block statement_block statement_list module program source_file")
FIELDS = word_set("pair keyword_argument keyed_element field_initializer")
"""A key and then a value."""
BINDINGS = word_set(
    "assignment assignment_expression variable_declarator public_field_definition let_declaration"
    " const_item static_item short_var_declaration assignment_statement var_spec const_spec"
)
"""A target, perhaps a type, and then a value."""
CARRIERS = COLLECTIONS | word_set(
    "parenthesized_expression as_expression satisfies_expression non_null_expression await"
    " await_expression spread_element list_splat dictionary_splat expression_list unary_expression"
    " reference_expression try_expression type_cast_expression literal_value literal_element"
    " field_initializer_list shorthand_field_initializer tuple_expression token_tree else_clause"
    " match_block dictionary_comprehension generator_expression generic_function"
)
"""Their value holds that of any child."""
