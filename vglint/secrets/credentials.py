"""Whether a value under some name is worth masking.

`hardcoded-secret` has a syntax tree, and must be sure before it speaks. This has only text, and
errs the other way: a literal is masked unless it is plainly a label, a reference or a sample.
"""

import re
from enum import Enum, auto
from functools import lru_cache

from vglint.model.words import words_of
from vglint.secrets.texture import looks_random, mixes_classes


class Naming(Enum):
    """How surely a name is that of a credential."""

    PASSWORD = auto()
    KEY = auto()
    VAGUE = auto()
    """`token` may be a parser's, and `CACHE_KEY` a table's."""


NAME_ENDINGS = "pass password passwd passphrase pw pwd secret token key auth credential credentials"
NAME_SUFFIXES = "base base64 b64 data value prod production dev staging"

_NAMINGS = (
    (Naming.PASSWORD, r"pass ?(?:word|wd|phrase)$|(?:require|ssh|store|key)pass$"),
    (Naming.PASSWORD, r"(?:db|admin|root|smtp|mail|user|sql|redis|ftp|proxy) ?(?:pass|pwd?)$"),
    (Naming.KEY, r"secret$|(?:api|secret|private|access|signing|encryption|master|account) ?key$"),
    (Naming.KEY, r"(?:api|auth|access|refresh|session|security|bearer|bot|private) ?token$"),
    (Naming.VAGUE, r"token$|\b(?:pass|pwd|auth|credentials?)$|\b(?:client|auth|license) key$"),
)
_NO_CREDENTIAL = (
    r"^(?:is|has|no|use|show|hide|forgot|change|enter|ask|prompt|err|error|invalid)\b"
    r"|\b(?:public|publishable|label|header|field|page|cancel|cancellation|existing)\b"
)
_REFERENCE = (
    # Variables and templates.
    r"^\$(?:[({]|[A-Z_][A-Z\d_]*$|[A-Za-z_][A-Za-z_.>-]*$|\d$|env:)|\$\{|\{\{|#\{|^\{|^<"
    r"|\{[\w.:?!()\[\]]*\}|<[\w-]+>|&lt;|^%[\w(#]{1,40}[%)]|^\[[\w -]+\]$|^__\w+__$|^![A-Za-z]+$"
    # Paths, addresses, versions and escaped bytes.
    r"|^\w+://|^(?:arn|urn|npm):|\w::\w|^(?:~|\.\.?)/|^(?:/[a-z_.-][\w.-]{0,20})+/?$|^\\"
    r"|^[~^=>v]*\d+\.[\dx]+(?:\.[\dx]|$)|\.(?:txt|pem|key|crt|json|ya?ml|env|html|md|[jt]sx?|py)$"
    # What is masked already, or left for the reader to fill in.
    r"|\*\*\*|\.\.\.|(?i:redacted|^x+$|^your[a-z _-]+$|^replace.with|[_-]here$)|^[\W_]*$"
)
_NO_VALUE = (
    r"(?i)none|null|nil|undefined|true|false|yes|off|empty|unset|unknown|required|optional|hidden"
    r"|str(?:ing)?|text|bool(?:ean)?|bytes|number|object|value|auto|inherit|read|write|default"
    r"|include|omit|same-origin|enabled|disabled|missing|invalid|wrong|pass(?:word|wd)?|token"
    r"|foo|bar|baz|test|dummy|fake|example|placeholder|bearer|basic|header"
)
_CONSTANT = r"[A-Z][A-Z\d]*(?:_[A-Z\d]+)+"
_DOTTED = r"[A-Za-z_][A-Za-z_-]*\d?(?:[./:]+[A-Za-z_][A-Za-z_-]*\d?)+"
_DIGITS_OF_A_WORD = r"(?i)oauth2|base64|sha\d+|[ehr]s256|utf-?8|ed25519|2fa|\b[uisv]\d+\b"
_SHORTEST = 4
# Nothing of a value beyond this says more about it.
_TELLING = 200


@lru_cache(maxsize=4096)
def naming_of(name: str) -> Naming | None:
    phrase = " ".join(word for word in words_of(name) if not word.isdigit())
    phrase = re.sub(rf"\d*(?: (?:{NAME_SUFFIXES.replace(' ', '|')}))?$", "", phrase)
    if re.search(_NO_CREDENTIAL, phrase):
        return None
    naming = next((naming for naming, ending in _NAMINGS if re.search(ending, phrase)), None)
    return naming or (Naming.VAGUE if name.isupper() and phrase.endswith((" key", " pw")) else None)


def is_stand_in(value: str) -> bool:
    """Whether it only says where the secret is, or that there is none."""
    value = value[:_TELLING]
    return bool(
        len(value) < _SHORTEST or re.search(_REFERENCE, value) or re.fullmatch(_NO_VALUE, value)
    )


def looks_chosen(value: str) -> bool:
    """Whether it has the digits or symbols that a word or a name would not."""
    value = value[:_TELLING]
    if re.fullmatch(_DOTTED, value) and not looks_random(value):
        return False
    if re.fullmatch(_CONSTANT, value):
        return bool(re.search(r"\d{4}", value))
    return value.isdigit() or mixes_classes(re.sub(_DIGITS_OF_A_WORD, "", value))


def echoes(name: str, value: str) -> bool:
    """Whether it spells the name, as the names of settings, headers and other variables do."""
    named, spelt = words_of(name), words_of(value[:_TELLING])
    is_part = "".join(spelt) in "".join(named)
    return is_part or (len(spelt) > 1 and named[-1] == spelt[-1]) or named == spelt[: len(named)]


def is_credential(name: str, value: str, is_setting: bool = False) -> bool:
    """For a literal. That of a setting, such as a flag or `NAME=value`, is never a label."""
    naming, value = naming_of(name), value[:_TELLING]
    if naming is None or is_stand_in(value):
        return False
    if re.search(r"\s", value):
        is_phrase = is_setting or re.fullmatch(r"[a-z]+(?: [a-z]+){2,}|[ -~]*\w\d[ -~]*", value)
        is_about_it = re.search(r"(?i)pass|required|\b(?:is|must|de|the|to|of|not)\b", value)
        return naming is Naming.PASSWORD and bool(is_phrase) and not is_about_it
    if looks_random(value):
        return True
    if naming is Naming.VAGUE:
        if name.endswith(("KEY", "AUTH")):
            return is_setting and len(value) >= 12 and looks_chosen(value)
        if not (is_setting and name.isupper()):
            return len(value) >= 8 and looks_chosen(value) and not value.isdigit()
    if is_setting:
        return words_of(value) != words_of(name) and (
            looks_chosen(value) or not re.fullmatch(_CONSTANT, value)
        )
    if looks_chosen(value):
        return True
    is_plain = re.fullmatch(r"[a-z_-]+|(?:[A-Z]?[a-z]+){3,}+", value[:40])
    is_long_enough = naming is Naming.PASSWORD or len(value) >= 8
    return bool(is_plain) and is_long_enough and not echoes(name, value)
