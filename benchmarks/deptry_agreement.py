"""Compare `phantom-import` with what deptry's tests expect of its own fixtures.

    python -m benchmarks.deptry_agreement DEPTRY_CHECKOUT

An import is expected if any test of its fixture reports it as missing or transitive. Nothing is
installed, and the flags that a test gives deptry are not passed on.
"""

import argparse
import re
from collections import defaultdict
from pathlib import Path

from benchmarks.knip_agreement import phantom_imports

_FIXTURE_OR_REPORT = re.compile(
    r"\bProject\.(\w+)|^([\w./]+):\d+:\d+: DEP00[13] '(\w+)'", re.MULTILINE
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    tests = parser.parse_args().checkout.resolve() / "tests"
    wanted: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for test in tests.glob("functional/cli/test_*.py"):
        for fixture, path, module in _FIXTURE_OR_REPORT.findall(test.read_text("utf-8")):
            if fixture:
                current = wanted[fixture.lower()]
            else:
                current.add((path, module))
    expected = {(name, *one) for name, imports in wanted.items() for one in imports}
    found = {
        (name, one.path, one.key)
        for name in wanted
        for one in phantom_imports(tests / "fixtures" / name)[1]
    }
    print(f"{len(found & expected)} of {len(expected)} imports found, in {len(wanted)} fixtures")
    for what, imports in (("missed", expected - found), ("other", found - expected)):
        for one in sorted(imports):
            print(f"    {what}:", *one)


if __name__ == "__main__":
    main()
