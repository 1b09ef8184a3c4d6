"""Valid Rust that the pinned grammar fails on, rewritten so that it parses."""

from vglint.languages.rust.masking import code_only
from vglint.syntax.blanking import Rewrites, as_name, blanked, edited, rewritten

_PRIMITIVE = rb"bool|char|str|[iuf](?:8|16|32|64|128|size)"
_ATTRIBUTE = rb"(#\[[^\[\]]{0,400}+\])"
_BINDING = rb"(?:ref |mut )*+[a-z_]\w*+\s*+"
_GENERICS = rb"(?:<[^{};]{0,200}?>)?"

# Each pattern is matched against code alone, and its group is what is rewritten.
_REWRITES: Rewrites = {
    blanked: (
        rb"(safe)(?<!\wsafe)\s++(?:fn|static)\b",
        rb"(unsafe)\s++static\b",
        rb"(async)\s++Fn",
        rb"(~const|\[const\])\s++[\w:]",
        rb"impl" + _GENERICS + rb"\s++(const)\s",
        rb"(const)\s++(?:unsafe\s++)?(?:trait|impl)\b",
        rb"(auto)\s++trait\b",
        rb"(default)\s++(?:unsafe\s++)?(?:impl\b|type\b|const\s++\w++\s*+:)",
        rb"(super)\s++let\b",
        rb"(for<[^<>]{0,100}+>)\s*+(?:move\s*+)?\|",
        rb"\+\s*+(for<[^<>]{0,100}+>)",
        rb"dyn\s++('\w++\s*+\+)",
        rb"(dyn)(?<!\wdyn)\s++(?=\w++(?:::\w++)*+" + _GENERICS + rb":\s)",
        rb"<(-)\d++[,>]",
        rb"\b\d[\d_.]*+(f16|f128)\b",
        # Bounds that are empty or end in a `+`, and a range with no start.
        rb"(\+)(?<=[\w>] \+)\s*+(?:[>,{]\s*+\n|>)",
        rb"(:)(?<=\w:)\s*+>",
        rb"\n *+(\w++: ?,)",
        rb"\.\.(=)(?<![\w)\]']\.\.=)(?<![\w)\]'] \.\.=)",
        # The `where` of a unit struct, and the default of an associated type.
        rb"struct\s++\w++\s++(where\b[^{};]{0,400}+);",
        rb"type\s++\w++\s*+(:[^=;{}<]{0,200}+)=",
        # Attributes on a closure's parameter, an assigned value or a pattern's field, and a second
        # one on a function's parameter.
        rb"[|=]\s*+" + _ATTRIBUTE,
        rb"(#\[cfg(?![^\]]{0,400}test)[^\[\]]{0,400}+\])\s*+" + _BINDING + rb"(?::(?!:)|[,})])",
        _ATTRIBUTE + rb"\s*+\w++: _\s*+[,}]",
        _ATTRIBUTE + rb"(?=(?:\s*+#\[[^\[\]]{0,400}+\]){1,9}+\s*+(?:\(|" + _BINDING + rb":(?!:)))",
        # An attribute on a tuple's element, and type arguments in a struct's pattern.
        rb",\s*+(#\[allow\([\w:, ]{1,200}+\)\])\s*+[a-z_]\w*+[.(]",
        rb"let \w++(::<[^<>{};]{0,200}+>) ?\{",
        # The rest of a struct that is taken apart by an assignment.
        rb"(\.\.)\s*+\}\s*+=(?![=>])",
    ),
    as_name: (
        rb"\b(try)::",
        rb"\b(try|" + _PRIMITIVE + rb")(?:::\w++)?!\s*+[(\[{]",
    ),
    lambda _: b"X": (rb"[{,] *+(\d): \w++(?=[^{};]{0,200}\}\s*+=)",),
    lambda _: b"__": (rb"(\(\)):\s",),
    # Punctuation that the grammar lacks among a macro's tokens.
    lambda _: b"!": (rb"(~)(?!const\b)", rb"(\$)(?![\w(])"),
    lambda _: b"type ": (rb"(trait)\s++\w++" + _GENERICS + rb"\s*+=",),
}


def backport(data: bytes) -> bytes:
    return edited(data, rewritten(code_only(data), _REWRITES))
