"""The kinds of node that play each part. Where the four grammars share a name, they agree."""

from vglint.model.words import word_set

FUNCTIONS = word_set(
    "function_definition lambda function_item closure_expression function_declaration"
    " method_declaration func_literal arrow_function function_expression generator_function"
    " generator_function_declaration method_definition"
)
TYPES = word_set(
    "class_definition class_declaration abstract_class_declaration class impl_item trait_item"
)
BLOCKS = word_set("block statement_block statement_list module program source_file")
PARAMETERS = word_set(
    "identifier typed_parameter default_parameter typed_default_parameter required_parameter"
    " optional_parameter parameter parameter_declaration variadic_parameter_declaration"
    " list_splat_pattern dictionary_splat_pattern"
)
IMPORTS = word_set("import_statement import_from_statement use_declaration import_declaration")
RETURNS = word_set("return_statement return_expression")
JUMPS = RETURNS | word_set(
    "break_statement continue_statement break_expression continue_expression"
)
THROWS = word_set("raise_statement throw_statement")
HANDLERS = word_set("catch_clause except_clause")
BRANCHES = word_set(
    "if_statement elif_clause if_expression ternary_expression conditional_expression"
)
CASTS = word_set("as_expression satisfies_expression")
CASES = word_set("match_arm switch_case case_clause expression_case")
BINDINGS = word_set(
    "assignment assignment_expression variable_declarator let_declaration const_item static_item"
    " short_var_declaration assignment_statement var_spec const_spec"
)
"""A target, perhaps a type, and then a value."""

NAMES = word_set("identifier shorthand_property_identifier type_identifier")
STRINGS = word_set(
    "string template_string string_literal raw_string_literal interpreted_string_literal"
    " concatenated_string"
)
NUMBERS = word_set("integer float number integer_literal float_literal int_literal")
ATOMS = word_set("true false boolean_literal none null nil undefined unit_expression ellipsis")
CALLS = word_set("call call_expression new_expression macro_invocation")
MEMBERS = word_set(
    "attribute member_expression selector_expression field_expression scoped_identifier"
)
SUBSCRIPTS = word_set("subscript subscript_expression index_expression")
OPERATORS = word_set(
    "binary_expression binary_operator boolean_operator comparison_operator unary_expression"
    " unary_operator not_operator"
)
RECORDS = word_set("object dictionary struct_expression composite_literal")
LISTS = word_set("array list tuple set array_expression tuple_expression literal_value token_tree")
FIELDS = word_set("pair keyword_argument keyed_element field_initializer")
"""A key and then a value."""
WRAPPERS = word_set(
    "expression_statement parenthesized_expression as_expression satisfies_expression await"
    " non_null_expression await_expression try_expression reference_expression literal_element"
    " lexical_declaration variable_declaration var_declaration const_declaration expression_list"
)
"""With one child, they mean what it means."""
