"""What an index says of a package, by each ecosystem's protocol."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from urllib.parse import quote, unquote

from msgspec import Struct
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import InvalidVersion
from semantic_version import NpmSpec, Version

from vglint.model.resolution import Dependency
from vglint.packages.names import normalised
from vglint.syntax.dialects import GO, PYTHON, RUST, TYPESCRIPT

Get = Callable[[str, str], str | None]
"""The page at a path below the index, in a media type. None if the index says that it has none."""

_SIMPLE = "application/vnd.pypi.simple.v1+json, text/html;q=0.1"
_VERSION_IN_A_FILE = re.compile(r"-(\d[^-]*)(?:-.*\.(?:whl|egg)|\.tar\.\w+|\.tgz|\.zip)$")


class Listing(Struct, frozen=True):
    versions: list[str]
    first_published: float | None = None


def listing_of(language: str, get: Get, dependency: Dependency) -> Listing | None:
    """None if there is no such package. Raises ValueError and its like on a malformed answer."""
    reader = {PYTHON: _simple, TYPESCRIPT: _npm, GO: _go_proxy, RUST: _sparse}[language]
    return reader(get, dependency)


def offers(language: str, listing: Listing, wanted: str) -> bool:
    """A constraint that cannot be read, such as a tag, is taken to be met."""
    if not wanted or not listing.versions:
        return True
    if language == GO:
        return wanted in listing.versions
    if language == PYTHON:
        with suppress(InvalidSpecifier, InvalidVersion):
            return any(SpecifierSet(wanted).filter(listing.versions, prereleases=True))
        return True
    if language == RUST:
        # To Cargo, a bare version means a caret.
        clauses = (one.replace(" ", "") for one in wanted.split(","))
        wanted = " ".join(
            f"^{one}" if one[:1].isdigit() and "*" not in one else one for one in clauses
        )
    with suppress(ValueError):
        return any(NpmSpec(wanted).filter(map(Version.coerce, listing.versions)))
    return True


def _simple(get: Get, dependency: Dependency) -> Listing | None:
    """The Simple Repository API: PEP 503's HTML, or the JSON of PEPs 691 and 700."""
    if (page := get(f"{quote(normalised(PYTHON, dependency.name))}/", _SIMPLE)) is None:
        return None
    if page.lstrip().startswith("{"):
        document = json.loads(page)
        names = [one["filename"] for one in document["files"]]
        times = [one.get("upload-time") for one in document["files"]]
    else:
        names = [unquote(one) for one in re.findall(r"""href=["'][^"'#]*?([^"'#/]+)["'#]""", page)]
        times = []
    versions = {match[1] for name in names if (match := _VERSION_IN_A_FILE.search(name))}
    return Listing(sorted(versions), _earliest(times))


def _npm(get: Get, dependency: Dependency) -> Listing | None:
    page = get(quote(dependency.name, safe="@"), "application/json")
    document = json.loads(page) if page is not None else {}
    # A package that was withdrawn keeps its page, with no versions.
    if page is None or not (document.get("versions") or "name" not in document):
        return None
    return Listing(list(document["versions"]), _earliest([document.get("time", {}).get("created")]))


def _go_proxy(get: Get, dependency: Dependency) -> Listing | None:
    """The list leaves out pseudo-versions, so the version is asked for by itself."""
    module, version = (
        quote(re.sub("[A-Z]", lambda letter: f"!{letter[0].lower()}", one), safe="/!+")
        for one in (dependency.name, dependency.version)
    )
    about, listed = get(f"{module}/@v/{version}.info", "*/*"), get(f"{module}/@v/list", "*/*")
    if about is None and listed is None:
        return None
    versions = [line.split()[0] for line in (listed or "").splitlines() if line.strip()]
    oldest = min(versions, key=lambda one: Version.coerce(one[1:]), default=None)
    # With no tag, the age of one commit says nothing of the module's.
    first = get(f"{module}/@v/{quote(oldest, safe='+')}.info", "*/*") if oldest else None
    versions += [dependency.version] if about else ["none"] * (not versions)
    return Listing(versions, _earliest([json.loads(first).get("Time")] if first else []))


def _sparse(get: Get, dependency: Dependency) -> Listing | None:
    """Cargo's index has a line of JSON for each release."""
    name = quote(dependency.name.lower(), safe="")
    short = {1: "1", 2: "2", 3: f"3/{name[:1]}"}
    page = get(f"{short.get(len(name), f'{name[:2]}/{name[2:4]}')}/{name}", "*/*")
    if page is None:
        return None
    releases = [json.loads(line) for line in page.splitlines() if line.strip()]
    return Listing(
        [one["vers"] for one in releases], _earliest([one.get("pubtime") for one in releases])
    )


def _earliest(times: list[str | None]) -> float | None:
    """A release with no date may be the first."""
    known = [datetime.fromisoformat(one).timestamp() for one in times if one]
    return min(known) if known and len(known) == len(times) else None
