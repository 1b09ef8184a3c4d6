"""Where a dependency comes from, in words that cannot hold a credential."""

import re

_FORGES = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org")
_SHORTHANDS = {"github": "github.com", "gitlab": "gitlab.com", "bitbucket": "bitbucket.org"}
_SCHEME = re.compile(r"^.*?://")
# A password may hold any character, so all goes up to the last `@` that a host follows.
_USER = re.compile(r"^(?:[^/]*@|[^/@]*:(?!\d+/).*@(?=[\w.-]+[:/]))")


def origin_of(address: str) -> str:
    """The repository or file, whatever the protocol, user and revision."""
    prefix, _, rest = address.partition(":")
    if prefix in _SHORTHANDS:
        address = f"{_SHORTHANDS[prefix]}/{rest}"
    elif re.match(r"[\w-]+/", address):
        address = f"github.com/{address}"
    bare = _USER.sub("", _SCHEME.sub("", address))
    host, *path = re.split(r"[:/]+", re.split(r"[?#]|(?<!/)@", bare)[0].strip("/"))
    return "/".join([host, *(path[:2] if host in _FORGES else path)]).removesuffix(".git").lower()


def shown(origin: str) -> str:
    """Private registries put tokens in the path, so only a public forge's is given."""
    host = origin.partition("/")[0]
    return origin if host in _FORGES else host
