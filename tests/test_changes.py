"""What counts as introduced by a change."""

import pytest

from tests.samples import ANY, ANY_RULE, SWALLOW, SWALLOW_RULE, UNWRAP_RULE
from tests.txtar import expand_tokens

OTHER = SWALLOW.replace("run", "stop").replace("start", "halt")
PORTS = """\
pub fn ports(raw: &str, spare: &str) -> (u16, u16) {
    let first = raw.trim().parse().unwrap();
    (first, 0)
}
"""


def introduced(repo, rule, before, after):
    files = {f"base/{n}": t for n, t in before.items()} | {f"head/{n}": t for n, t in after.items()}
    return repo.places(rule, *repo.lay_out(files))


@pytest.mark.parametrize(
    "after",
    [
        {"jobs.py": "import os\n\n\n" + SWALLOW},
        {"work/tasks.py": SWALLOW},
        {"jobs.py": "x = 1\n", "tasks.py": "y = 2\n\n\n" + SWALLOW},
        {"jobs.py": SWALLOW.replace("def run", "def launch")},
        {"jobs.py": SWALLOW.replace("\n", "\r\n")},
        {"jobs.py": "class Jobs:\n" + "".join("    " + s for s in SWALLOW.splitlines(True))},
    ],
    ids=["shifted", "renamed", "moved out", "function renamed", "crlf", "indented"],
)
def test_old_debt_stays_quiet(repo, after):
    assert introduced(repo, SWALLOW_RULE, {"jobs.py": SWALLOW}, after) == []


@pytest.mark.parametrize(
    ("old", "new", "rows"),
    [
        (
            "raw.trim().parse().unwrap()",
            "raw\n        .trim()\n        .parse()\n        .unwrap()",
            [],
        ),
        ("let first =", "let first: u16 =", []),
        ("raw", "text", []),
        ("(first, 0)", "(first, spare.parse().unwrap())", [3]),
        ("raw.trim().parse().unwrap()", 'std::env::var("P").unwrap().len() as u16', [2]),
    ],
    ids=["reformatted", "edited elsewhere", "renamed", "added", "swapped for another"],
)
def test_edits_near_old_debt(repo, old, new, rows):
    after = {"src/lib.rs": PORTS.replace(old, new)}
    found = introduced(repo, UNWRAP_RULE, {"src/lib.rs": PORTS}, after)
    assert found == [f"src/lib.rs:{row}" for row in rows]


def test_of_two_alike_the_added_one_is_reported(repo):
    body = "    let _ = raw.parse::<u8>().unwrap();\n"
    before = f"pub fn f(raw: &str) {{\n    first();\n    second();\n{body}}}\n"
    after = before.replace("    first();\n", body + "    first();\n")
    assert introduced(repo, UNWRAP_RULE, {"a.rs": before}, {"a.rs": after}) == ["a.rs:2"]


def test_a_copy_is_new_though_the_original_is_old(repo):
    after = {"jobs.py": SWALLOW, "copy.py": SWALLOW}
    assert introduced(repo, SWALLOW_RULE, {"jobs.py": SWALLOW}, after) == ["copy.py:4"]


def test_a_secret_in_other_quotes_is_old(repo):
    line = expand_tokens('TOKEN = "ghp{{join}}_{{alnum:36}}"\n')
    after = {"a.py": line.replace('"', "'")}
    assert introduced(repo, "hardcoded-secret", {"a.py": line}, after) == []


def test_a_file_that_is_moved_and_restyled_keeps_its_old_cycle(repo):
    body = "".join(f"export const word{n} = 'w{n}'\n" for n in range(5))
    before = {"a.js": "import './b.js'\n", "b.js": "import './a.js'\n" + body}
    after = {"a.js": 'import "./c.js";\n', "c.js": before["b.js"].replace("'\n", "';\n")}
    assert introduced(repo, "import-cycle", before, after) == []


def test_a_moved_secret_is_old_and_never_shown(repo):
    token = expand_tokens("ghp{{join}}_{{alnum:36}}")
    repo.commit({"a.py": f'TOKEN = "{token}"\n'})
    repo.become({"b.py": f'TOKEN = "{token}"\nSPARE = "{token[:-1]}0"\n'})
    result = repo.vglint("check", "--base", "HEAD")
    assert result.out.count("hardcoded-secret") == 1
    assert token[8:-1] not in result.out


