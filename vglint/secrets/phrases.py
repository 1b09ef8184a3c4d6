"""Secrets that show by the words before them: headers, cookies, and some programs' arguments."""

import re
from collections.abc import Iterator

from vglint.secrets.assignments import Span
from vglint.secrets.credentials import is_stand_in, looks_chosen
from vglint.secrets.texture import looks_random

_Q = r"""(?:\\?["'])?"""
_JOINT = rf"{_Q}\]?[ ]?(?:=>|[:=,])[ ]{{0,4}}{_Q}"
_TOKEN = r"(?P<value>[\w.~+/-][\w.~+/=!@#%^*:|-]*+)(?![(\[{$])"
_WORD = r"""(?P<value>(?<=')[^'\n]{1,200}+|(?<=")[^"\n\\]{1,200}+|[^\s"'`\\]++)"""


def _call(program: str) -> str:
    """Up to some argument. It stops at the next such call, so that no text is read twice."""
    return rf"{program}(?= )(?:(?!{program} |[|;&] )[^\n]|(?<=\\)\n){{0,600}}?[ \t]"


# Each begins with a plain word, which makes the search quick. They are matched in lower case.
_ALWAYS = (
    rf"authorization{_JOINT}(?:bearer|basic|token|apikey|bot|negotiate|ntlm) {_TOKEN}",
    _call("curl") + rf"""(?:-[a-z]{{0,4}}u ?|--(?:proxy-)?user[ =]){_Q}[^\s:"']{{0,99}}:{_WORD}""",
    _call("login") + f"-p {_Q}{_WORD}",
    _call("redis-cli") + f"-a {_Q}{_WORD}",
    _call(r"mongo[a-z]{0,7}") + f"-p {_Q}{_WORD}",
    _call("ldap[a-z]{3,6}") + f"-w {_Q}{_WORD}",
    rf"-pass(?:in|out)? pass:{_WORD}",
    rf"-(?:store|key)pass {_Q}{_WORD}",
    rf"configure set [a-z_.]{{0,60}}(?:secret_access_key|session_token) {_Q}{_WORD}",
    rf"_authtoken {_Q}(?=\S{{16}}){_WORD}",
    f"sshpass -p ?{_Q}{_WORD}",
    r"login \S{1,100}\s{1,20}password (?P<value>\S++)(?=\r?\n|\Z| machine)",
    r"(?:identified by|with password|encrypted password) '(?P<value>[^'\n]++)'",
)
_IF_CHOSEN = (
    rf"authorization(?<!_authorization){_JOINT}{_TOKEN}(?=[\\\"'\r\n]|\Z)",
    rf"bearer {_TOKEN}",
    r"[?&](?:key|sig|signature|x-amz-signature)=(?P<value>[\w%.~+/-]{20,}+=*+)",
)
# Here the other case of the letter is a port or a statistic.
_CASED = (
    _call(r"m(?:ysql|ariadb)[a-z-]{0,6}") + f"-p{_Q}{_WORD}",
    _call("sqlcmd") + f"-P ?{_Q}{_WORD}",
    _call("bcp") + f"-P ?{_Q}{_WORD}",
)
_COOKIES = (
    rf"cookie(?:{_JOINT}| {_Q})(?=[\w.-]{{1,100}}=)"
    r"""(?P<value>(?:[^\n"'`\\]|(?<==)"[^\s"]*+")++)"""
)
_COOKIE = r"""(?:^|; ?)(?P<name>[\w.-]++)="?(?P<value>[^\s;"]++)"""
_ATTRIBUTES = ("path", "domain", "expires", "max-age", "samesite", "priority")
_SESSION = r"sess|sid|auth|token|jwt|login"
_SHORTEST_TOKEN = 8


def phrased_secrets(text: str, lowered: str) -> Iterator[Span]:
    matches = [match for phrase in _ALWAYS for match in re.finditer(phrase, lowered)]
    matches += (match for phrase in _CASED for match in re.finditer(phrase, text))
    for match in matches:
        value = text[match.start("value") : match.end("value")]
        if not is_stand_in(value) and not re.fullmatch(r"[A-Z_]+", value):
            yield match.span("value")
    for match in (match for phrase in _IF_CHOSEN for match in re.finditer(phrase, lowered)):
        if _is_token(text[match.start("value") : match.end("value")]):
            yield match.span("value")
    for header in re.finditer(_COOKIES, lowered):
        yield from _cookies(text[header.start("value") : header.end()], header.start("value"))


def _is_token(value: str) -> bool:
    is_made = looks_chosen(value) or looks_random(value[:200])
    return len(value) >= _SHORTEST_TOKEN and is_made and not is_stand_in(value)


def _cookies(header: str, offset: int) -> Iterator[Span]:
    """A preference such as `theme=dark` is left."""
    for cookie in re.finditer(_COOKIE, header):
        name, value = cookie["name"].lower(), cookie["value"]
        is_session = re.search(_SESSION, name) and not is_stand_in(value)
        if name not in _ATTRIBUTES and (is_session or _is_token(value)):
            yield offset + cookie.start("value"), offset + cookie.end("value")
