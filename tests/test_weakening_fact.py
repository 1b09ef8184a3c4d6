"""What the fixtures of `test-weakening` cannot show."""

import random

import msgspec
import pytest

from tests.sandbox import CHECKOUT
from tests.txtar import read_txtar
from vglint.languages.registry import source_of
from vglint.syntax.dialects import dialect_of
from vglint_checks.integrity._weakening import inventory as module
from vglint_checks.integrity._weakening.inventory import inventory

SAMPLES = {
    f"{case}/{path}": text
    for case in ("py-loosened", "ts-weakened", "go-weakened", "rust-weakened")
    for path, text in read_txtar(CHECKOUT / "fixtures" / "test-weakening" / f"{case}.txtar")[
        1
    ].items()
    if path.startswith("base/") and not path.endswith(".toml")
}
TEST = "def test_gross():\n    assert gross(1) == 2\n    assert gross(5) == 6\n"


def gathered(path, text):
    return inventory(source_of(text, dialect_of(path)))


@pytest.mark.parametrize("path", SAMPLES)
def test_remembered_bodies_give_what_fresh_ones_do(path):
    chance, lines = random.Random(4), SAMPLES[path].split("\n")
    for _ in range(8):
        at = chance.randrange(len(lines))
        lines[at : at + chance.randrange(2)] = [chance.choice(["", chance.choice(lines)])]
        warm = gathered(path, "\n".join(lines))
        module._REMEMBERED.clear()
        assert gathered(path, "\n".join(lines)) == warm


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("test_a.py", "def test_a():\n    assert f(f'{\"hunter\"}') == 'hunter'\n"),
        ("a.test.ts", "describe('hunter', () => it('hunter', () => expect(f()).toBe(`hunter`)))"),
        ("a.test.ts", "const o = { 'hunter': () => expect(f()).toMatch(/hunter/) }"),
        ("a.rs", '#[test]\nfn a() { assert_eq!(f(), "{hunter}"); }'),
    ],
)
def test_no_literal_is_stored(path, code):
    assert b"hunter" not in msgspec.msgpack.encode(gathered(path, code))


def test_a_finding_is_the_same_from_any_earlier_version(repo):
    path, fingerprints = "tests/test_price.py", set()
    for earlier in (TEST, "\n\n" + TEST.replace("== 6", "== 7")):
        repo.commit({path: earlier})
        repo.write({path: TEST.replace(" == 6", "")})
        (finding,) = repo.findings("--select", "test-weakening", "--base", "HEAD")
        fingerprints.add(finding["fingerprint"])
    assert len(fingerprints) == 1
