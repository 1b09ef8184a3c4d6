"""A suspect's text as tokens, less all that layout, comments and annotations decide."""

import re
from functools import cache
from zlib import crc32

from vglint.api import GO, PYTHON, RUST, TYPESCRIPT

# A string becomes one of these marks and a hash of its text.
LITERAL, PROSE = "§", "¶"

_DOUBLE = r'"(?:[^"\\\n]|\\.)*+"'
_SINGLE = r"'(?:[^'\\\n]|\\.)*+'"
_SLASH_COMMENT = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_STRINGS_AND_COMMENTS = {
    PYTHON: rf"""\#[^\n]*|\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)|{_DOUBLE}|{_SINGLE}""",
    GO: rf"{_SLASH_COMMENT}|`[^`]*`|{_DOUBLE}|{_SINGLE}",
    RUST: rf"""{_SLASH_COMMENT}|\#"(?<=[r#]\#").*?(?:"\#+|\Z)|"(?:[^"\\]|\\.)*+"|'\\?.'""",
    TYPESCRIPT: rf"{_SLASH_COMMENT}|`(?:[^`\\]|\\.)*+`|{_DOUBLE}|'(?<!\w')(?:[^'\\\n]|\\.)*+'"
    r"|/(?:(?<=[(\[!]/)|(?<=[=,:&|] /)|(?<=return /)|(?<=  /)(?![ >]))"
    r"(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.){0,200}+\]){1,500}+/",
}
_HOLES = {
    PYTHON: r"\{([^{}:!]+)",
    RUST: r"\{([a-zA-Z_]\w*)",
    TYPESCRIPT: r"\$\{([^{}]+)",
}
_TYPE = r"[\w.\[\]<>|&,' ]{1,120}?"
_ANNOTATIONS = {
    PYTHON: r"(\n *+(?!(?:else|try|except|finally):)[\w.]++): [^=\n]{1,120}(?= = )",
    GO: r"interface\{\}",
    RUST: r":(?<=\w:) [^=;{}\n]{1,120}(?= =\s)|::<[^()\n]{1,120}>(?=\()",
    TYPESCRIPT: rf":(?<=[\w)]:) {_TYPE}(?= =[\s>]|\) \{{|(?:, \w++: [^(){{}}]{{1,200}}+)?\) =>)"
    r"|(let \w+): [^=;\n]{1,120}+(?=[;\n])"
    r"|<(?<=\w<)[^()\n]{1,120}>(?=\()"
    r"| as (?:const|\w[\w.]*(?:<[^()\n]{1,120}>)?(?:\[\])?)",
}
_IN_ITS_PLACE = {PYTHON: r"\1", TYPESCRIPT: r"\1", GO: "any"}
# The name of a keyword argument, field or attribute is no variable, though spelt like one.
_FIELD_NAME = r"([{,]\s*)(?=[a-zA-Z_]\w*:[^:=])"
_LABELS = {
    PYTHON: r"([(,]\s*)(?=\w+=[^=])",
    GO: _FIELD_NAME,
    RUST: _FIELD_NAME,
    TYPESCRIPT: r"([{,]\s*(?=[a-zA-Z_]\w*:)|</?(?=[a-z])"
    rf"|\s(?=[\w-]++=(?:\{{| [{LITERAL}{PROSE}])))",
}
_TOKEN = re.compile(rf"[.{LITERAL}{PROSE}]?[\w$]+|\.\.+|[-+*/%<>=!&|^]=+|[^\s(){{}},;:]")
_SENTENCE = re.compile(r"[a-zA-Z]{2}[:,]? +[a-zA-Z%{$'\"]")


@cache
def pattern(text: str) -> re.Pattern[str]:
    """Compiled on first use, since most runs meet no suspect in most languages."""
    return re.compile(text, re.DOTALL)


def without_text(code: str, language: str) -> str:
    """Code with its comments dropped and its strings hashed. What they interpolate remains."""

    def replacement(match: re.Match[str]) -> str:
        text = match[0]
        if text.startswith(("//", "/*")) or (language == PYTHON and text[0] == "#"):
            return ""
        parts = [text.strip("\"'`#")]
        if "{" in text and _interpolates(match, language):
            parts = pattern(_HOLES[language]).split(parts[0])
        mark = PROSE if _SENTENCE.search(text) else LITERAL
        return f" {mark}{crc32('{'.join(parts[::2]).encode())} {' '.join(parts[1::2])}"

    return pattern(_STRINGS_AND_COMMENTS[language]).sub(replacement, code)


def _interpolates(string: re.Match[str], language: str) -> bool:
    if language == PYTHON:
        return "f" in string.string[max(0, string.start() - 2) : string.start()].lower()
    return language == RUST or (language == TYPESCRIPT and string[0][0] == "`")


def without_annotations(code: str, language: str) -> str:
    return pattern(_ANNOTATIONS[language]).sub(_IN_ITS_PLACE.get(language, ""), code)


def with_labels_dotted(code: str, language: str) -> str:
    dotted = pattern(_LABELS[language]).sub(lambda match: f"{match[1]}.", code)
    return dotted.replace("::", ".") if language == RUST else dotted


def tokens(code: str) -> list[str]:
    """Brackets that only group, and separators, are left out: formatters move them."""
    return _TOKEN.findall(code)


def is_literal(token: str) -> bool:
    return token[0] in (LITERAL, PROSE) or token[0].isdigit()


def plain_tokens(text: str, language: str) -> list[str]:
    return tokens(without_text(text, language))
