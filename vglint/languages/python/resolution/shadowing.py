"""Files that are imported in place of a standard module or the test runner."""

from __future__ import annotations

from vglint.index.index import Index, SourceFile
from vglint.languages.python.names.statements import imported
from vglint.languages.python.programs import program_signs
from vglint.languages.python.resolution.declared import declared_for
from vglint.languages.python.resolution.layout import is_package, is_project, pytest_roots
from vglint.languages.python.resolution.stdlib import lifetime, standard_module, standard_names
from vglint.model.paths import folders_up, join

_RUNNERS = ("pytest", "_pytest", "pluggy")
_RUNNERS_IF_DECLARED = ("coverage", "hypothesis", "mock", "nose", "nose2", "tox")
# Built in or loaded before the path is searched, or else of no use to any program.
_SAFE = frozenset(
    {"abc", "atexit", "builtins", "codecs", "encodings", "errno", "faulthandler", "gc", "io"}
    | {"itertools", "marshal", "os", "posix", "pwd", "site", "stat", "sys", "time"}
    | {"antigravity", "idlelib", "test", "this", "turtledemo"}
)


def shadowed_module(file: SourceFile) -> str:
    """The name of the module that a file hides; empty if it hides none."""
    path = file.folder if file.name == "__init__.py" else file.path.removesuffix(".py")
    folder, _, name = path.rpartition("/")
    is_runner = name in _RUNNERS or name in _RUNNERS_IF_DECLARED
    if not is_runner and (name not in standard_names() or name in _SAFE or name.startswith("_")):
        return ""
    index, declared = file.index, declared_for(file.index, folder)
    if is_runner:
        is_used = name in _RUNNERS or name in declared.distributions
        is_real = is_used and declared.built.isdisjoint((name, name.lstrip("_")))
    else:
        standard = standard_module(index.environment, name)
        is_real = standard is not None and lifetime(standard).meets(declared.versions)
    return name if is_real and _comes_first(index, folder) else ""


def _comes_first(index: Index, folder: str) -> bool:
    if is_package(index, folder):
        return False
    if not folder or is_project(index, folder):
        return True
    if any(folder in pytest_roots(index, above) for above in folders_up(folder)):
        return True
    children = (index.file(join(folder, name)) for name in index.children(folder))
    files = [file for file in children if file and file.name.endswith(".py")]
    if any(file.name.startswith("test_") or file.name == "conftest.py" for file in files):
        return True
    # A namespace package's programs are run with `-m`, which leaves their folder off the path.
    own_name = folder.rpartition("/")[2]
    modules = (one.module for file in files for one in file.fact(imported).statements)
    is_namespace = any(one.startswith(".") or own_name in one.split(".") for one in modules)
    return not is_namespace and any(file.fact(program_signs).is_program for file in files)
