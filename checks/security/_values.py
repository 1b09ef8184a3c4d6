"""Whether a value that is stored under a secret's name is a secret."""

import re
from enum import StrEnum

from vglint.model.words import words_of
from vglint.secrets.texture import looks_random, looks_typed, mixes_classes
from vglint.syntax.literals import Way

from ._names import Holds, names_its_owner, what_it_holds


class Strength(StrEnum):
    RANDOM = "random"
    CHOSEN = "chosen"
    PLACEHOLDER = "placeholder"


_LONGEST = 500
_NOT_A_VALUE = (
    # Templates, references, regexes and markup.
    r"^[$%<\[(^@!*&#:-]|[{}\\]|\$\(|%[sdv(]|\.[*+]|\]\+|\w\(.*\)|__$"
    # URLs, paths, files and addresses.
    r"|://|^[.~]{0,2}/|^\w+:[/a-z]|\.(?:txt|pem|key|json|ya?ml|env|html|[jt]sx?|py|svg|png)$"
    r"|^[a-z._-]+(?:/[a-z0-9._-]+)+$|@[\w-]+\.[a-z]+$"
    # Masks and documented dummies.
    r"|\*\*\*|\.\.\.|(?i:xxx|redacted|masked|dummy|fake|mock|not.?(?:needed|used|required|set|a.?real))"
    r"|EXAMPLE|0000|^(?i:no|sk-no)[_-]"
    # Hashes, ciphertext, addresses on a chain, and keys that are public by design.
    r"|^(?:pbkdf2|argon2|scrypt|sha\d+[:$-]|ENC\[|0x[0-9a-fA-F]{40}$|pk[_.-]|phc_|pub|sb_publishable)"
    # Versions, as of a package called `secret`.
    r"|^[~=>v]*\d+\.[\dx]"
)
_SENTINEL = (
    r"(?i)none|null|nil|undefined|true|false|yes|off|empty|unset|unknown|unused|string|str|text"
    r"|required|optional|hidden|disabled|enabled|inherit|read|write|bearer|basic|ollama"
    r"|auto(?:[_-][a-z]+)?"
    r"|lm-?studio|local|anonymous|env|file|prompt|missing|invalid|configured|present|set"
)
_PLACEHOLDER = (
    r"(?i)(?<![a-z])(?:your|change[ _-]?(?:me|this|it|in)|replace[ _-]?(?:me|this|with)|insecure"
    r"|(?:super|top|very|my)[ _-]?secret|keyboard cat|s+h{3,}|placeholder|todo$|fixme$)"
    r"|[_-]here$|(?:in|for)[ _-]prod"
    r"|^(?:dev|development|default|fallback|test|demo|temp|my|some)[_-][\w-]*(?:secret|key|token|pass)"
)
_BLANK = r"(?i)(?<![a-z])your|[_-]here$|placeholder|replace[_-]"
_CANNED_PHRASE = r"(?i)keyboard cat|change (?:me|this)(?: in production)?|(?:my|super|top) secret"
_COMMON = r"(?i)admin|root|postgres|guest|letmein|qwerty|test|welcome|1234\d*"
# Not in camel case, which is how the tokens of dependency injection are named.
_NAMES_A_SECRET = r"(?<![a-z])Token|token|TOKEN|(?i:secret|pass)"
_SCHEME = r"(?:Bearer|Basic|[Tt]oken) "


def could_be_secret(value: str) -> bool:
    """The test that needs no name, and so no climb of the tree."""
    value = re.sub(f"^{_SCHEME}", "", value)
    if not 4 <= len(value) <= _LONGEST or not value.isascii():
        return False
    if re.search(r"\s", value):
        return bool(re.fullmatch(_CANNED_PHRASE, value))
    return not re.search(_NOT_A_VALUE, value) and not re.fullmatch(_SENTINEL, value)


def is_blank_to_fill(name: str, value: str) -> bool:
    """No service would accept it. But a secret that the program itself checks works as it is."""
    is_its_own = re.search(r"(?i)(?<!client_)(?<!api_)secret|pass", name)
    return not is_its_own and bool(re.search(_BLANK, value))


def strength_of(value: str) -> Strength:
    """For a value that is certainly used as a secret."""
    if re.search(_PLACEHOLDER, value):
        return Strength.PLACEHOLDER
    return Strength.RANDOM if looks_random(value) and not looks_typed(value) else Strength.CHOSEN


def is_secret(name: str, value: str, way: Way) -> bool:
    """The plainer a value is, the surer the name and the use must be."""
    holds = what_it_holds(name)
    if holds is None or (holds is Holds.HEADER and not re.match(_SCHEME, value)):
        return False
    value = re.sub(f"^{_SCHEME}", "", value)
    if looks_random(value):
        return True
    if re.search(_PLACEHOLDER, value):
        # Code compares a setting with its placeholder in order to refuse it.
        is_about_tokens = holds is not Holds.TOKEN or re.search(_NAMES_A_SECRET, value)
        return way is not Way.COMPARED and bool(is_about_tokens) and not _echoes(name, value)
    if holds is Holds.TOKEN or re.fullmatch(r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+", value):
        return False
    if way is Way.ENVIRONMENT or holds is Holds.HEADER:
        return True
    if re.fullmatch(r"(?i)secret|password", value):
        return names_its_owner(name) or (way is Way.COMPARED and name == "password")
    if _echoes(name, value) and not re.search(r"\d\d|\d$|!", value):
        return False
    return _looks_chosen(holds, value) or _is_plain_secret(name, holds, value, way)


def _echoes(name: str, value: str) -> bool:
    """Whether the value spells the name, as those of settings, headers and labels do."""
    spelt, named = "".join(words_of(value)), "".join(words_of(name))
    if re.search(_PLACEHOLDER, value) or not spelt:
        return spelt == named
    return spelt in named or named in spelt


def _looks_chosen(holds: Holds, value: str) -> bool:
    if re.fullmatch(_COMMON, value):
        return holds is Holds.PASSWORD
    # The digits of `oauth2`, `base64` and `v2` are part of a word.
    rest = re.sub(
        r"(?i)oauth2|base64|sha\d+|[ehr]s256|[kx]\d+s?\b|\b(?:v\d|s3|2fa|ed25519)", "", value
    )
    is_dotted_name = re.fullmatch(r"[A-Za-z][\w-]*(?:\.[\w-]+)+", value)
    return mixes_classes(rest) and len(value) >= 6 and not is_dotted_name


def _is_plain_secret(name: str, holds: Holds, value: str, way: Way) -> bool:
    """Small letters only: capitals and dots are the marks of labels and of keys to other things."""
    if not re.fullmatch(r"[a-z]+(?:[_-][a-z]+)*", value):
        return False
    words = words_of(name)
    if words == ("secret", "key"):
        return name.isupper() and not value.endswith(("_key", "_id"))
    if names_its_owner(name):
        return words[-1] in ("password", "pass", "secret") and not value.endswith(words[-1])
    return holds is Holds.PASSWORD and len(words) == 1 and way is not Way.FIELD and value.isalpha()
