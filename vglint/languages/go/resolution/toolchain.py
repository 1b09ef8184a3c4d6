"""What the installed Go adds to the standard library, if it is newer than the table."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from typing import NamedTuple

from vglint.index.environment import Environment
from vglint.languages.go.resolution import stdlib
from vglint.model.memo import once

_FEATURE = r"(?m)^pkg ([\w/]+)(?: \(\S+\))?, (?:const|func|type|var) (\w+)"


class Additions(NamedTuple):
    release: int
    """The newest that is covered."""
    names: dict[str, set[str]]
    """By package."""


@once
def additions(environment: Environment) -> Additions:
    release, names = stdlib.table().release, defaultdict(set)
    root = _go_root(environment)
    while root and (listed := environment.read(f"{root}/api/go1.{release + 1}.txt")):
        release += 1
        for package, name in re.findall(_FEATURE, listed):
            names[package].add(name)
    return Additions(release, dict(names))


def _go_root(environment: Environment) -> str:
    """Found without running `go`, which may download another toolchain."""
    if root := environment.variable("GOROOT"):
        return root
    folders = filter(os.path.isabs, environment.variable("PATH").split(os.pathsep))
    program = next(filter(environment.is_file, (f"{one}/go" for one in folders)), None)
    return environment.real_path(program).removesuffix("/bin/go") if program else ""
