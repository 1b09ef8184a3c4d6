"""The claim that a registry has a version of a package."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import SplitResult

from vglint.model.errors import UsageError
from vglint.model.text import decode
from vglint.ops.claims.evidence import Evidence, GapError
from vglint.ops.claims.web import NoSuchPageError, ask

_MANIFESTS = {
    "pyproject.toml": tomllib.loads,
    "Cargo.toml": tomllib.loads,
    "package.json": json.loads,
}


class _Listing(NamedTuple):
    name: object
    withdrawn: dict[str, bool]
    """For each version, whether it has been yanked."""
    described: object = None
    """The version that `readme` belongs to."""
    readme: object = None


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
    withdrawn = {_plain_version(one): is_gone for one, is_gone in listing.withdrawn.items()}
    is_withdrawn = withdrawn.get(_plain_version(version))
    standing = {None: "does not list", True: "has yanked", False: "lists"}[is_withdrawn]
    evidence.saw(f"the registry {standing} {listing.name or 'version'} {version}")
    if is_withdrawn is not False:
        evidence.contradicts(f"{version} is not on offer")
        return
    evidence.supports(f"{version} is published")
    if ours is not None:
        _compare_readme(evidence, listing, version, ours)


def _compare_readme(evidence: Evidence, listing: _Listing, version: str, ours: str) -> None:
    is_about_it = _plain_version(str(listing.described)) == _plain_version(version)
    if not (is_about_it and listing.readme and isinstance(listing.readme, str)):
        evidence.lacks(f"the answer holds no README for {version}")
    elif listing.readme.split() == ours.split():
        evidence.supports("it was published with this README")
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
            return _Listing(name, withdrawn, version, info.get("description"))
        case {"name": name, "versions": dict(versions)}:  # npm
            newest = document.get("dist-tags", {}).get("latest")
            return _Listing(name, dict.fromkeys(versions, False), newest, document.get("readme"))
        case {"name": name, "version": str(version), "dist": _}:  # npm, one version
            return _Listing(name, {version: False}, version, document.get("readme"))
        case {"crate": {"name": name}, "versions": list(versions)}:
            return _Listing(name, {str(one["num"]): bool(one["yanked"]) for one in versions})
        case {"Version": str(version)}:  # Go
            return _Listing(None, {version: False})
    return None


def _plain_name(name: object) -> str:
    return re.sub(r"[-_.]+", "-", str(name)).lower()


def _plain_version(version: str) -> str:
    """Registries respell `v1.0.0-rc.1` as `1.0.0rc1`."""
    return re.sub(r"^v|[-._](?=[a-z])|(?<=[a-z])[-._]", "", version.lower())
