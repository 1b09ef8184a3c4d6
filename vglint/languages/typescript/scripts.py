"""The files that a package's `scripts` run as chores, as opposed to the product itself."""

from __future__ import annotations

import re
from collections.abc import Iterator

from vglint.index.index import Index
from vglint.languages.typescript.packages import Package
from vglint.model.memo import once

_RUNNERS = {"node", "tsx", "ts-node", "ts-node-esm", "babel-node", "vite-node", "bun", "deno"}
_RUNNERS |= {"esno", "jiti", "zx", "nodemon", "ts-node-dev"}
_TAKES_A_VALUE = {"-r", "--require", "--import", "--loader", "--experimental-loader", "--preload"}
_TAKES_A_VALUE |= {"-P", "--project", "--tsconfig", "--env-file", "--config"}
_STARTS_THE_PRODUCT = re.compile(
    r"(?<![a-z])(?:start|dev|develop|serve|server|preview|watch|debug|prod|worker|bot|api|app)\b"
)
_ENTRY_POINT = re.compile(r"(?:^|(?:^|/)src/)(?:index|main|server|app|worker)\.\w+$")
_SUFFIXES = ("", ".js", ".ts", ".mjs", ".cjs")


@once
def chore_files(index: Index, package: Package) -> set[str]:
    chores: set[str] = set()
    product = {package.path(package.text(field)) for field in ("main", "module")}
    for name, script in package.table("scripts").items():
        for target in _targets(script):
            is_product = _STARTS_THE_PRODUCT.match(name) or _ENTRY_POINT.search(target)
            paths = (package.path(target + suffix) for suffix in _SUFFIXES)
            (product if is_product else chores).update(p for p in paths if p in index.files)
    return chores - product


def _targets(script: str) -> Iterator[str]:
    """The first operand of each runner. `eslint a.js` and `bun build a.ts` do not run theirs."""
    for command in re.split(r"[;|&]", script):
        words = iter(re.findall(r"""[^\s"']+""", command))
        if not any(word.rpartition("/")[2] in _RUNNERS for word in words):
            continue
        for word in words:
            if word in _TAKES_A_VALUE:
                next(words, None)
            elif not word.startswith("-") and word not in ("run", "watch", *_RUNNERS):
                yield word.removeprefix("./")
                break
