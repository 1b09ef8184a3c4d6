"""What fixtures cannot show: the module cache, odd files and deep code."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vglint.languages.go.resolution import stdlib
from vglint.languages.go.resolution.mod_file import read_mod_file

RULES = "phantom-import,phantom-symbol,discarded-error"
GO_MOD = "module example.com/shop\n\nrequire github.com/Acme/queue v1.2.0\n"
MAIN = """package main

import (
	"github.com/Acme/queue"
	"github.com/Acme/queue/retries"
)

func main() {
	queue.Push()
	queue.Shove()
}
"""


def reported(repo):
    return [(one["rule"], one["location"]["row"]) for one in repo.findings("--select", RULES)]


def download(folder, release):
    for path, text in {
        "queue.go": "package queue\n\nfunc Push() error { return nil }\n",
        "retry/retry.go": "package retry\n",
    }.items():
        (folder / release / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / release / path).write_text(text)


@pytest.mark.parametrize(
    ("variable", "cache"), [("HOME", "go/pkg/mod"), ("GOPATH", "pkg/mod"), ("GOMODCACHE", "")]
)
def test_only_the_required_release_in_the_module_cache_is_read(repo, monkeypatch, variable, cache):
    monkeypatch.setenv(variable, str(repo.home))
    repo.write({"go.mod": GO_MOD, "main.go": MAIN})
    download(repo.home / cache, "github.com/!acme/queue@v1.1.0")
    assert reported(repo) == []

    download(repo.home / cache, "github.com/!acme/queue@v1.2.0")
    assert reported(repo) == [("phantom-import", 5), ("discarded-error", 9), ("phantom-symbol", 10)]


def test_a_fork_stands_in_for_the_module_that_it_replaces(repo):
    fork = "replace github.com/Acme/queue => example.com/fork v1.3.0\n"
    repo.write({"go.mod": GO_MOD + fork, "main.go": MAIN})
    download(repo.home / "go/pkg/mod", "example.com/fork@v1.3.0")
    assert ("phantom-symbol", 10) in reported(repo)


def test_a_workspace_that_git_ignores_still_counts(repo):
    repo.write(
        {
            ".gitignore": "go.work\n",
            "go.work": "use ./a\nuse ./b\n",
            "a/go.mod": "module example.com/a\n",
            "a/a.go": "package a\n",
            "b/go.mod": "module example.com/b\n",
            "b/b.go": 'package b\n\nimport "example.com/a"\n\nvar _ = a.Absent\n',
        }
    )
    assert reported(repo) == [("phantom-symbol", 5)]


def test_a_byte_order_mark_and_crlf_change_nothing(repo):
    download(repo.home / "go/pkg/mod", "github.com/!acme/queue@v1.2.0")
    files = {"go.mod": GO_MOD, "main.go": MAIN}
    repo.write(files)
    clean = reported(repo)
    repo.write({name: "\ufeff" + text.replace("\n", "\r\n") for name, text in files.items()})
    assert reported(repo) == clean != []


def test_long_chains_of_declarations_are_given_up_quietly(repo):
    aliases = "".join(f"type T{n + 1} = T{n}\n" for n in range(2000))
    copies = "".join(f"v{n + 1} := v{n}\n" for n in range(2000))
    body = f"func f(v0 T0, far T2000) {{\nv0.Save()\nfar.Save()\n{copies}v2000.Save()\n}}\n"
    repo.write({"a.go": f"package a\ntype T0 interface{{ Save() error }}\n{body}{aliases}"})
    assert reported(repo) == [("discarded-error", 4)]


class OneFile:
    def __init__(self, text):
        self.memo, self.read = {}, lambda _path: text


WORDS = 'module require replace use go ( ) => // ./a a v1 " \n'


@given(st.lists(st.sampled_from(WORDS.split(" "))))
def test_any_go_mod_is_read_with_rows_that_exist(words):
    text = " ".join(words)
    parsed = read_mod_file(OneFile(text), "go.mod")
    assert parsed.module or parsed.problem
    assert 1 <= parsed.problem_row <= text.count("\n") + 1
    assert all(one.version in text.split("\n")[one.row - 1] for one in parsed.requires)


@pytest.mark.parametrize("variable", ["GOROOT", "PATH"])
def test_a_newer_installed_go_extends_the_table(repo, monkeypatch, variable):
    release, root = stdlib.table().release + 1, repo.home / "toolchain"
    imports = 'import (\n\t"strings"\n\t"ulid"\n\t"left/pad"\n)\n'
    uses = "var _ = strings.Chop\nvar _ = strings.Invented\nvar _, _ = ulid.New, pad.Left\n"
    repo.write(
        {"go.mod": f"module shop.dev/a\n\ngo 1.{release}\n", "a.go": f"package a\n{imports}{uses}"}
    )
    monkeypatch.delenv("GOROOT", raising=False)
    before = f"{root}/bin{os.pathsep}{os.environ['PATH']}"
    monkeypatch.setenv(variable, str(root) if variable == "GOROOT" else before)
    (root / "bin").mkdir(parents=True)
    (root / "bin/go").touch()
    assert reported(repo) == [("unchecked-imports", 1)]

    (root / "api").mkdir()
    (root / f"api/go1.{release}.txt").write_text(
        "pkg strings, func Chop(string) string #1\npkg ulid, func New() ULID #2\n"
    )
    assert reported(repo) == [("phantom-import", 5), ("phantom-symbol", 8)]
