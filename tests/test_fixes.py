"""`check --fix`, `--unsafe-fixes` and `--diff`."""

import os
import stat
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.sandbox import CHECKOUT
from tests.txtar import expand_tokens, read_txtar
from vglint.engine.registry import load_registry
from vglint.model.fixes import TextEdit, edited
from vglint.model.span import Span
from vglint.model.text import decode
from vglint.workspace import fixing

BROKEN = '"""Carts."""\n\nimport os\n\nHOME = json.dumps(os.sep)\n'
MENDED = '"""Carts."""\n\nimport os\nimport json\n\nHOME = json.dumps(os.sep)\n'
GO_MOD = {"go.mod": "module example.com/shop\n\ngo 1.22\n"}
CARGO = {"Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n'}
MONEY = {"money.ts": "export function total(a: number) {\n  return a;\n}\n"}
BODY = """(text):
    words = text.strip().lower().split()
    kept = [word for word in words if word.isalnum() and len(word) > 2]
    return "-".join(sorted(set(kept)))
"""
SAFE = {
    "python import": ("cart.py", BROKEN, MENDED, {}),
    "first import": (
        "cart.py",
        "#!/usr/bin/env python\n# Where it is.\nHOME = Path('.')\n",
        "#!/usr/bin/env python\nfrom pathlib import Path\n\n# Where it is.\nHOME = Path('.')\n",
        {},
    ),
    "below a docstring": (
        "cart.py",
        '"""Carts."""\nHOME = os.sep + os.sep',
        '"""Carts."""\n\nimport os\nHOME = os.sep + os.sep',
        {},
    ),
    "typescript import": (
        "cart.ts",
        "'use client'\nimport './style.ts'\n\nexport const sum = total(1)\n",
        "'use client'\nimport './style.ts'\nimport { total } from './money.ts'\n\n"
        "export const sum = total(1)\n",
        MONEY | {"style.ts": "export {};\n"},
    ),
    "require": (
        "cart.js",
        'module.exports = path.join("a");\n',
        'const path = require("node:path");\n\nmodule.exports = path.join("a");\n',
        {"package.json": "{}"},
    ),
    "component": (
        "Cart.vue",
        '<script setup lang="ts">\nconst sum = total(1);\n</script>\n',
        '<script setup lang="ts">\nimport { total } from "./money";\n\n'
        "const sum = total(1);\n</script>\n",
        MONEY | {"package.json": '{"dependencies": {"vue": "3"}}'},
    ),
    "go import": (
        "cart.go",
        'package shop\n\nimport (\n\t"io"\n\t"time"\n)\n\n'
        'var A, B, C = io.EOF, time.Second, strings.ToUpper("a")\n',
        'package shop\n\nimport (\n\t"io"\n\t"strings"\n\t"time"\n)\n\n'
        'var A, B, C = io.EOF, time.Second, strings.ToUpper("a")\n',
        GO_MOD,
    ),
    "rust use": (
        "src/lib.rs",
        "//! Carts.\n\npub fn path() -> PathBuf {\n    PathBuf::new()\n}\n",
        "//! Carts.\n\nuse std::path::PathBuf;\n\npub fn path() -> PathBuf {\n"
        "    PathBuf::new()\n}\n",
        CARGO,
    ),
    "module path": (
        "cart.ts",
        'export { total } from "./lib/money";\n',
        'export { total } from "./money";\n',
        MONEY,
    ),
    "suppressions": (
        "cart.py",
        "A = 1  # vglint: ignore[stub-body] old  # noqa: E501\n"
        "# vglint: ignore[stub-body, debug-print]\nB = 2\n",
        "A = 1  # noqa: E501\nB = 2\n",
        {},
    ),
}
UNSAFE = {
    "module member": (
        "cart.py",
        "import json\n\nA = json.parse('1')\n",
        "import json\n\nA = json.loads('1')\n",
        {},
    ),
    "imported name": (
        "cart.ts",
        'import { totl } from "./money";\n\nexport const a = { b: totl(1) }.b;\n',
        'import { total } from "./money";\n\nexport const a = { b: total(1) }.b;\n',
        MONEY,
    ),
    "method": ("cart.py", "A = [1]\nA.push(2)\n", "A = [1]\nA.append(2)\n", {}),
    "keyword": (
        "cart.py",
        "def f(limit=1):\n    return limit\n\n\nA = f(limt=2)\n",
        "def f(limit=1):\n    return limit\n\n\nA = f(limit=2)\n",
        {},
    ),
    "one of two imports": (
        "cart.py",
        "A = Counter()\n",
        "from collections import Counter\n\nA = Counter()\n",
        {},
    ),
    "prints": (
        "cart.py",
        'def f(a):\n    if a:\n        print("DEBUG", a)\n        print("DEBUG 2")\n    return a\n',
        "def f(a):\n    if a:\n        pass\n    return a\n",
        {},
    ),
    "go print": (
        "cart.go",
        'package shop\n\nimport "fmt"\n\nfunc F(a int) int {\n\tfmt.Println("DEBUG", a)\n'
        '\tfmt.Println("DEBUG")\n\treturn a\n}\n',
        "package shop\n\n\nfunc F(a int) int {\n\treturn a\n}\n",
        GO_MOD,
    ),
    "dbg": (
        "src/lib.rs",
        "pub fn f(a: u8) -> u8 {\n    dbg!(a);\n    2 * dbg!(a + 1)\n}\n",
        "pub fn f(a: u8) -> u8 {\n    2 * (a + 1)\n}\n",
        CARGO,
    ),
    "duplicate": (
        "shop/views.py",
        f"def make_slug{BODY}\n\nA = make_slug('a')\n",
        "from shop.utils import slugify as make_slug\n\nA = make_slug('a')\n",
        {"shop/utils.py": f"def slugify{BODY}", "shop/__init__.py": ""},
    ),
}


@pytest.mark.parametrize("case", [*SAFE, *UNSAFE])
def test_a_fix_is_applied_by_its_flags(repo, case):
    path, before, after, others = (SAFE | UNSAFE)[case]
    repo.write({path: before} | others)
    repo.vglint("check", "--fix")
    assert (repo.root / path).read_text() == (after if case in SAFE else before)
    assert repo.vglint("check", "--fix", "--unsafe-fixes").status == 0
    assert (repo.root / path).read_text() == after


@pytest.mark.parametrize(
    "text",
    [
        "A = str(token)\n",  # A lost variable, though there is a module of that name.
        "A = json.parse('1')\n",  # The import would bring a new finding.
    ],
)
def test_a_doubtful_fix_is_dropped(repo, text):
    repo.write({"cart.py": text})
    assert [finding["fix"] for finding in repo.findings()] == [None]
    assert repo.vglint("check", "--fix", "--unsafe-fixes").status == 1
    assert (repo.root / "cart.py").read_text() == text


def test_a_fix_that_closes_a_cycle_is_dropped_and_the_others_stay(repo):
    tax = "from cart import HOME\n\n\ndef rate():\n    return HOME\n"
    repo.write({"cart.py": f"{BROKEN}RATE = rate()\n", "tax.py": tax})
    repo.vglint("check", "--fix")
    assert (repo.root / "cart.py").read_text() == f"{MENDED}RATE = rate()\n"


FIXABLE = [rule.name for rule in load_registry().rules if rule.fix]


@pytest.mark.parametrize("rule", FIXABLE)
def test_the_fixes_of_every_fixture_settle(repo, rule):
    def count():
        return Counter((one["rule"], one["filename"]) for one in repo.findings())

    fixed = 0
    for case in sorted((CHECKOUT / "fixtures" / rule).glob("*.txtar")):
        files = read_txtar(case)[1]
        repo.become(files)
        if "fixable" not in repo.vglint("check", "--select", rule).out:
            continue
        before = count()
        fixed += "Fixed" in repo.vglint("check", "--select", rule, "--fix", "--unsafe-fixes").err
        again = repo.vglint("check", "--select", rule, "--diff", "--unsafe-fixes")
        assert (case.name, again.out, count() - before) == (case.name, "", {})
        for name in (name for name in files if name.endswith(".py")):
            assert is_python((repo.root / name).read_text()) >= is_python(files[name]), case.name
    assert fixed


def is_python(text):
    try:
        return bool(compile(text, "", "exec"))
    except SyntaxError:
        return False


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_a_fix_keeps_encoding_line_ends_and_mode(repo, encoding, newline):
    def saved(text):
        return text.replace("Carts", "Caf\xe9 carts").replace("\n", newline).encode(encoding)

    repo.write({"cart.py": saved(BROKEN)})
    (path := repo.root / "cart.py").chmod(0o750)
    assert repo.vglint("check", "--fix").status == 0
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (saved(MENDED), 0o750)
    assert sorted(os.listdir(repo.root)) == [".git", "cart.py"]


@given(
    st.lists(st.text("a\xe9\U0001f600\x0c ", max_size=4), min_size=1, max_size=4),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.data(),
)
def test_an_edit_lands_where_its_span_says(lines, newline, encoding, data):
    row = data.draw(st.integers(1, len(lines)))
    column = data.draw(st.integers(1, len(lines[row - 1]) + 1))
    edit = TextEdit(Span(row, column, row, column), "x")
    result = edited(newline.join(lines).encode(encoding), [edit])
    lines[row - 1] = f"{lines[row - 1][: column - 1]}x{lines[row - 1][column - 1 :]}"
    assert (result, decode(result)) == (newline.join(lines).encode(encoding), "\n".join(lines))


def test_a_file_that_changed_since_it_was_read_is_left_alone(repo, monkeypatch):
    def write_late(root, planned, write=fixing.write):
        repo.write({"cart.py": f"{BROKEN}NEW = 1\n"})
        return write(root, planned)

    monkeypatch.setattr(fixing, "write", write_late)
    repo.write({"cart.py": BROKEN})
    result = repo.vglint("check", "--fix")
    assert (result.status, "differs from what was checked" in result.err) == (1, True)
    assert (repo.root / "cart.py").read_text() == f"{BROKEN}NEW = 1\n"


def test_a_staged_mistake_fails_until_its_fix_is_staged(repo):
    repo.write({"cart.py": BROKEN})
    repo.git("add", "-A")
    result = repo.vglint("check", "--staged", "--fix")
    assert (result.status, "Stage them" in result.err) == (1, True)
    assert (repo.root / "cart.py").read_text() == MENDED


def test_a_change_has_only_its_own_findings_fixed(repo):
    repo.commit({"old.py": BROKEN})
    repo.write({"cart.py": BROKEN})
    repo.vglint("check", "--base", "HEAD", "--fix")
    assert [(repo.root / name).read_text() for name in ("old.py", "cart.py")] == [BROKEN, MENDED]


def test_diff_writes_nothing_and_applies_as_a_patch(repo):
    repo.write({"cart.py": BROKEN})
    result = repo.vglint("check", "--diff")
    assert (result.status, (repo.root / "cart.py").read_text()) == (1, BROKEN)
    (repo.home / "patch").write_text(result.out)
    repo.git("apply", "-p0", str(repo.home / "patch"))
    assert (repo.root / "cart.py").read_text() == MENDED
    assert repo.vglint("check", "--diff").status == 0


def test_diff_masks_a_secret_beside_the_fix(repo):
    token = expand_tokens("ghp_{{alnum:36}}")
    repo.write({"cart.py": f'import os\nTOKEN = "{token}"\nA = json.dumps(os.sep)\n'})
    result = repo.vglint("check", "--diff")
    assert ("+import json" in result.out, token in result.out + result.err) == (True, False)


def test_standard_input_comes_back_fixed(repo):
    result = repo.spawn("check", "--fix", "--stdin-filename", "cart.py", stdin=BROKEN)
    assert (result.status, result.out, os.listdir(repo.root)) == (0, MENDED, [".git"])


def test_fixes_are_marked_and_given_to_programs(repo):
    repo.write({"cart.py": f"{BROKEN}B = os.pathh\n"})
    text = repo.vglint("check", "--output-format", "concise").out
    assert "error[undefined-name] [*] `json`" in text
    assert "[*] 1 fixable with `--fix`; 1 more with `--unsafe-fixes`." in text
    place = {"row": 3, "column": 10}
    edit = {"filename": "cart.py", "location": place, "end_location": place}
    assert repo.findings()[0]["fix"] == {
        "applicability": "safe",
        "message": "add `import json`",
        "edits": [edit | {"content": "\nimport json"}],
    }
    assert (
        '"insertedContent": {"text": "path"}' in repo.vglint("check", "--output-format=sarif").out
    )
