"""Values that are given to a credential's name: in settings, flags, JSON and code.

A bare word is the hard case, since `password: swordfish` is YAML and `password: string` is code.
"""

import re
from collections.abc import Iterator

from vglint.secrets.credentials import (
    NAME_ENDINGS,
    Naming,
    echoes,
    is_credential,
    is_stand_in,
    looks_chosen,
    naming_of,
)
from vglint.secrets.texture import looks_random

Span = tuple[int, int]

_QUOTE = r"""\\{0,3}["']"""
_GAP = r"[ \t]{0,40}+"
_TYPE = r"(?::[ ]&?(?:'static[ ])?\w{1,12}|[ ]string)[ ]"
_CUE = re.compile(
    rf"""(?P<name>(?:{NAME_ENDINGS.replace(" ", "|")})
        (?:[_-][a-z\d]{{1,12}}+|\d\d?)?)
    (?: (?P<tight>=(?![=>\s]))
      | (?P<pair>(?:{_QUOTE})?,?\s{{1,40}}+(?:{_QUOTE})?value(?:{_QUOTE})?:)
      | (?P<equals>(?:{_QUOTE}\]?|{_TYPE})?{_GAP}(?:[:?]=|=>|=(?!=)))
      | (?P<colon>(?:{_QUOTE})?{_GAP}:(?!:))
      | (?P<comma>{_QUOTE},)
      | (?P<tag>>)
      | (?P<column>[ ]{{0,40}}[|\t]|[ ]{{2}})
      | (?P<space>[ \t])
    ){_GAP}""",
    re.VERBOSE,
)
_NAME_BACKWARDS = re.compile(r"[\w.-]*")
_QUOTED = re.compile(
    r"""[bru]?(?:\"\"(?=")|''(?='))?(?:\\{1,3}(["'])(?P<escaped>[^\n"']*?)\\{1,3}\1"""
    r"""|"(?P<double>(?:[^\n"\\]|\\.)*+)"|'(?P<single>(?:[^\n'\\]|\\.)*+)'|`(?P<raw>[^\n`]*+)`)"""
)
# It ends at an escaped newline, a colour code, or the next field of a query or a connection string.
_BARE = re.compile(
    r"""(?:[^\s"'`\\&;\x1b]|&(?![\w.-]{1,30}=)|;(?!\w[\w ]{0,30}=)|\\(?![nrt"']))*+"""
)
_TAGGED = re.compile(r"[^<\n]*+(?=</)")
_PATH = r"[&*!@$]*[A-Za-z_]\w*+(?:(?:[?!]?\.|::|->)[#$]?\w++)*+"
_EXPRESSION = re.compile(rf"{_PATH}(?:!|::)?[(\[<{{]|[(\[{{<|]|[&*!]+[(\[]|/.*/[a-z]*[,;.]")
_CODE = re.compile(r"[()\[\]{}<>|,;]|^[&*!][A-Za-z_.]+$|^-?0x\w{1,16}$|^\d{1,5}$")
_DEFAULT = re.compile(r"""(?i)(?:env|get|define|default|set)\(["']\Z""")
_NAME = re.compile(rf"{_PATH}[?!:]?")
# Before a field of a query, a connection string or a line of a log.
_FIELD_MARGIN = re.compile(r"(?:[;&?]|[\w:] )\Z")
_CELL = re.compile(r"[^\s|()\[\]`=.][^\s|()\[\]`.]*+(?=[ \t]{0,80}(?:\r?\n|\\n|\Z|\|))")
_MORE_WORDS = re.compile(r"(?: [^\s=/$\\\"'`|&;<>#()-][^\s=/$\\\"'`|&;<>()]*+){1,12}(?=\r?\n|\Z)")
_LINE_END = re.compile(r"[ \t]{0,80}(?:\r?\n|\\n|\Z| #)")
_PROSE = re.compile(
    r"and|are|for|from|instead|into|must|only|should|that|then|when|will|with|without"
    r"|(?:arg(?:ument)?|flag|command|option|parameter|switch)s?|[A-Z_-]+|-.*"
)
_BEHIND = 80
_WORTH_REREADING = 60


def assigned_secrets(text: str, lowered: str) -> Iterator[Span]:
    position = 0
    while cue := _CUE.search(lowered, position):
        position, end = cue.end(), cue.end("name")
        behind = text[max(0, end - _BEHIND) : end]
        name = behind[-len(_matched(_NAME_BACKWARDS, behind[::-1])) :]
        lead, joint = behind.removesuffix(name), cue.lastgroup or ""
        if lead.endswith("\\"):
            lead, name = f"{lead}{name[0]}", name[1:]
        if not (joint := _joint(joint, name, lead)) or naming_of(name) is None:
            continue
        if joint in ("tag", "column"):
            if value := _enclosed_secret(name, joint, lead, text, position):
                yield position, position + len(value)
        elif quoted := _QUOTED.match(text, position):
            start, end = quoted.span(quoted.lastgroup or 0)
            if _is_quoted_secret(name, joint, text[start:end]):
                yield start, end
        elif not cue["comma"]:
            word = _matched(_BARE, text, position)
            if value := _unquoted_secret(name, joint, lead, word, text, position):
                yield position, position + len(value)
            # Reading a long word again from each name in it would take quadratic time.
            if value or len(word) > _WORTH_REREADING:
                position += len(word)


