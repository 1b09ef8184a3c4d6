"""Compare `phantom-import` with what knip's tests expect of its own fixtures.

    python -m benchmarks.knip_agreement KNIP_CHECKOUT [--verbose]

A fixture is clean if its test expects no unlisted or unresolved import. Of those that are expected,
only the ones in source files count, since vglint does not read tools' settings for packages.
"""

import argparse
import os
import re
from pathlib import Path

from vglint.config.loading import NO_CONFIG
from vglint.config.request import Request
from vglint.config.schema import Config
from vglint.engine.scan import Indexer, scan
from vglint.engine.store import SummaryStore
from vglint.index.cache import Cache
from vglint.index.index import Index
from vglint.model.findings import Finding
from vglint.snapshot.worktree import WorkingTree
from vglint.syntax.dialects import TYPESCRIPT

_REQUEST = Request(flags=Config(select=["phantom-import"]), config=NO_CONFIG)
_EXPECTED = re.compile(r"assert\(issues\.(?:unlisted|unresolved)\['([^']+)'\]\['([^']+)'\]")


def phantom_imports(fixture: Path) -> tuple[Index, list[Finding]]:
    store = SummaryStore(Cache(None))
    index = Indexer(store, os.environ).index(WorkingTree(fixture, None), _REQUEST)
    findings = scan(index, _REQUEST, store).findings
    return index, [one for one in findings if one.rule == "phantom-import"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--verbose", action="store_true", help="list the disagreements")
    options = parser.parse_args()
    home = options.checkout.resolve() / "packages/knip"
    tests: dict[str, str] = {}
    for path in sorted(home.glob("test/**/*.test.ts")):
        fixtures = set(
            re.findall(r"resolve\('(fixtures/[^']+)'\)", text := path.read_text("utf-8"))
        )
        if len(fixtures) == 1 and (home / (name := fixtures.pop())).is_dir():
            tests[name] = tests.get(name, "") + text
    clean, imports = {}, {}
    for name, text in tests.items():
        index, found = phantom_imports(home / name)
        if not re.search(r"\b(?:unlisted|unresolved)\b", text):
            clean[name, *(one.key for one in found[:3])] = not found
        for path, specifier in _EXPECTED.findall(text):
            file = index.file(path)
            if (
                file
                and file.language == TYPESCRIPT
                and any(specifier in one.specifier for one in file.imports)
            ):
                is_found = any(one.path == path and specifier.startswith(one.key) for one in found)
                imports[name, path, specifier] = is_found
    for what, results in (("clean fixtures are silent", clean), ("imports are found", imports)):
        print(f"{sum(results.values())} of {len(results)} {what}")
        for key in (key for key, agrees in results.items() if options.verbose and not agrees):
            print("   ", *key)


if __name__ == "__main__":
    main()
