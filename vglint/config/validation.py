"""Turning TOML into typed settings, with messages that name the key and the fix."""

import re
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from vglint.model.errors import UsageError, unknown_name

T = TypeVar("T")


def validate(table: object, schema: type[T], origin: str, prefix: str = "") -> T:
    """`origin` names the file, and `prefix` the table's place in it."""
    problem = _find_misspelling(table, inspect.type_info(schema), prefix)
    if problem:
        raise UsageError(f"{origin}: {problem}")
    try:
        return msgspec.convert(table, schema)
    except msgspec.ValidationError as error:
        reason, _, place = str(error).partition(" - at `$")
        key = (prefix + place.removesuffix("`")).strip(".")
        reason = re.sub(r" \| null", "", reason).replace("`object`", "`table`")
        reason = reason[0].lower() + reason[1:]
        raise UsageError(f"{origin}: " + (f"`{key}`: {reason}" if key else reason)) from None


def _find_misspelling(value: Any, expected: inspect.Type, key: str) -> str | None:
    """The first unknown key or choice. msgspec would reject it too, but suggests nothing."""
    parts: list[tuple[Any, inspect.Type, str]] = []
    match expected, value:
        case inspect.StructType(fields=fields), dict():
            known = {field.encode_name: field.type for field in fields}
            for name in value:
                if name not in known:
                    return unknown_name("key", name, known) if not key else _in(key, name, known)
            parts = [(item, known[name], f"{key}.{name}") for name, item in value.items()]
        case inspect.DictType(value_type=item_type), dict():
            parts = [(item, item_type, f"{key}.{name}") for name, item in value.items()]
        case inspect.CollectionType(item_type=item_type), list():
            parts = [(item, item_type, f"{key}[{at}]") for at, item in enumerate(value)]
        case inspect.UnionType(types=types), _:
            parts = [(value, one, key) for one in types]
        case inspect.EnumType(cls=choices), str():
            return _bad_choice(key, value, [choice.value for choice in choices])
        case inspect.LiteralType(values=values), str():
            return _bad_choice(key, value, [str(choice) for choice in values])
    return next(filter(None, (_find_misspelling(*part) for part in parts)), None)


def _in(key: str, name: str, known: dict[str, inspect.Type]) -> str:
    return f"`{key.strip('.')}`: {unknown_name('key', name, known)}"


def _bad_choice(key: str, value: str, choices: list[str]) -> str | None:
    if value in choices:
        return None
    return f"`{key.strip('.')}`: {unknown_name('value', value, choices)}"
