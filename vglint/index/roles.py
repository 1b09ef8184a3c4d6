"""The roles that a file has in any language: by its folders, attributes and header."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING

from vglint.config.globs import Globs
from vglint.model.memo import once
from vglint.model.roles import Role

if TYPE_CHECKING:
    from vglint.index.index import Index

_FOLDER_NAMES = {
    Role.TEST: "test tests __tests__ __test__ __mocks__ mocks spec specs e2e cypress testing"
    " testutil testutils test_utils testhelpers test_helpers testsuite fuzz",
    Role.TEST | Role.FIXTURE: "fixtures __fixtures__ fixture testdata test_data test_fixtures"
    " __testfixtures__ __snapshots__",
    Role.EXAMPLE: "example examples _examples demo demos sample samples docs doc docs_src"
    " playground playgrounds tutorial tutorials stories",
    Role.BENCHMARK: "bench benches benchmark benchmarks",
    Role.TOOLING: "scripts script hack xtask .github .ci .circleci .storybook .husky",
    Role.GENERATED: "generated __generated__ _generated dist .next .nuxt .svelte_kit",
    Role.VENDORED: "vendor _vendor vendored _vendored third_party thirdparty 3rdparty"
    " bower_components .yarn",
}
_BY_FOLDER = {name: role for role, names in _FOLDER_NAMES.items() for name in names.split()}
_TEST_SUITE = re.compile(r"(?:\w+_tests|tests_\w+|(?:e2e|unit|integration|smoke)_?tests?)")
_LINGUIST = re.compile(r"(?<!\S)linguist-(generated|vendored)(?:=true)?(?!\S)")


@once
def roles_by_folder(index: Index, folder: str) -> Role:
    """Only whole segments below the project root count."""
    roles = Role.NONE
    for segment in folder.lower().replace("-", "_").split("/"):
        roles |= _BY_FOLDER.get(segment, Role.TEST if _TEST_SUITE.fullmatch(segment) else Role.NONE)
    return roles


def roles_by_attributes(index: Index, path: str) -> Role:
    """What `.gitattributes` tells GitHub about generated and vendored code."""
    roles = Role.NONE
    for prefix, globs, role in _linguist_patterns(index):
        if path.startswith(prefix) and globs.match(path.removeprefix(prefix)):
            roles |= role
    return roles


@once
def _linguist_patterns(index: Index) -> list[tuple[str, Globs, Role]]:
    patterns = []
    for path in index.named(".gitattributes"):
        prefix = path.removesuffix(posixpath.basename(path))
        for line in (index.read(path) or "").splitlines():
            if (match := _LINGUIST.search(line)) and not line.startswith("#"):
                try:
                    patterns.append((prefix, Globs(line.split()[:1]), Role[match[1].upper()]))
                except ValueError:
                    continue  # Git passes over a malformed pattern too.
    return patterns
