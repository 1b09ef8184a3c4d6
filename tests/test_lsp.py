"""`vglint lsp`, from a bare client and from Neovim."""

import json
import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from benchmarks.editor import Editor
from tests.sandbox import Sandbox

INVENTED = "import json\n\nDATA = json.parse('1')\n"


@pytest.fixture
def editor(repo):
    watching = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
    with closing(Editor(watching)) as client:
        yield client


def codes(diagnostics):
    return [one["code"] for one in diagnostics]


def wait_for(editor, path, expected):
    def is_wanted(message):
        params = message.get("params", {})
        return params.get("uri") == path.as_uri() and codes(params["diagnostics"]) == expected

    return codes(editor.until(is_wanted)["params"]["diagnostics"])


def actions(editor, path, row, **context):
    place = {"line": row, "character": 0}
    return editor.ask(
        "textDocument/codeAction",
        textDocument={"uri": path.as_uri()},
        range={"start": place, "end": place},
        context={"diagnostics": [], **context},
    )


def new_texts(action):
    return [edit["newText"] for edits in action["edit"]["changes"].values() for edit in edits]


def test_an_unsaved_buffer_breaks_another_and_closing_it_mends_that(repo, editor):
    cart = "from tax import rate\n\nTOTAL = rate()\n"
    repo.write({"tax.py": "def rate():\n    return 2\n", "cart.py": cart})
    assert editor.type(repo.root / "cart.py", cart, 1) == []
    editor.type(repo.root / "tax.py", "def gross():\n    return 2\n", 1)
    assert wait_for(editor, repo.root / "cart.py", ["phantom-symbol"])
    editor.tell("textDocument/didClose", textDocument={"uri": (repo.root / "tax.py").as_uri()})
    assert wait_for(editor, repo.root / "cart.py", []) == []


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 19), ("utf-16", 17), ("utf-32", 16)])
def test_positions_are_in_the_negotiated_encoding(repo, encoding, column):
    with closing(Editor({"general": {"positionEncodings": [encoding]}})) as editor:
        text = "import json\r\n# \x0c\r\nA = ('\U0001f600', json.parse)\r\n"
        (found,) = editor.type(repo.root / "new.py", text, 1)
        assert editor.server["capabilities"]["positionEncoding"] == encoding
    assert found["range"]["start"] == {"line": 2, "character": column - 1}


def test_fixes_a_suppression_and_the_manual_are_offered(repo, editor):
    path = repo.root / "cart.py"
    editor.type(path, f"{INVENTED}HOME = os.sep\n", 1)
    assert [(one["title"], *new_texts(one)) for one in actions(editor, path, 2)] == [
        ("vglint: replace `parse` with `loads`", "loads"),
        ("vglint: suppress `phantom-symbol` here", "# vglint: ignore[phantom-symbol]\n"),
    ]
    (every,) = actions(editor, path, 0, only=["source.fixAll"])
    assert new_texts(every) == ["import json\nimport os\n\nDATA = json.parse('1')\nHOME = os.sep\n"]
    document, position = {"uri": path.as_uri()}, {"line": 2, "character": 13}
    hover = editor.ask("textDocument/hover", textDocument=document, position=position)
    assert hover["contents"]["value"].startswith("# phantom-symbol")
    assert actions(editor, path, 0) == []


def test_in_jsx_a_suppression_is_a_jsx_comment(repo, editor):
    path = repo.root / "Cart.tsx"
    repo.write({"package.json": '{"dependencies": {"react": "19"}}'})
    editor.type(path, "export const Cart = () => (\n  <p>\n    {totl}\n  </p>\n);\n", 1)
    assert new_texts(actions(editor, path, 2)[-1]) == [
        "    {/* vglint: ignore[undefined-name] */}\n"
    ]


def test_each_root_has_its_config_and_a_changed_one_is_read_again(repo, editor):
    other = Sandbox(repo.home / "other", repo.home)
    other.write({"vglint.toml": 'ignore = ["phantom-symbol"]\n'})
    assert editor.type(other.root / "cart.py", INVENTED, 1) == []
    assert codes(editor.type(repo.root / "cart.py", INVENTED, 1)) == ["phantom-symbol"]
    change = [{"uri": (other.root / "vglint.toml").as_uri(), "type": 2}]
    other.write({"vglint.toml": "ignor = []\n"})
    editor.tell("workspace/didChangeWatchedFiles", changes=change)
    complaint = editor.until(lambda message: message.get("method") == "window/showMessage")
    assert "`ignor`" in complaint["params"]["message"]
    other.write({"vglint.toml": ""})
    editor.tell("workspace/didChangeWatchedFiles", changes=change)
    assert wait_for(editor, other.root / "cart.py", ["phantom-symbol"])


NEOVIM_SCRIPT = """
vim.lsp.config("vglint", { cmd = COMMAND, filetypes = { "python" }, root_markers = { ".git" } })
vim.lsp.enable("vglint")
vim.cmd("edit cart.py")
vim.api.nvim_buf_set_lines(0, -1, -1, true, { "HOME = ('\U0001f600', os.sep)" })
assert(vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end))
local found = vim.diagnostic.get(0)[1]
io.stdout:write(found.code, " ", found.col)
vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.lsp.buf.code_action({ apply = true, filter = function(one) return one.isPreferred end })
assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == 0 end))
vim.cmd("write | quit")
"""


@pytest.mark.skipif(not shutil.which("nvim"), reason="needs Neovim 0.11 or later")
def test_neovim_shows_a_finding_and_applies_its_fix(repo):
    repo.write({"cart.py": "LIMIT = 1\n"})
    command = "{" + json.dumps([sys.executable, "-P", "-m", "vglint", "lsp"])[1:-1] + "}"
    (script := repo.home / "drive.lua").write_text(NEOVIM_SCRIPT.replace("COMMAND", command))
    editor = ["nvim", "--clean", "--headless", "--cmd", "filetype on", "-l", script]
    done = subprocess.run(editor, capture_output=True, text=True, timeout=150)
    assert (done.returncode, done.stdout) == (0, "undefined-name 16"), done.stderr
    assert (repo.root / "cart.py").read_text().startswith("import os\n\nLIMIT = 1\n")
