"""The cache and the workers change the speed, never the result."""

import random

import pytest

from tests.samples import ONE_OF_EACH, SWALLOW, SWALLOW_RULE
from vglint.engine import store, workers


def cache_files(project):
    return list(project.home.rglob("*.sqlite"))


@pytest.fixture
def parsed(monkeypatch):
    """The bytes of each file that this process goes on to parse."""
    seen, summarise = [], workers.summarise
    for caller in (store, workers):
        monkeypatch.setattr(
            caller,
            "summarise",
            lambda jobs, **how: seen.extend(j.data for j in jobs) or summarise(jobs, **how),
        )
    return seen


def test_only_new_content_is_parsed(repo, parsed):
    repo.write(ONE_OF_EACH)
    repo.findings()
    assert len(parsed) == len(ONE_OF_EACH)
    parsed.clear()
    (repo.root / "jobs.py").rename(repo.root / "tasks.py")
    repo.write({"rows.ts": "export {};\n"})
    assert [f["filename"] for f in repo.findings()] == ["loop.go", "src/lib.rs", "tasks.py"]
    assert parsed == [b"export {};\n"]


def test_roles_and_config_apply_after_the_cache(repo):
    repo.write({"jobs.py": SWALLOW, "tests/jobs.py": SWALLOW})
    assert repo.findings("--select", "go") == []
    assert repo.places(SWALLOW_RULE) == ["jobs.py:4"]


def test_code_that_only_looks_like_a_test_is_checked_in_full(repo):
    product = {"shop/__init__.py": "", "shop/spec/__init__.py": "", "shop/spec/jobs.py": SWALLOW}
    repo.write(product | {"spec/jobs.py": SWALLOW})
    assert repo.places(SWALLOW_RULE) == ["shop/spec/jobs.py:4"]
    assert repo.places(SWALLOW_RULE) == ["shop/spec/jobs.py:4"]


def test_no_cache_writes_nothing(repo):
    repo.write(ONE_OF_EACH)
    assert repo.findings("--no-cache")
    assert cache_files(repo) == []


@pytest.mark.parametrize("seed", range(12))
def test_damaged_cache_is_a_miss(repo, seed):
    repo.write(ONE_OF_EACH)
    expected = repo.findings()
    (path,) = cache_files(repo)
    data, chooser = bytearray(path.read_bytes()), random.Random(seed)
    written = [at for at, byte in enumerate(data) if byte]
    for at in chooser.sample(written, 2**seed // 4 + 1):
        data[at] = chooser.randrange(256)
    path.write_bytes(data[: len(data) // 2] if seed % 4 == 0 else data)
    assert repo.findings() == expected
    assert repo.findings() == expected


def test_cache_that_cannot_be_written_is_a_miss(repo, monkeypatch):
    repo.write(ONE_OF_EACH)
    (repo.home / "file").write_text("")
    monkeypatch.setenv("XDG_CACHE_HOME", str(repo.home / "file"))
    assert len(repo.findings()) == len(ONE_OF_EACH)


def test_workers_give_the_same_output_as_one_process(repo):
    padding = "# " + "padding " * 2000 + "\n"
    repo.write({f"m{n}.py": f"{SWALLOW}{padding}x = {n}\n" for n in range(30)})
    alone = repo.spawn("check", "--no-cache", "--jobs", "1")
    assert SWALLOW_RULE in alone.out
    assert "29 more like it: m1.py:" in alone.out
    assert repo.spawn("check", "--jobs", "2") == alone
    assert repo.spawn("check") == alone
