"""Tokens that are known by their shape."""

import base64
import re
from collections.abc import Iterator
from functools import cache

from stringzilla import find

from vglint.secrets.secret import Secret, Standing
from vglint.secrets.texture import looks_typed

_JWT = "signed JWT"
_GOOGLE = "Google API key"
# Kind, prefixes, and the pattern of the rest, in which `~` is a character of base64url and `@` a
# letter or digit. A repeat that something must follow is bounded, which keeps the search linear.
_SHAPES = (
    ("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", "@{36,}"),
    ("GitHub token", "github_pat_", r"\w{60,}"),
    ("GitLab token", "glpat- gldt- glrt- glptt-", r"~{20,}(?:\.@{2}\.@{9})?"),
    ("AWS access key", "AKIA ASIA", "[A-Z0-9]{16}(?![A-Za-z0-9+])"),
    ("Anthropic API key", "sk-ant-", "~{32,}"),
    ("OpenAI API key", "sk-proj- sk-svcacct- sk-admin-", "~{32,}"),
    ("OpenRouter API key", "sk-or-v1-", "@{48,}"),
    ("API key", "sk-", "@{32,}"),
    ("Groq API key", "gsk_", "@{48,}"),
    ("xAI API key", "xai-", "@{60,}"),
    ("Perplexity API key", "pplx-", "@{40,}"),
    ("Replicate token", "r8_", "@{37,}"),
    ("Hugging Face token", "hf_", "@{34,}"),
    ("LangSmith API key", "lsv2_", "[ps][tk]_@{32}_@{10}"),
    (_GOOGLE, "AIza", "~{35}(?!~)"),
    ("Google client secret", "GOCSPX-", "~{28,}"),
    ("Google access token", "ya29.", "~{50,}"),
    ("Slack token", "xox", r"[abeprs]-\d{1,14}-[A-Za-z0-9-]{20,}"),
    ("Slack token", "xapp-", r"\d-[A-Za-z0-9-]{30,}"),
    ("Stripe secret key", "sk_live_ rk_live_ sk_test_ rk_test_", "@{24,}"),
    ("webhook signing secret", "whsec_", "[A-Za-z0-9+/]{32,}"),
    ("npm token", "npm_", "@{36,}"),
    ("PyPI token", "pypi-AgE", "~{50,}"),
    ("RubyGems API key", "rubygems_", "[0-9a-f]{48}"),
    ("Docker Hub token", "dckr_pat_", "~{27,}"),
    ("SendGrid API key", "SG.", r"~{22}\.~{43,}"),
    ("Twilio API key", "SK", "[0-9a-f]{32}(?!@)"),
    ("Shopify token", "shpat_ shpss_ shpca_", "[0-9a-fA-F]{32,}"),
    ("DigitalOcean token", "dop_v1_ doo_v1_", "[0-9a-f]{64}"),
    ("Databricks token", "dapi", "[0-9a-f]{32}(?!@)"),
    ("Supabase secret key", "sb_secret_", "~{30,}"),
    ("Supabase token", "sbp_", "[0-9a-f]{40}"),
    ("Linear API key", "lin_api_", "@{40,}"),
    ("Notion token", "ntn_", "@{40,}"),
    ("Grafana token", "glsa_", "@{32}_@{8}"),
    ("Sentry token", "sntrys_ sntryu_", r"[\w+/=]{60,}"),
    ("Vault token", "hvs.", "~{24,}"),
    ("age secret key", "AGE-SECRET-KEY-1", "[A-Z0-9]{58}"),
    (_JWT, "eyJ", r"~{10,500}+\.eyJ~{10,}+\.~{32,}"),
)
_BY_PREFIX = {
    prefix.encode(): (kind, rest) for kind, prefixes, rest in _SHAPES for prefix in prefixes.split()
}
# A token starts a word, or follows an escape such as `\n`, `%20` or a colour code.
_STARTS_A_WORD = rb"(?:\A|[^A-Za-z0-9]|\\[nrt]|%[0-9A-F]{2}|[\[;]\d{1,2}m)\Z"
_BROWSER_SETTINGS = rb"(?i)firebase|authDomain|mobilesdk|current_key|maps|PUBLIC_|VITE_|REACT_APP_"
_NEARBY = 400


def tokens(data: bytes) -> Iterator[Secret]:
    for prefix in _BY_PREFIX:
        if (first := find(data, prefix)) < 0:
            continue
        kind = _BY_PREFIX[prefix][0]
        for match in _pattern(prefix).finditer(data, first):
            start, end = match.span()
            if re.search(_STARTS_A_WORD, data[max(0, start - 4) : start]):
                yield Secret(start, end, kind, _standing(kind, match))


@cache
def _pattern(prefix: bytes) -> re.Pattern[bytes]:
    rest = _BY_PREFIX[prefix][1].replace("~", r"[\w-]").replace("@", "[A-Za-z0-9]")
    return re.compile(re.escape(prefix) + f"({rest})".encode())


def _standing(kind: str, match: re.Match[bytes]) -> Standing:
    rest = match[1].decode()
    if kind == _JWT:
        return _jwt_standing(rest)
    if looks_typed(rest) or _is_prose(rest):
        return Standing.DUMMY
    if kind == _GOOGLE:
        around = match.string[max(0, match.start() - _NEARBY) : match.end() + _NEARBY]
        if re.search(_BROWSER_SETTINGS, around):
            return Standing.PUBLIC
    # Stripe prints sandbox keys in its own documentation.
    return Standing.HOME_MADE if b"k_test_" in match[0][:8] else Standing.ISSUED


def _is_prose(text: str) -> bool:
    """Words in snake, kebab or camel case: a name that happens to begin like a token."""
    return bool(re.fullmatch(r"[a-z_-]+\d{0,2}|(?:[A-Z]?[a-z]{2,}+[_-]?)++\d{0,2}", text))


def _jwt_standing(rest: str) -> Standing:
    _, payload, signature = rest.split(".")
    # Whole groups of four characters decode whatever the padding was.
    claims = base64.urlsafe_b64decode(payload + "A" * (-len(payload) % 4))
    if re.search(rb'"role": ?"anon"', claims):
        return Standing.PUBLIC
    if re.search(rb"John Doe|1234567890|supabase-demo|example", claims) or looks_typed(signature):
        return Standing.DUMMY
    return Standing.HOME_MADE
