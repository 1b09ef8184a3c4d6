"""The names, suites, skips and assertions that the integrity rules are built on."""

import pytest

from vglint.languages.registry import source_of
from vglint.syntax.dialects import dialect_of
from vglint_checks.integrity._tests.readers import READERS

PYTHON = """
@pytest.mark.skipif(WINDOWS, reason="paths")
class TestCart:
    def test_add(self):
        self.assertEqual(add(1), 2)

    @unittest.skip("later")
    async def test_clear(self):
        assert clear()
"""
TYPESCRIPT = """
describe.only("cart", () => {
  it.each([1])("adds", (n) => expect(add(n)).not.toBe(2));
  xit("clears", () => { assert.ok(clear()); });
});
test("loads", { skip: isWindows }, () => {});
"""
GO = """package shop

func (s *CartSuite) TestAdd() { s.Require().Equal(2, Add(1)) }

func TestClear(t *testing.T) {
	t.Skip("later")
	assert.True(t, Clear())
}
"""
RUST = """
mod cart {
    #[test]
    fn adds() { assert_eq!(add(1, 2), 3); }

    #[ignore = "later"]
    #[tokio::test]
    async fn clears() { clear().unwrap(); }
}
"""
EXPECTED = {
    "test_cart.py": [
        ("TestCart test_add", "SOMETIMES", [("assertEqual", "add(1)", "2")]),
        ("TestCart test_clear", "SKIPPED", [("assert", "clear()")]),
    ],
    "cart.test.ts": [
        ("cart adds", "FOCUSED", [("not.toBe", "add(n)", "2")]),
        ("cart clears", "SKIPPED", [("ok", "clear()")]),
        ("loads", "SOMETIMES", []),
    ],
    "cart_test.go": [
        ("CartSuite TestAdd", "RUNS", [("Equal", "2", "Add(1)")]),
        ("TestClear", "SKIPPED", [("True", "Clear()")]),
    ],
    "cart.rs": [
        ("cart adds", "RUNS", [("assert_eq", "add(1, 2)", "3")]),
        ("cart clears", "SKIPPED", [("unwrap",)]),
    ],
}
SAMPLES = dict(zip(EXPECTED, (PYTHON, TYPESCRIPT, GO, RUST), strict=True))


def outline(path, code):
    source = source_of(code, dialect_of(path))
    reader = READERS[source.language]
    return [
        (
            " ".join([*case.suites, case.name]),
            case.mode.name,
            [(one.matcher, *one.operands) for one in reader.assertions(source, case.body)],
        )
        for case in reader.cases(source)
    ]


@pytest.mark.parametrize("path", SAMPLES)
def test_cases_are_read(path):
    assert outline(path, SAMPLES[path]) == EXPECTED[path]


@pytest.mark.parametrize("path", SAMPLES)
def test_half_written_code_gains_no_cases(path):
    code = SAMPLES[path]
    assert max(len(outline(path, code[:end])) for end in range(len(code))) == len(EXPECTED[path])
