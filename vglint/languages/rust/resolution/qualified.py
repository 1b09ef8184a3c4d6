"""Paths written in code, such as `crate::cart::total` and `serde_json::json`."""

import re
from collections.abc import Iterator

from vglint.languages.rust.masking import code_only
from vglint.languages.rust.resolution.known import (
    EXPRESSION_MACROS,
    PRELUDE_ENUMS,
    PRIMITIVES,
    TOOLS,
)
from vglint.languages.rust.resolution.use_trees import NAME
from vglint.languages.rust.tokens import leaf_at
from vglint.syntax.source import Source

_CERTAIN = "|".join({"proc_macro"} | PRIMITIVES | TOOLS | PRELUDE_ENUMS).encode()
_SEGMENT = rb"(?:r#)?" + NAME
# Of the paths that start with a type, only `Enum::Variant` can be judged without types.
_WORTH_CHECKING = rb"(?!(?:" + _CERTAIN + rb")::|[A-Z]\w*+::(?![A-Z]\w*[a-z]))"
_WORDS = _WORTH_CHECKING + _SEGMENT + rb"(?:::" + _SEGMENT + rb")+"
_PATH = re.compile(rb"(?:::)?" + _WORDS)
_PATH_IN_TOKENS = re.compile(rb"(?<![\w\x80-\xff:$#.])(?=[\w#]++::)" + _WORDS)
_CALLED = re.compile(rb"\b(\w++)!\s*+[(\[{]")
_COMPILED = frozenset(name.encode() for name in EXPRESSION_MACROS)
# Other attributes may be notes to a macro, such as rstest's `#[case::empty]`.
_ATTRIBUTE_MACRO = re.compile(rb"(?!case:)[\w:]+::(?:main|test|instrument|async_trait)")
_DERIVE = re.compile(rb"#\[derive\([\w\s,]*+::[\w\s,:]*+\)")


def qualified_paths(source: Source) -> Iterator[tuple[bytes, int]]:
    """Each path with its offset. Those in `use` statements are left out."""
    data = source.data
    uses = [node.byte_range for node in reversed(source.nodes("use_declaration"))]
    covered = 0
    for node in source.nodes("scoped_type_identifier", "scoped_identifier"):
        if (start := node.start_byte) < covered:
            continue
        while uses and uses[-1][0] <= start:
            covered = uses.pop()[1]
        if start >= covered and (path := _PATH.match(data, start)):
            covered = path.end()
            if not data.startswith(b"#[", start - 2) or _ATTRIBUTE_MACRO.fullmatch(path[0]):
                yield path[0], start
    for start, end in _compiled_tokens(source):
        code = code_only(data[start:end])
        if _COMPILED.issuperset(_CALLED.findall(code)) and b"use " not in code:
            yield from ((one[0], start + one.start()) for one in _PATH_IN_TOKENS.finditer(code))


def _compiled_tokens(source: Source) -> Iterator[tuple[int, int]]:
    """The grammar leaves the arguments of macros and derives unparsed."""
    for call in source.nodes("macro_invocation"):
        start, end = call.byte_range
        arguments = source.data.find(b"!", start, end)
        is_compiled = source.data[start:arguments].rpartition(b":")[2] in _COMPILED
        if is_compiled and source.data.find(b"::", arguments, end) >= 0:
            yield arguments, end
    for derive in _DERIVE.finditer(source.data):
        holder = leaf_at(source, derive.start()).parent
        if holder is not None and holder.type == "attribute_item":
            yield derive.span()
