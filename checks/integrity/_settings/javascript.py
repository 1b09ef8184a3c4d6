"""The settings that a config file in JavaScript spells out."""

from vglint.api import TYPESCRIPT, Node, Source, fact
from vglint.secrets.detector import find_secrets

from .values import Value, words_in

# Facts are stored, so the only strings kept are the levels and file patterns under these keys.
_KEPT = words_in(
    "rules files ignores ignorePatterns excludedFiles extends include exclude testMatch"
    " testPathIgnorePatterns coveragePathIgnorePatterns collectCoverageFrom"
)
_DEEPEST = 12
_PRESETS = ("spread_element", "member_expression", "identifier", "call_expression")


@fact(TYPESCRIPT)
def exported_settings(source: Source) -> Value | None:
    """`objects` lists the outermost literals; `extends`, the names that bring in other settings."""
    if source.root.has_error:
        return None
    objects = []
    end = 0
    for node in source.nodes("object", "call_expression"):
        if node.start_byte < end:
            continue
        if node.type == "object":
            objects.append(_value(source, node, is_kept=False, depth=0))
            end = node.end_byte
        elif source.field(node, "function") == "globalIgnores":
            for patterns in source.within(node, "array")[:1]:
                ignores = _value(source, patterns, is_kept=True, depth=0)
                objects.append(Value({"ignores": ignores}, ignores.row))
    presets = [Value(name, 1) for name in sorted(_presets(source))]
    return Value({"objects": Value(objects, 1), "extends": Value(presets, 1)}, 1)


def _presets(source: Source) -> set[str]:
    names = set()
    for holder in source.nodes("array", "arguments", "object"):
        for node in holder.named_children:
            if node.type in _PRESETS:
                words = source.within(node, "identifier", "property_identifier")[:3] or [node]
                names.add(".".join(source.text(w) for w in words if "identifier" in w.type))
    return names - {"", "__dirname", "globalIgnores"}


def _value(source: Source, node: Node, *, is_kept: bool, depth: int) -> Value:
    row = node.start_point[0] + 1
    parts = [part for part in node.named_children if not part.is_extra and depth < _DEEPEST]
    if node.type == "array":
        return Value([_value(source, one, is_kept=is_kept, depth=depth + 1) for one in parts], row)
    if node.type == "object":
        table = {}
        for pair in parts:
            key = _unquoted(source.field(pair, "key"))
            if key and (part := pair.child_by_field_name("value")):
                keeps = key in _KEPT or (is_kept and part.type != "object")
                table[key] = _value(source, part, is_kept=keeps, depth=depth + 1)
        return Value(table, row)
    if node.type in ("as_expression", "satisfies_expression") and parts:
        return _value(source, parts[0], is_kept=is_kept, depth=depth + 1)
    is_literal = node.type in ("number", "true", "false") or (is_kept and node.type == "string")
    return Value(_unquoted(source.text(node)) if is_literal else None, row)


def _unquoted(literal: str) -> str:
    return "" if any(find_secrets(literal.encode())) else literal.strip("\"'")
