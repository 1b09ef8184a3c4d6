"""The claim that a registry has a version of a package."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import SplitResult

from packaging.utils import canonicalize_version

from vglint.claim.evidence import Evidence, GapError
from vglint.claim.web import NoSuchPageError, ask
from vglint.model.errors import UsageError
from vglint.model.text import decode
from vglint.model.toml_text import load_toml

_MANIFESTS: dict[str, Callable[[str], Any]] = {
    "pyproject.toml": load_toml,
    "Cargo.toml": load_toml,
    "package.json": json.loads,
}
_SEMANTIC_VERSION = re.compile(r"v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(-[^+]+)?(?:\+.+)?")
_NPM_README_LIMIT = 2**16
_MOST_CHARACTER_BYTES = 4
_NPM_NO_README = "ERROR: No README data found!"


class _Listing(NamedTuple):
    name: object
    canonical: Callable[[str], str]
    """Gives one spelling to all the versions that the registry takes for the same."""
    withdrawn: dict[str, bool]
    """For each version, whether it has been yanked."""
    described: object = None
    """The version that `readme` belongs to."""
    readme: object = None
    is_readme_cut: bool = False

    def spelling_of(self, version: str) -> str | None:
        """None if it is not listed. Old registries hold some versions under two spellings."""
        wanted = self.canonical(version)
        same = [one for one in self.withdrawn if self.canonical(one) == wanted]
        return (
            version if version in same else min(same, key=self.withdrawn.__getitem__, default=None)
        )


def published(
    evidence: Evidence, url: SplitResult, version: str | None, readme: Path | None
) -> None:
    """With no version, it is that of the package in the current folder."""
    ours = decode(readme.read_bytes()) if readme else None
    declared = {} if version else _declared_versions(Path.cwd())
    if not version and not declared:
        raise UsageError("no manifest in this folder states a version; give --version")
    try:
        listing = _read_listing(ask(evidence, url, wants_body=True))
    except NoSuchPageError:
        evidence.contradicts("the registry has nothing at that address")
        return
    if not version:
        version = declared.get(_plain_name(listing.name))
        if version is None:
            raise GapError(f"the answer is not about {' or '.join(declared)}; check the address")
        evidence.saw(f"this folder holds {listing.name} {version}")
    listed = listing.spelling_of(version)
    is_withdrawn = listing.withdrawn[listed] if listed else None
    standing = {None: "does not list", True: "has yanked", False: "lists"}[is_withdrawn]
    evidence.saw(f"the registry {standing} {listing.name or 'version'} {listed or version}")
    if not listed or is_withdrawn:
        evidence.contradicts(f"{version} is not on offer")
        return
    evidence.supports(f"{version} is published")
    if ours is not None:
        _compare_readme(evidence, listing, listed, ours)


def _compare_readme(evidence: Evidence, listing: _Listing, version: str, ours: str) -> None:
    if not (listing.described == version and listing.readme and isinstance(listing.readme, str)):
        evidence.lacks(f"the answer holds no README for {version}")
        return
    ours, theirs = " ".join(ours.split()), " ".join(listing.readme.split())
    if ours == theirs:
        evidence.supports("it was published with this README")
    elif listing.is_readme_cut and ours.startswith(theirs[:-1]):  # The cut may split a character.
        evidence.saw("the registry keeps only the first 64 KB of a README")
        evidence.supports("it was published with this README, as far as the registry keeps it")
    else:
        evidence.contradicts("it was published with another README")


def _declared_versions(folder: Path) -> dict[str, str]:
    found = {}
    for name, parse in _MANIFESTS.items():
        try:
            document = parse(decode((folder / name).read_bytes()))
        except (OSError, ValueError, RecursionError):
            continue
        match document:
            case (
                {"project": {"name": str(package), "version": str(version)}}
                | {"tool": {"poetry": {"name": str(package), "version": str(version)}}}
                | {"package": {"name": str(package), "version": str(version)}}
                | {"name": str(package), "version": str(version)}
            ):
                found[_plain_name(package)] = version
    return found


def _read_listing(page: str) -> _Listing:
    try:
        listing = _in_known_shape(json.loads(page))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        listing = None
    if listing is None:
        raise GapError(
            "the answer is not the JSON of PyPI, npm, a Cargo registry or a Go module proxy"
        )
    return listing


def _in_known_shape(document: Any) -> _Listing | None:
    match document:
        case {"info": {"name": name, "version": str(version)} as info}:  # PyPI
            releases = document.get("releases", {}).items()
            withdrawn = {one: all(file.get("yanked") for file in files) for one, files in releases}
            withdrawn[version] = bool(info.get("yanked"))
            return _Listing(name, canonicalize_version, withdrawn, version, info.get("description"))
        case {"name": name, "versions": dict(versions)}:  # npm
            newest = document.get("dist-tags", {}).get("latest")
            return _npm_listing(name, list(versions), newest, document.get("readme"))
        case {"name": name, "version": str(version), "dist": _}:  # npm, one version
            return _npm_listing(name, [version], version, document.get("readme"))
        case {"crate": {"name": name}, "versions": list(versions)}:
            withdrawn = {str(one["num"]): bool(one["yanked"]) for one in versions}
            return _Listing(name, _semantic_version, withdrawn)
        case {"Version": str(version)}:  # Go
            return _Listing(None, _semantic_version, {version: False})
    return None


def _npm_listing(name: object, versions: list[str], described: object, readme: object) -> _Listing:
    text = readme if isinstance(readme, str) and readme != _NPM_NO_README else ""
    # npm documents its limit as 64K, with no unit.
    sizes = len(text), _size(text, "utf-16-le") // 2, _size(text, "utf-8")
    is_cut = any(abs(size - _NPM_README_LIMIT) <= _MOST_CHARACTER_BYTES for size in sizes)
    withdrawn = dict.fromkeys(versions, False)
    return _Listing(name, _semantic_version, withdrawn, described, text, is_cut)


def _size(text: str, encoding: str) -> int:
    return len(text.encode(encoding, "surrogatepass"))


def _plain_name(name: object) -> str:
    return re.sub(r"[-_.]+", "-", str(name)).lower()


def _semantic_version(version: str) -> str:
    """A missing number is 0, and build metadata is no part of a version. A pre-release is exact."""
    if match := _SEMANTIC_VERSION.fullmatch(version):
        return ".".join(number or "0" for number in match.group(1, 2, 3)) + (match[4] or "")
    return version
