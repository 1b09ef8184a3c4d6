"""`vglint preflight`."""

import json

import pytest

SHOP = {
    "pyproject.toml": "[tool.pytest]\n",
    "vglint.toml": """\
layers = [
  { name = "web", paths = ["web/"], may-import = ["domain"] },
  { name = "domain", paths = ["shop/"] },
]
rules.file-too-long = { note-lines = 5, max-lines = 8 }
""",
    "shop/__init__.py": "from shop.text import slugify\n",
    "shop/text.py": 'def slugify(text):\n    """Make a slug."""\n\ndef _inner(): ...\n',
    "shop/money.py": "def round_cents(amount): ...\ndef refund_total(order): ...\n",
    "shop/carts.py": "from shop import money, slugify\nmoney.round_cents(slugify(1))\n",
    "shop/orders.py": "from shop.money import round_cents\ndef place(): ...\ndef cancel(): ...\n",
    "shop/reports.py": "from shop import orders\ndef tally(job): orders.place(job.cancel())\n",
    "shop/digest.py": "from shop.reports import tally\n# cancel\n",
    "web/pages.py": "def render(): ...\n" + "\n" * 8,
    "web/views.py": "from web.pages import render\nfrom shop.orders import cancel, place\n",
    "tests/conftest.py": "from shop import orders\n",
    "tests/test_orders.py": "",
    "tests/test_checkout.py": "from shop.orders import place\n",
    "tests/test_digest.py": "import shop.digest\n",
}


def briefing(sandbox, *arguments):
    result = sandbox.vglint("preflight", "--json", "--no-cache", *arguments)
    assert result.status == 0, result.err
    return json.loads(result.out)


def column(entries, key="filename"):
    return [entry[key] for entry in entries]


def test_an_existing_file(folder):
    folder.write(SHOP)
    assert folder.vglint("preflight", "shop/orders.py").out.splitlines() == [
        "Files",
        "  shop/orders.py: 3 lines, room for 2 more; layer domain; 2 dependants",
        "Layers",
        "  domain may import no other",
        "Reuse",
        "  shop/text.py:1: def slugify(text) -- Make a slug.",
        "Dependants",
        "  web/views.py: place, cancel",
        "  shop/reports.py: place",
        "Tests",
        "  tests/test_orders.py: named after it",
        "  tests/test_checkout.py: uses it",
        "Commands",
        "  pytest",
    ]


def test_a_new_file_is_shown_its_namesake_first_and_nothing_that_its_layer_forbids(folder):
    folder.write(SHOP)
    found = briefing(folder, "shop/billing/refunds.py")
    [file] = found["files"]
    assert (file["new"], file["layer"], file["size"]["lines"]) == (True, "domain", 0)
    assert found["reuse"][0]["name"] == "refund_total"
    assert "render" not in column(briefing(folder, "shop/render.py")["reuse"], "name")
    assert not (folder.root / "shop/billing").exists()


def test_the_project_is_the_same_from_any_folder(folder, monkeypatch):
    folder.write(SHOP)
    monkeypatch.chdir(folder.root / "web")
    out = folder.vglint("preflight", "--limit", "2").out
    assert "Files (2 of 13)\n" in out
    assert "  pages.py: 9 lines, and may not grow (the limit is 8)" in out
    assert "  cd .. && pytest\n" in out


def test_a_folder_and_tests_that_are_further_off(folder):
    folder.write(SHOP)
    assert column(briefing(folder, "shop")["dependants"]) == ["web/views.py"]
    tests = briefing(folder, "shop/reports.py")["tests"]
    assert tests == [{"filename": "tests/test_digest.py", "link": "indirect"}]
    assert briefing(folder, "tests/test_digest.py")["files"][0]["size"] is None


@pytest.mark.parametrize(
    ("files", "dependants", "tests"),
    [
        (
            {
                "tax/rate.go": "package tax\nfunc Rate() {}\nfunc floor() {}\n",
                "go.mod": "module shop\n",
                "tax/sum.go": "package tax\nfunc Sum() { floor() }\n",
                "tax/all_test.go": "package tax\nfunc TestAll() { Rate() }\n",
                "a/a.go": 'package a\nimport t "shop/tax"\nfunc A() { t.Rate() }\n',
                "b/b.go": 'package b\nimport "shop/tax"\nfunc B(x X) { tax.Sum(x.Rate()) }\n',
            },
            {"a/a.go": ["Rate"], "tax/sum.go": ["floor"]},
            ["direct"],
        ),
        (
            {
                "tax/rate.ts": "export function rate() {}\n",
                "tax/index.ts": "export * from './rate'\nexport * from '../all'\n",
                "package.json": "{}",
                "all.ts": "export * from './tax'\n",
                "a.ts": "import {\n  rate\n} from './all'\nrate()\n",
                "tax/rate.test.ts": "test('rate', () => {})\n",
            },
            {"a.ts": ["rate"], "tax/index.ts": ["rate"]},
            ["named"],
        ),
        (
            {
                "src/tax.rs": "pub fn rate() {}\n#[cfg(test)]\nmod t {\n#[test]\nfn a() {}\n}\n",
                "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
                "src/lib.rs": "mod tax;\nmod a;\nmod b;\npub use tax::*;\nstruct Cart;\n",
                "src/b.rs": "use crate::Cart;\nfn b(rate: u8) {}\n",
                "src/a.rs": "use crate::tax;\nfn a() { tax::rate() }\n",
            },
            {"src/a.rs": ["rate"], "src/lib.rs": []},
            ["inline"],
        ),
    ],
    ids=["go", "typescript", "rust"],
)
def test_other_languages(folder, files, dependants, tests):
    folder.write(files)
    found = briefing(folder, next(iter(files)))
    assert {one["filename"]: one["uses"] for one in found["dependants"]} == dependants
    assert column(found["tests"], "link") == tests


def test_nothing_to_say_and_odd_names(folder):
    assert folder.vglint("preflight").out == "There is no code here that vglint reads.\n"
    assert "shpo neither exists" in folder.vglint("preflight", "shpo").err
    assert "a\\x1b[2J.py: new" in folder.vglint("preflight", "a\x1b[2J.py").out
