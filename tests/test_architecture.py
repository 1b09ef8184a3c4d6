"""Which package may import which. The reasons are in docs/architecture.md."""

import ast
import re
from functools import cache
from importlib import import_module

import networkx

from tests.sandbox import CHECKOUT

# Each package may import only those in the layers before its own.
LAYERS = (
    "model",
    "secrets system snapshot",
    "config",
    "syntax",
    "index shell",
    "semantic",
    "languages",
    "packages",
    "engine",
    "api",
    "workspace checks",
    "journal judge kit",
    "report guard",
    "hosts",
    "vcs",
    "install serve",
    "claim skill learn",
    "cli",
    "__main__",
)
DEPTH = {package: depth for depth, layer in enumerate(LAYERS) for package in layer.split()}


def module_name(path):
    return ".".join(path.relative_to(CHECKOUT).with_suffix("").parts).removesuffix(".__init__")


@cache
def all_imports():
    """Type-only and function-level imports count like any other."""
    paths = [path for top in ("vglint", "checks") for path in (CHECKOUT / top).rglob("*.py")]
    modules, found = set(map(module_name, paths)), []
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                found += ((module_name(path), alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                above = [module_name(path.parents[node.level - 1])] if node.level else []
                source = ".".join([*above, *filter(None, [node.module])])
                inner = (f"{source}.{alias.name}" for alias in node.names)
                found += ((module_name(path), one if one in modules else source) for one in inner)
    return sorted(set(found))


def package_of(module):
    top, *rest = module.split(".")
    return "checks" if top == "checks" else rest[0] if top == "vglint" and rest else None


def test_packages_import_downwards():
    crossings = ((a, b) for a, b in all_imports() if package_of(b) not in (None, package_of(a)))
    assert [(a, b) for a, b in crossings if DEPTH[package_of(b)] >= DEPTH[package_of(a)]] == []


def test_no_files_form_a_circle():
    groups = networkx.strongly_connected_components(networkx.DiGraph(all_imports()))
    assert [sorted(group) for group in groups if len(group) > 1] == []


def test_rules_share_code_only_through_underscored_helpers():
    between = ((a, b) for a, b in all_imports() if package_of(b) == "checks")
    assert [(a, b) for a, b in between if package_of(a) != "checks" or "._" not in b] == []


def test_the_semantic_layer_knows_no_grammar():
    parsers = ("tree_sitter", "vglint.syntax.parsing")
    assert [(a, b) for a, b in all_imports() if package_of(a) == "semantic" and b in parsers] == []


def test_only_a_few_modules_start_processes():
    assert {module for module, name in all_imports() if name in ("subprocess", "git")} == {
        "vglint.snapshot.git",
        "vglint.system.processes",
        "vglint.vcs.repository",
        "vglint.serve.proxy",
        "vglint.serve.client",
    }


def test_the_api_offers_only_what_its_docs_show():
    shown = set(re.findall(r"\w+", (CHECKOUT / "docs/writing-rules.md").read_text("utf-8")))
    modules = map(import_module, map(module_name, (CHECKOUT / "vglint/api").glob("*.py")))
    assert [name for module in modules for name in module.__all__ if name not in shown] == []


def test_a_scan_with_no_cycle_loads_neither_networkx_nor_gitpython(repo, monkeypatch):
    repo.commit({"a.py": "import b\n", "b.py": "x = 1\n"})
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    loaded = set(re.findall(r"\| +([\w.]+)$", repo.spawn("check").err, re.MULTILINE))
    assert "vglint.index.cycles" in loaded
    assert loaded.isdisjoint({"networkx", "git"})
