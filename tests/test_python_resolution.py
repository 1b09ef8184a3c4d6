"""Python's resolution, beyond what a fixture can show."""

import importlib
import os
import random

import pytest

from vglint.config.request import Request
from vglint.config.schema import Config
from vglint.engine.scan import Indexer
from vglint.engine.store import SummaryStore
from vglint.index.cache import Cache
from vglint.snapshot.worktree import WorkingTree

MODULES = [
    *("asyncio", "collections.abc", "concurrent.futures", "datetime", "json", "logging"),
    *("os", "re", "socket", "sqlite3", "sys", "typing", "unittest.mock"),
]
MANIFESTS = {
    "requirements.txt": "# web\nflask[async] >=3 ; os_name == 'nt'\n"
    "git+https://me:word@example.com/a/tally.git@v2\n",
    "pyproject.toml": '[project]\ndependencies = ["flask>=3",\n  "tally"]\n'
    '[tool.uv.sources]\ntally = { git = "https://example.com/a/tally.git@v2" }\n',
    "Pipfile": '[packages]\nflask = ">=3"\n'
    'tally = { git = "https://example.com/a/tally.git@v2" }\n',
    "setup.py": 'from setuptools import setup\nsetup(name="shop", install_requires=["flask>=3",\n'
    '    "tally @ https://example.com/a/tally.git@v2"])\n',
    "setup.cfg": "[options]\ninstall_requires = flask>=3\n"
    "    tally @ https://example.com/a/tally.git@v2\n",
    "environment.yml": "dependencies:\n  - flask>=3\n"
    '  - pip: ["tally @ https://example.com/a/tally.git@v2"]\n',
}


def test_the_standard_library_has_the_names_that_the_interpreter_has(folder):
    pairs = [
        (module, name)
        for module in MODULES
        for name in importlib.import_module(module).__dict__.get("__all__", ())
    ]
    real = "".join(f"from {module} import {name}\n" for module, name in pairs)
    invented = "".join(f"from {module} import conjure\n" for module in MODULES)
    folder.write({"real.py": real, "invented.py": invented})
    assert len(pairs) > 500
    assert folder.places("phantom-symbol") == [f"invented.py:{n + 1}" for n in range(len(MODULES))]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize("name", MANIFESTS)
def test_a_manifest_lists_versions_rows_and_sources(folder, name, saved):
    folder.write({name: saved(MANIFESTS[name])})
    request = Request(flags=Config())
    index = Indexer(SummaryStore(Cache(None)), os.environ).index(
        WorkingTree(folder.root, None), request
    )
    flask, tally = index.files[name].manifest.dependencies
    assert flask[:4] == ("flask", ">=3", 2, "")
    assert tally[:3] == ("tally", "", 3)
    assert tally.source.removeprefix("git+") == "https://example.com/a/tally.git@v2"


def test_a_damaged_manifest_crashes_nothing(folder):
    chance = random.Random(0)
    for number in range(120):
        name, text = chance.choice(list(MANIFESTS.items()))
        start = chance.randrange(len(text))
        damage = chance.choice(["", "[", "]", '"', "\n", "\\", "=", "{}", "\n  "])
        damaged = text[:start] + damage + text[start + chance.randrange(8) :]
        folder.write({f"p{number}/{name}": damaged, f"p{number}/app.py": "import os.pathlib\n"})
    assert len(folder.places("phantom-import")) == 120


@pytest.mark.parametrize(("is_ours", "places"), [(True, ["app.py:1"]), (False, [])])
def test_the_active_environment_counts_only_if_it_holds_the_project(
    folder, monkeypatch, is_ours, places
):
    site = folder.home / "env/lib/python3.12/site-packages"
    folder.write(
        {
            "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["tally"]\n',
            "app.py": "from tally import conjure\n",
            site / "tally.py": "def add_up(): ...\n",
        }
    )
    if is_ours:
        folder.write({site / "shop-1.0.dist-info/direct_url.json": '{"dir_info": {}}'})
    monkeypatch.setenv("VIRTUAL_ENV", str(folder.home / "env"))
    assert folder.places("phantom-symbol") == places
