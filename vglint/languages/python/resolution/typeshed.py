"""Typeshed's stubs of the standard library.

They are all formatted alike, so they are read by the line, in a tenth of the time of a parse.
"""

import os
import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from vglint.languages.python.names.namespace import Namespace
from vglint.languages.python.names.statements import dotted
from vglint.languages.python.names.versions import ANY_VERSION, Versions

# A definition takes its body and parameters with it, so that they are not read as statements.
_STATEMENT = re.compile(
    r"(?m)^(?P<indent> *+)(?:"
    r"(?:class|def|async def) (?P<defined>\w+).*(?:\n++(?P=indent)[ )].*)*+"
    r"|(?P<branch>if|elif|else)\b(?P<condition>[^:]*):"
    r"|(?:from (?P<module>\S+) )?import (?P<imported>\([^)]*\)|.*)"
    r"|__all__(?P<listed>[^=\n]*= [\[(][^\])]*[\])]|.*)"
    r"|(?P<assigned>\w+)(?::| =))"
)
_TAKEN = re.compile(r"([\w.*]+)(?: as (\w+))?")
_VERSION_TEST = re.compile(r"sys\.version_info (>=|<) \(3, (\d+)\)")


@cache
def stubs_folder() -> str:
    # Importing the package would take longer than all that is asked of its data.
    spec = find_spec("typeshed_client")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("typeshed-client is not installed; reinstall vglint")
    return os.path.join(os.path.dirname(spec.origin), "typeshed")


@cache
def module_lifetimes() -> dict[str, Versions]:
    text = Path(stubs_folder(), "VERSIONS").read_text("utf-8")
    rows = re.findall(r"(?m)^([\w.]+): 3\.(\d+)-(?:3\.(\d+))?", text)
    return {name: Versions(int(a), int(b or ANY_VERSION.newest)) for name, a, b in rows}


@cache
def stub_namespace(path: str) -> Namespace:
    lifetimes: dict[str, Versions] = {}
    origins, stars = {}, []
    statements = list(_statements(_without_comments(Path(path).read_text("utf-8"))))
    listings = [match["listed"] for match, _ in statements if match["listed"]]
    listed = re.findall(r'"(\w+)"', "".join(listings))
    for match, versions in statements:
        names = list(filter(None, match.group("defined", "assigned")))
        for taken, alias in _TAKEN.findall(match["imported"]) if match["imported"] else ():
            if taken == "*":
                stars.append(match["module"])
            elif alias or taken in listed or match["module"] == ".":
                names.append(alias or taken)
                origins[names[-1]] = dotted(match["module"], taken) if match["module"] else taken
        for name in names:
            lifetimes[name] = versions.joined(lifetimes[name]) if name in lifetimes else versions
    is_written_out = bool(listings) and all(
        one.endswith(("]", ")")) and "." not in one for one in listings
    )
    return Namespace(
        frozenset(lifetimes),
        origins,
        stars,
        listed if is_written_out and "__all__" not in lifetimes else None,
        is_open="__getattr__" in lifetimes,
        makes_modules=False,
        lifetimes=lifetimes,
    )


def _without_comments(text: str) -> str:
    return "".join(piece.rstrip(" ") for piece in re.split("#.*", text))


def _statements(text: str) -> Iterator[tuple[re.Match[str], Versions]]:
    """Those of the module's own scope, each with the versions that have it."""
    inside = {0: ANY_VERSION}
    otherwise: dict[int, Versions] = {}
    for match in _STATEMENT.finditer(text):
        depth = len(match["indent"]) // 4
        around = inside.get(depth, ANY_VERSION)
        if match["branch"]:
            around = around if match["branch"] == "if" else otherwise.get(depth, around)
            inside[depth + 1], otherwise[depth] = _split(around, match["condition"])
        else:
            yield match, around


def _split(around: Versions, condition: str) -> tuple[Versions, Versions]:
    """The versions in which a condition may hold, and those in which it may not."""
    taken = left = around
    words = condition.split()
    for operator, digits in _VERSION_TEST.findall(condition) if "or" not in words else ():
        since, before = Versions(int(digits), around.newest), Versions(0, int(digits) - 1)
        taken = taken.within(since if operator == ">=" else before)
        if "and" not in words:
            left = left.within(before if operator == ">=" else since)
    return taken, left
