"""Which names are those of secrets."""

import re
from enum import Enum, auto
from functools import lru_cache

from vglint.model.words import word_set, words_of


class Holds(Enum):
    PASSWORD = auto()
    KEY = auto()
    """A signing secret, or a key or token for some service."""
    TOKEN = auto()
    """Perhaps a credential, perhaps a piece of a parser or a theme."""
    HEADER = auto()


_ENDINGS = (
    (Holds.PASSWORD, r"pass ?(?:word|wd|phrase)$|(?:db|admin|smtp|mail|user|sql) (?:pass|pwd)$"),
    (Holds.KEY, r"secret$"),
    (
        Holds.KEY,
        r"\b(?:api|secret|private|signing|encryption|access|master|jwt|hmac|auth|admin|aes|account"
        r"|service role|openai|anthropic|stripe|license) ?key$",
    ),
    (Holds.KEY, r"\b(?:api|auth|access|bearer|bot|admin|secret|github|slack|jwt|service) ?token$"),
    (Holds.TOKEN, r"\b(?:token|pass|pwd)$"),
    (Holds.HEADER, r"\bauthorization$"),
)
_SUFFIXES = word_set("base default fallback dev prod production value bytes")
# With one of these, a name is that of a label, an action or a harmless value.
_NOT_THE_SECRET = word_set(
    "public publishable anon site search hash hashed encrypted masked redacted dummy fake mock"
    " example sample placeholder invalid missing wrong incorrect bad empty no err error msg label"
    " field header env var param arg flag opt option attr prop column kind type mode method action"
    " event route path url icon show hide toggle forgot change enter confirm is has use require"
    " need allow enable existing cancel cancellation page next continuation sync design"
)
_OWNERS = word_set(
    "db database admin root master default jwt session cookie signing encryption smtp mail email"
    " redis postgres pg mysql mongo mongodb app flask django webhook hmac nextauth superuser"
)


@lru_cache(maxsize=4096)
def what_it_holds(name: str) -> Holds | None:
    words = list(words_of(name))
    while words and words[-1] in _SUFFIXES:
        words.pop()
    if " " in name or _NOT_THE_SECRET.intersection(words):
        return None
    phrase = " ".join(words)
    return next((holds for holds, ending in _ENDINGS if re.search(ending, phrase)), None)


def names_its_owner(name: str) -> bool:
    """Whether it says whose secret it is, as `DB_PASSWORD` does and a form's `password` not."""
    words = words_of(name)
    return words == ("secret", "key") or (len(words) > 1 and words[0] in _OWNERS)