def _enclosed_secret(name: str, joint: str, lead: str, text: str, start: int) -> str:
    """The text of an XML element, or the next cell of a table."""
    if joint == "tag":
        value = _matched(_TAGGED, text, start) if lead.endswith("<") else ""
        return value if is_credential(name, value, is_setting=True) else ""
    value = _matched(_CELL, text, start) if _starts_a_row(lead) else ""
    return value if looks_chosen(value) and is_credential(name, value) else ""


def _starts_a_row(lead: str) -> bool:
    return not lead.rpartition("\n")[2].strip(" \t|")


def _unquoted_secret(name: str, joint: str, lead: str, word: str, text: str, start: int) -> str:
    """As `env` prints it, a value runs to the end of its line, with spaces and brackets."""
    end = start + len(word)
    if joint == "tight" and name.isupper() and _starts_a_row(lead.removesuffix("export ")):
        phrase = word + _matched(_MORE_WORDS, text, end)
        is_made = looks_chosen(word.partition("(")[0]) or looks_random(word[:200])
        is_whole = phrase != word or (is_made and _LINE_END.match(text, end))
        if is_whole and naming_of(name) is Naming.PASSWORD and not is_stand_in(word):
            return phrase
    return _bare_secret(name, joint, word, lead, bool(_LINE_END.match(text, end)))


def _joint(joint: str, name: str, lead: str) -> str:
    """How the name is joined to what follows; empty if that is not its value."""
    if name.startswith("--") and joint in ("tight", "space", "comma"):
        return "flag" if joint == "tight" else "spaced flag"
    if joint == "space":
        return "flag" if lead.endswith("ENV ") and name.isupper() else ""
    if name == "PASS" and joint == "colon":
        return ""  # A test runner's verdict.
    if joint == "comma":
        return joint if name.isupper() and _DEFAULT.search(lead) else ""
    return joint


def _matched(pattern: re.Pattern[str], text: str, position: int = 0) -> str:
    match = pattern.match(text, position)
    return match[0] if match else ""


def _is_quoted_secret(name: str, joint: str, value: str) -> bool:
    # In `"password: " + typed + "!"`, the quote ends a string.
    if value[:1] in " ,)+;":
        return False
    is_setting = joint.endswith("flag") or (joint in ("tight", "pair") and name.isupper())
    return not value.startswith("--") and is_credential(name, value, is_setting)


def _bare_secret(name: str, joint: str, word: str, lead: str, is_last: bool) -> str:
    """The part of the word that is a secret, if any is."""
    is_variable = joint == "tight" and name.isupper() and not lead.endswith(("(", ", "))
    is_setting = is_variable or joint.endswith("flag") or joint == "pair"
    value = word.rstrip(",;)]}")
    if _EXPRESSION.match(word) and (not is_setting or word[-1] in "()[]{},;" or not is_last):
        return ""
    if joint == "spaced flag" and _PROSE.fullmatch(value.rstrip(".:")):
        return ""
    if is_setting and not word.endswith(","):
        is_enclosed = "(" in lead.rpartition("\n")[2]
        value = word if is_last and not is_enclosed else value.partition(")")[0]
        return value if is_credential(name, value, is_setting=True) else ""
    if not is_credential(name, value):
        return ""
    if _CODE.search(value):
        return word if is_last and re.fullmatch(r"\w+[@#][^,;]*", word) else ""
    if not _NAME.fullmatch(value) or (looks_random(value[:200]) and re.search(r"\d", value)):
        return value if looks_chosen(value) or (is_last and value == word) else ""
    return value if _is_no_variable(name, joint, word, lead, is_last) else ""


def _is_no_variable(name: str, joint: str, word: str, lead: str, is_last: bool) -> bool:
    """For a word that could name a variable or a type. Code has punctuation around those."""
    margin = re.split(r"\n|\\n", lead)[-1]
    if "." in word or ":" in word:
        return False
    if joint == "tight" and _FIELD_MARGIN.search(margin) and "(" not in margin:
        return True
    if word[-1] in ",;)]}":
        return False
    if looks_chosen(word):
        is_numbered = word[-2].isalpha() and echoes(name, word[:-1])
        return not is_numbered and (joint != "equals" or "_" not in word or word[-3:].isdigit())
    if not is_last or re.search(r"[^\s\d:+|>→-]", margin):
        return False
    if joint == "tight":
        return not margin.startswith("  ")
    is_sure = naming_of(name) is Naming.PASSWORD or name.isupper() or len(word) >= 12
    return joint == "colon" and is_sure and word.islower()
