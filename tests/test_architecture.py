"""Which package may import which. The reasons are in docs/architecture.md."""

import ast

import pytest

from tests.sandbox import CHECKOUT

MAY_IMPORT = {
    "model": "",
    "secrets": "model",
    "snapshot": "model",
    "config": "model snapshot",
    "languages": "model config",
    "index": "model secrets snapshot config languages",
    "engine": "model snapshot config languages index",
    "report": "model secrets index engine journal",
    "api": "model secrets config languages index engine",
    "journal": "model secrets",
    "judge": "model secrets",
    "guard": "model secrets snapshot config languages index engine journal judge",
    "hosts": "model languages guard",
    "kit": "",
    "server": "model guard hosts",
    "ops": "model secrets snapshot config languages index engine journal judge guard hosts"
    " kit server",
    "cli": "model snapshot config languages index engine report ops journal judge guard hosts"
    " kit server",
}


def imports_of(path):
    """The modules that a file imports when it runs."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    tree.body = [
        node
        for node in tree.body
        if not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING")
    ]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield "." * node.level + (node.module or "")


def all_imports(folder):
    return [(p, name) for p in sorted((CHECKOUT / folder).rglob("*.py")) for name in imports_of(p)]


@pytest.mark.parametrize("package", [p.parent.name for p in CHECKOUT.glob("vglint/*/__init__.py")])
def test_packages_import_downwards(package):
    allowed = {package, *MAY_IMPORT[package].split()}
    assert [
        (path.name, name)
        for path, name in all_imports(f"vglint/{package}")
        if name.startswith((".", "vglint_checks"))
        or (name.startswith("vglint.") and name.split(".")[1] not in allowed)
    ] == []


def is_helper(importer, relative_name):
    """Whether a relative import leads to an underscored module, or into an underscored package."""
    name = relative_name.lstrip(".")
    folder = importer.parents[len(relative_name) - len(name) - 1].relative_to(CHECKOUT)
    return any(part.startswith("_") for part in (*folder.parts, *name.split(".")))


def test_rules_use_only_the_public_api_and_their_helpers():
    assert [
        (path.name, name)
        for path, name in all_imports("checks")
        if name.startswith((".", "vglint"))
        and not name.startswith("vglint.api")
        and not (name.startswith(".") and is_helper(path, name))
    ] == []


def test_only_a_few_modules_start_processes():
    everything = all_imports("vglint") + all_imports("checks")
    starters = {
        path.relative_to(CHECKOUT).as_posix() for path, n in everything if n == "subprocess"
    }
    assert starters == {
        "vglint/snapshot/git.py",
        "vglint/ops/processes.py",
        "vglint/ops/proxy.py",
        "vglint/server/client.py",
    }
