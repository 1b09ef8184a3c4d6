"""The roles that the names of folders suggest, in any language."""

import re
from functools import lru_cache

from vglint.model.roles import Role

_FOLDER_NAMES = {
    Role.TEST: "test tests __tests__ __test__ __mocks__ mocks spec specs e2e cypress testing"
    " testutil testutils test_utils testhelpers test_helpers testsuite fuzz",
    Role.TEST | Role.FIXTURE: "fixtures __fixtures__ fixture testdata test_data test_fixtures"
    " __testfixtures__ __snapshots__",
    Role.EXAMPLE: "example examples _examples demo demos sample samples docs doc docs_src"
    " playground playgrounds tutorial tutorials stories experiments",
    Role.BENCHMARK: "bench benches benchmark benchmarks",
    Role.TOOLING: "scripts script dev hack xtask .github .ci .circleci .storybook .husky",
    Role.GENERATED: "generated __generated__ _generated dist .next .nuxt .svelte_kit",
    Role.VENDORED: "vendor _vendor vendored _vendored third_party thirdparty 3rdparty"
    " bower_components .yarn",
}
_BY_FOLDER = {name: role for role, names in _FOLDER_NAMES.items() for name in names.split()}
_TEST_SUITE = re.compile(r"(?:\w+_tests|tests_\w+|(?:e2e|unit|integration|smoke)_?tests?)")
_TEST_INPUT = re.compile(r"(?:^|/)tests?/(?:resources|data|assets|inputs?|projects|repos|roots)/")


@lru_cache(maxsize=65536)
def roles_by_folder(folder: str) -> Role:
    """Only whole segments below the project root count."""
    roles = Role.NONE
    if _TEST_INPUT.search(folder):
        roles |= Role.TEST | Role.FIXTURE
    for segment in folder.lower().replace("-", "_").split("/"):
        roles |= _BY_FOLDER.get(segment, Role.TEST if _TEST_SUITE.fullmatch(segment) else Role.NONE)
    return roles
