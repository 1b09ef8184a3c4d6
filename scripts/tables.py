"""Writing declarations as JSON that is small and that diffs well."""

import json

import msgspec


def compact(value: object) -> str:
    """A struct that is stored as an array loses the trailing fields that hold their defaults."""
    return json.dumps(_plain(value), separators=(",", ":"))


def _plain(value: object) -> object:
    if isinstance(value, msgspec.Struct):
        fields = [*msgspec.structs.fields(value)]
        if not value.__struct_config__.array_like:
            return {field.name: _plain(getattr(value, field.name)) for field in fields}
        while fields and getattr(value, fields[-1].name) == fields[-1].default:
            fields.pop()
        return [_plain(getattr(value, field.name)) for field in fields]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [*map(_plain, value)] if isinstance(value, list | tuple) else value
