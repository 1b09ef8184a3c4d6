"""vglint and its plugins, installed by the real pip."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.samples import ONE_OF_EACH
from tests.sandbox import CHECKOUT, Sandbox

PLUGIN_MANIFEST = """\
[project]
name = "house-rules"
version = "1"
entry-points."vglint.checks".house = "house_rules"
"""


def pip(command, *arguments):
    offline = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]
    subprocess.run([sys.executable, "-m", "pip", command, *offline, *arguments], check=True)


@pytest.fixture
def site(folder, monkeypatch):
    path = folder.home / "site"
    monkeypatch.setenv("PYTHONPATH", str(path))
    return path


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_installed_copy_scans_from_outside_the_checkout(folder, site, way):
    copy = Sandbox(folder.home / "copy", folder.home)
    for name in ("vglint", "checks", "bin"):
        shutil.copytree(CHECKOUT / name, copy.root / name, ignore=lambda *_: ["__pycache__"])
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(CHECKOUT / name, copy.root)
    if way == "wheel":
        pip("wheel", "--wheel-dir", folder.home, copy.root)
        pip("install", "--target", site, *folder.home.glob("*.whl"))
    else:
        copy.git("init", "-q")
        copy.commit()
        pip("install", "--target", site, f"git+{copy.root.as_uri()}")
    folder.write(ONE_OF_EACH)

    done = subprocess.run([site / "bin/vglint", "check"], capture_output=True, text=True)

    assert done.stdout.endswith("Checked 4 files: 4 warnings.\n"), done.stderr
    for source, installed in (("vglint", "vglint"), ("checks", "vglint_checks")):
        assert names_in(site / installed) == names_in(CHECKOUT / source)


def names_in(package):
    return {p.relative_to(package) for p in package.rglob("*.*") if p.suffix != ".pyc"}


def test_plugin_from_the_docs(folder, site):
    page = (CHECKOUT / "docs/writing-rules.md").read_text(encoding="utf-8")
    code = re.search(r"^````python\n(.*?)^````", page, flags=re.MULTILINE | re.DOTALL)[1]
    plugin = Sandbox(folder.home / "plugin", folder.home)
    plugin.write({"pyproject.toml": PLUGIN_MANIFEST, "house_rules.py": code})
    folder.write({"app.py": "import time\ntime.sleep(1)\n"})
    assert folder.spawn("check").status == 0

    pip("install", "--target", site, plugin.root)

    assert folder.spawn("check", "--select", "house").out.startswith(
        "app.py:2:1: warning[no-sleep]"
    )
    assert "## Why it matters" in folder.spawn("rule", "no-sleep").out

    (site / "house_rules.py").write_text(code.replace('"call"', '"no_such_kind"'))
    crashed = folder.spawn("check", "--exit-zero")
    assert crashed.status == 2
    assert "`no-sleep` crashed on app.py: LookupError" in crashed.err
    assert folder.spawn("check", "--ignore", "no-sleep").status == 0

    (site / "house_rules.py").write_text("import missing_module")
    assert "plugin `house` failed to load" in folder.spawn("check").err