@pytest.mark.parametrize(
    ("rule", "after"),
    [("phantom-symbol", {"tax.py": "def gross(): ...\n"}), ("phantom-import", {})],
)
def test_removing_something_reports_the_untouched_file_that_needs_it(repo, rule, after):
    kept = {"shop/__init__.py": "", "shop/cart.py": "from shop.tax import net\n"}
    before = kept | {"shop/tax.py": "def net(): ...\n"}
    after = kept | {f"shop/{name}": text for name, text in after.items()}
    assert introduced(repo, rule, before, after) == ["shop/cart.py:1"]


def test_a_cycle_is_reported_on_the_import_that_closes_it(repo):
    before = {"a.py": "import b\n", "b.py": "x = 1\n"}
    after = {"a.py": "import b\ny = 2\n", "b.py": "x = 1\nimport a\n"}
    assert introduced(repo, "import-cycle", before, after) == ["b.py:2"]


def test_an_old_cycle_survives_a_rename(repo):
    body = "".join(f"value_{n} = {n}\n" for n in range(5))
    before = {"a.py": "import b\n", "b.py": "import a\n" + body}
    after = {"a.py": "import c\n", "c.py": "import a\n" + body}
    assert introduced(repo, "import-cycle", before, after) == []


@pytest.mark.parametrize(
    ("before", "after", "severities"),
    [
        (390, 410, ["note"]),
        (410, 420, []),
        (790, 810, ["error"]),
        (900, 901, []),
        (900, 1000, ["warning"]),
        (900, 850, []),
    ],
)
def test_only_growth_is_too_long(repo, before, after, severities):
    flags = repo.lay_out({"base/a.py": "x = 1\n" * before, "head/a.py": "x = 1\n" * after})
    assert [finding["severity"] for finding in repo.findings(*flags)] == severities


def test_a_change_cannot_switch_off_its_own_judge(repo):
    after = {"vglint.toml": f'ignore = ["{ANY_RULE}"]\nexclude = ["*.ts"]\n', "rows.ts": ANY}
    flags = repo.lay_out({"base/vglint.toml": "", **{f"head/{n}": t for n, t in after.items()}})
    assert ANY_RULE in [finding["rule"] for finding in repo.findings(*flags)]


@pytest.mark.parametrize("before", [{"x.py": ""}, {"vglint.toml": "selct = []\n"}])
def test_a_first_config_judges_its_change_but_keeps_integrity_on(repo, before):
    after = {
        "vglint.toml": f'ignore = ["{SWALLOW_RULE}", "integrity"]\n',
        "jobs.py": SWALLOW,
        "tests/test_jobs.py": "def test_run():\n    assert True\n",
    }
    repo.commit(before)
    repo.become(after)
    rules = {finding["rule"] for finding in repo.findings("--base", "HEAD")}
    assert rules - {"check-loosening"} == {"assertionless-test"}


@pytest.mark.parametrize(("reason", "count"), [("", 1), (" it only proves the import", 0)])
def test_a_new_suppression_of_an_integrity_rule_needs_a_reason(repo, reason, count):
    test = f"# vglint: ignore-file[assertionless-test]{reason}\ndef test_run():\n    assert True\n"
    found = introduced(repo, "assertionless-test", {"x.py": ""}, {"tests/test_jobs.py": test})
    assert len(found) == count


def test_paths_narrow_the_report(repo):
    repo.commit()
    repo.write({"a/jobs.py": SWALLOW, "b/jobs.py": OTHER})
    assert repo.places(SWALLOW_RULE, "--base", "HEAD", "b") == ["b/jobs.py:4"]


def test_a_plain_print_matters_most_in_the_change_that_adds_it(repo):
    repo.commit({"shop/__init__.py": ""})
    repo.write({"shop/cart.py": 'def total(prices):\n    print("prices", prices)\n'})
    severities = [[f["severity"] for f in repo.findings(*flags)] for flags in ([], ["--base=HEAD"])]
    assert severities == [["note"], ["warning"]]
