"""What the cases in fixtures/ cannot show of the rules about settings and dependencies."""

import json

import pytest

from tests.sandbox import CHECKOUT
from tests.txtar import read_txtar

RULES = ("--select", "check-loosening,new-suppression,dependency-change")


@pytest.mark.parametrize("output_format", ["full", "json", "sarif"])
def test_credentials_in_a_source_are_never_printed(repo, output_format):
    word = "opensesame"
    addresses = [
        f"git+https://{word}@git.example.com/a.git",
        f"git+https://bot:{word}/x@git.example.com/b.git#main",
        f"https://files.example.com/c.tgz?key={word}",
    ]
    repo.commit({"package.json": "{}"})
    dependencies = {f"kit{n}": address for n, address in enumerate(addresses)}
    repo.write({"package.json": json.dumps({"dependencies": dependencies}, indent=2)})
    result = repo.vglint("check", *RULES, "--base", "HEAD", "--output-format", output_format)
    assert result.out.count("now comes from") == len(addresses)
    assert word not in result.out + result.err


def test_a_ts_ignore_is_reported_once(repo):
    repo.commit({"cart.ts": "export const a: string = 1;\n"})
    repo.write({"cart.ts": "// @ts-ignore\nexport const a: string = 1;\n"})
    assert [one["rule"] for one in repo.findings("--base", "HEAD")] == ["ts-suppression"]


@pytest.mark.parametrize("case", ["python-tools", "typescript-tools", "pipelines"])
def test_a_byte_order_mark_and_crlf_change_nothing(repo, case):
    _, files = read_txtar(CHECKOUT / f"fixtures/check-loosening/{case}.txtar")
    flags = repo.lay_out(files)
    clean = repo.findings(*RULES, *flags)
    heads = {name[5:]: text for name, text in files.items() if name.startswith("head/")}
    repo.write({name: "\ufeff" + text.replace("\n", "\r\n") for name, text in heads.items()})
    assert repo.findings(*RULES, *flags) == clean != []


@pytest.mark.parametrize(
    "text",
    ["", "[" * 5000, "jobs: &a {b: *a}", "jobs: [1]", "{}", "null", "tool = 1", "? [a]\n: b"],
    ids=range(8),
)
def test_odd_settings_crash_nothing(repo, text):
    names = ["pyproject.toml", "tsconfig.json", ".github/workflows/ci.yml", "tox.ini", "Makefile"]
    names += [".gitlab-ci.yml", "eslint.config.js", "package.json", ".golangci.yml", "ci.sh"]
    repo.commit({f"app/{name}": "\n" for name in names})
    repo.write({f"app/{name}": text for name in names})
    assert repo.places("check-loosening", "--base", "HEAD") == []
    repo.commit()
    repo.write({f"app/{name}": "\n" for name in names})
    assert repo.places("check-loosening", "--base", "HEAD") == []


def test_settings_that_could_not_be_read_before_are_not_judged(repo):
    padding = "# padding\n" * 50
    repo.commit({"vglint.toml": "max-file-size = 200\n", "ruff.toml": f"ignore = []\n{padding}"})
    repo.write({"ruff.toml": 'ignore = ["F821"]\n'})
    assert repo.places("check-loosening", "--base", "HEAD") == []
