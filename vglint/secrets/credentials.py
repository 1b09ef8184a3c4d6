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


NAME_ENDINGS = (
    "pass password passwd passphrase pw pwd secret secretstring token key auth credential"
    " credentials"
)

_SURE = (Naming.PASSWORD, Naming.KEY)
_NAMINGS = (
    (Naming.PASSWORD, r"pass ?(?:word|wd|phrase)$|(?:require|ssh|store|key)pass$"),
    (Naming.PASSWORD, r"(?:db|admin|root|smtp|mail|user|sql|redis|ftp|proxy) ?(?:pass|pwd?)$"),
    (Naming.KEY, r"secret$|(?:api|secret|private|access|signing|encryption|master|account) ?key$"),
    (Naming.KEY, r"(?:api|auth|access|refresh|session|security|bearer|bot|private) ?token$"),
    (Naming.VAGUE, r"token$|\b(?:pass|pwd|auth|credentials?)$|\b(?:client|auth|license) key$"),
)
_SAME_THING = r"\d*(?: (?:base|b|data|value|string|prod|production|dev|staging))?$"
# After a credential's name, these say that the value is something about it.
_ABOUT_IT = (
    r"(?:file|path|dir|ur[li]|id|name|ref|arn|type|hash|len|length|size|ttl|age|time|timeout|version"
    r"|alg|algo|algorithm|prefix|pattern|regex|format|env|var|key|set|expir\w*|\w+ed|\w+[^s]s)$"
)
_NO_CREDENTIAL = (
    r"^(?:is|has|no|from|use|show|hide|forgot|change|enter|ask|prompt|err|error|invalid)\b"
    r"|\b(?:public|publishable|label|header|field|page|cancel|cancellation|existing)\b"
)
_REFERENCE = (
    # Variables and templates.
    r"^\$(?:[({]|[A-Z_][A-Z\d_]*$|[A-Za-z_][A-Za-z_.>-]*$|\d$|env:)|\$\{|\{\{|#\{|^\{"
    r"|\{[\w.:?!()\[\]]*\}|^<\D*$|<[\w -]+>|&lt;|^%[\w(#]{1,40}[%)]"
    r"|^\[[\w -]+\]$|^__\w+__$|^![A-Za-z]+$"
    # Paths, addresses, versions and escaped bytes.
    r"|^\w+://|^(?:arn|urn|npm):|\w::\w|^(?:~|\.\.?)/|^(?:/[a-z_.-][\w.-]{0,20})+/?$|^\\"
    r"|^[~^=>v]*\d+\.[\dx]+(?:\.[\dx]|$)|\.(?:txt|pem|key|crt|json|ya?ml|env|html|md|[jt]sx?|py)$"
    # What is masked already, or left for the reader to fill in.
    r"|\*\*\*|:\*\*|\.\.\.|(?i:redacted|^x+$|^your[a-z _-]+$|^replace.with|[_-]here$)|^[\W_]*$"
)
_NO_VALUE = (
    r"(?i)none|null|nil|undefined|true|false|yes|off|empty|unset|unknown|required|optional|hidden"
    r"|str(?:ing)?|text|bool(?:ean)?|bytes|number|object|value|auto|inherit|read|write|default"
    r"|include|omit|same-origin|enabled|disabled|missing|invalid|wrong|pass(?:word|wd)?|token"
    r"|foo|bar|baz|test|dummy|fake|example|placeholder|bearer|basic|header"
)
_CONSTANT = r"[A-Z][A-Z\d]*(?:_[A-Z\d]+)+"
_DOTTED = r"[A-Za-z_][A-Za-z_-]*\d?(?:[./:]+[A-Za-z_][A-Za-z_-]*\d?)+"
# One word with a capital is a label, in some language.
_PLAIN = r"[a-z_-]+|[A-Z]+|(?:[A-Z]?[a-z]++){2,}+"
_VAGUE_SETTING = r"(?:TOKEN|PASS|PWD?|CREDENTIALS?|^--token)$"
_DIGITS_OF_A_WORD = r"(?i)oauth2|base64|sha\d+|[ehr]s256|utf-?8|ed25519|2fa|\b[uisv]\d+\b"
_SHORTEST = 4
# Nothing of a value beyond this says more about it.
_TELLING = 200


@lru_cache(maxsize=4096)
def naming_of(name: str) -> Naming | None:
    phrase = " ".join(word for word in words_of(name) if not word.isdigit())
    phrase = re.sub(_SAME_THING, "", phrase)
    if re.search(_NO_CREDENTIAL, phrase):
        return None
    if (naming := _by_ending(phrase)) or not name.isupper():
        return naming
    # As in `STRIPE_KEY` and `API_KEY_SHOP`.
    rest, _, last = phrase.rpartition(" ")
    is_qualified = _by_ending(rest) in _SURE and not re.match(_ABOUT_IT, last)
    return Naming.VAGUE if is_qualified or (rest and last in ("key", "pw")) else None


def _by_ending(phrase: str) -> Naming | None:
    return next((naming for naming, ending in _NAMINGS if re.search(ending, phrase)), None)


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
    if "".join(spelt) in "".join(named) or named == spelt[: len(named)]:
        return True
    is_longer_name = named[-1] == spelt[-1] and (len(spelt) == 2 or len(named) > 1)
    return is_longer_name and ("secret" in named or "secret" not in spelt)


def is_credential(name: str, value: str, is_setting: bool = False) -> bool:
    """For a literal. That of a setting, such as a flag or `NAME=value`, is never a label."""
    naming, value = naming_of(name), value[:_TELLING]
    if naming is None or is_stand_in(value):
        return False
    if re.search(r"\s", value):
        return naming is Naming.PASSWORD and (is_setting or _is_passphrase(value))
    if looks_random(value):
        return True
    if naming is Naming.VAGUE and not (is_setting and re.search(_VAGUE_SETTING, name)):
        if name.endswith(("KEY", "AUTH")) and not is_setting:
            return False
        is_made = looks_chosen(value) and not value.isdigit()
        return (is_made and len(value) >= 8) or bool(re.fullmatch(r"[a-z]{16,}", value))
    if looks_chosen(value):
        return True
    if is_setting:
        return words_of(value) != words_of(name) and not re.fullmatch(_CONSTANT, value)
    is_long_enough = naming is Naming.PASSWORD or len(value) >= 8
    return is_long_enough and bool(re.fullmatch(_PLAIN, value)) and not echoes(name, value)


def _is_passphrase(value: str) -> bool:
    """Most text with spaces under such a name is a prompt or a message."""
    is_phrase = re.fullmatch(r"[a-z]+(?: [a-z]+){2,}|[ -~]*[A-Za-z]\d[ -~]*", value)
    return bool(is_phrase) and not re.search(r"(?i)pass|\b(?:is|must|de|the|to|of|not)\b", value)
