"""The decorators and base classes whose effect is known without reading them."""

from vglint.model.words import word_set

_TRUSTED = ("abc.", "builtins.", "contextlib.", "dataclasses.", "enum.", "functools.", "typing.")
_ALSO_TRUSTED = ("typing_extensions.", "warnings.", "_typeshed.")

ACCESSORS = (".setter", ".deleter")
PROPERTIES = word_set("property cached_property abstractproperty pydantic.computed_field")
CHANGE_RESULT = word_set("contextmanager asynccontextmanager")
KEEP_SIGNATURE = CHANGE_RESULT | word_set(
    "staticmethod classmethod abstractmethod overload override final cache lru_cache deprecated"
    " no_type_check type_check_only"
)
_KEEP_MEMBERS = word_set(
    "dataclass total_ordering final runtime_checkable unique verify deprecated type_check_only"
    " disjoint_base"
)
_OF_TEST_RUNNERS = ("pytest.mark.", "unittest.skip", "unittest.mock.patch", "mock.patch")
_OF_ATTRS = ("attr.", "attrs.", "pydantic.dataclasses.")

_PYDANTIC = word_set(
    "Config construct copy dict from_orm json model_computed_fields model_config model_construct"
    " model_copy model_dump model_dump_json model_extra model_fields model_fields_set"
    " model_json_schema model_parametrized_name model_post_init model_rebuild model_validate"
    " model_validate_json model_validate_strings parse_file parse_obj parse_raw schema schema_json"
    " settings_customise_sources update_forward_refs validate"
)
MODELS = dict.fromkeys(
    ("pydantic.BaseModel", "pydantic.BaseSettings", "pydantic_settings.BaseSettings"), _PYDANTIC
)
"""Their metaclasses only collect fields, so a model has just these members and its own."""


def short(name: str) -> str:
    """The standard library's names go without their modules."""
    return name.rpartition(".")[2] if name.startswith(_TRUSTED + _ALSO_TRUSTED) else name


def keeps_members(decorator: str) -> bool:
    return decorator in _KEEP_MEMBERS or decorator.startswith(_OF_TEST_RUNNERS + _OF_ATTRS)


def writes_constructor(decorator: str) -> bool:
    return decorator.startswith(_OF_ATTRS)
