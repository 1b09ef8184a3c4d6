"""Judging an import of a package from outside the project."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from vglint.index.index import Index, SourceFile
from vglint.index.tables import Table
from vglint.languages.platforms import is_supplied, platforms_of
from vglint.languages.python.manifests.contents import canonical
from vglint.languages.python.names.statements import Statement, imported
from vglint.languages.python.names.tweaks import ANY_NAME, tweaks
from vglint.languages.python.names.versions import allowed_by
from vglint.languages.python.resolution.declared import (
    Declared,
    declared_anywhere,
    declared_for,
)
from vglint.languages.python.resolution.distributions import (
    is_well_known,
    likely_modules,
    possible_modules,
    resembles,
    squashed,
    well_known_modules,
)
from vglint.languages.python.resolution.installed import (
    installed_module,
    is_linked,
    modules_of,
    site_packages,
)
from vglint.languages.python.resolution.layout import (
    import_name,
    is_package,
    places,
    search_path,
)
from vglint.languages.python.resolution.recipes import (
    installed_by_commands,
    installed_by_recipes,
    locked,
)
from vglint.languages.python.resolution.stdlib import standard_names
from vglint.languages.python.resolution.unseen import may_appear
from vglint.model.errors import nearest_name
from vglint.model.memo import once
from vglint.model.paths import folders_up, join
from vglint.model.resolution import Absence, Loading, Reason
from vglint.model.roles import Role
from vglint.syntax.dialects import NOTEBOOK, PYTHON

_BUILD_TOOLS = frozenset(
    {"flit-core", "hatchling", "pdm-backend", "poetry-core", "uv-build", "wheel"}
)


def undeclared(
    file: SourceFile, name: str, statement: Statement, *, is_needed: bool = False
) -> Absence | None:
    """For a top-level module that neither the project nor the standard library has.

    With `is_needed`, it is judged as if the code could not do without it.
    """
    index, declared = file.index, declared_for_file(file)
    if not declared.manifest or not declared.is_complete or squashed(name) in declared.possible:
        return None
    if name == "typing_extensions" and statement.loading is Loading.ERASED:
        return None
    if _is_supplied(file, declared, name) or (
        not is_needed and _is_arranged_for(file, name, statement)
    ):
        return None
    if _is_recorded(index, declared, name) or _may_be_ours(index, file.folder, name):
        return None
    if (
        file.roles & Role.EXAMPLE or file.dialect == NOTEBOOK
    ) and name.lower() in well_known_modules():
        return None
    if _is_remarked_on(index, declared, name):
        return None
    meant = _meant(index, file.folder, declared, name)
    if not meant and _resembles_a_dependency(index, declared, name):
        return None
    if _is_at_hand(index, file.folder, declared, name):
        return Absence(Reason.TRANSITIVE, name, declared.manifest)
    if name in standard_names():
        advice = "it is in no version of Python that the project allows; use its replacement"
        return Absence(Reason.NO_SUCH_MODULE, name, advice=advice)
    is_plausible = _may_come_along(index, file.folder, declared, name)
    reason = Reason.PERHAPS_TRANSITIVE if is_plausible else Reason.UNDECLARED
    return Absence(reason, name, declared.manifest, meant)


@once
def declared_for_file(file: SourceFile) -> Declared:
    declared, script = declared_for(file.index, file.folder), file.fact(tweaks).script
    if file.dialect == NOTEBOOK:
        installed = installed_by_commands("\n".join(file.lines)) | {
            "ipython",
            "ipykernel",
            "google-colab",
        }
        return replace(declared, distributions=declared.distributions | installed)
    if script is None:
        return declared
    python = file.fact(tweaks).script_python
    return replace(
        declared,
        distributions=declared.distributions.union(map(canonical, script)),
        manifest=file.path,
        is_complete=ANY_NAME not in script,
        versions=allowed_by(python) if python else declared.versions,
    )


def _is_supplied(file: SourceFile, declared: Declared, name: str) -> bool:
    place = (file.index, file.folder, PYTHON, declared.distributions)
    on_path = {folder for one in platforms_of(*place) for folder in one.folders.split()}
    holders = (one.rpartition("/")[2] for one in places(file.index).get(name, ()))
    return is_supplied(*place, name) or not on_path.isdisjoint(holders)


def _is_arranged_for(file: SourceFile, name: str, statement: Statement) -> bool:
    """Whether the file or a conftest.py checks for the module, fakes it or extends the path."""
    conftests = map(file.index.file, file.index.above(file.folder, "conftest.py"))
    for one in (file, *filter(None, conftests)):
        found = one.fact(tweaks)
        # A test may write a module, put its folder on the path, and then import it.
        may_be_written = found.extends_path and statement.loading is Loading.LAZY
        row = found.leaves_project_at
        may_be_outside = row is not None and (one is not file or row <= statement.span.row)
        if may_be_outside or may_be_written or name in found.probed:
            return True
    if _may_be_made_by_the_test(file, name, statement):
        return True
    statements = file.fact(imported).statements
    return any(one.is_optional and one.module.partition(".")[0] == name for one in statements)


def _may_be_made_by_the_test(file: SourceFile, name: str, statement: Statement) -> bool:
    if statement.loading is not Loading.LAZY or Role.TEST not in file.roles:
        return False
    written = rf"""["']{name}(?:\.py["']|["'][ ,/)]+["']\w+\.py|/\w+\.py)"""
    return bool(re.search(written, file.index.read(file.path) or ""))


def _is_remarked_on(index: Index, declared: Declared, name: str) -> bool:
    """A comment in the manifest says that something else provides the module."""
    provided = r"pre-?installed|provided by|supplied by|ships with|bundled with"
    comments = re.findall(r"#.*", index.read(declared.manifest) or "")
    return any(name in re.findall(r"\w+", one) and re.search(provided, one) for one in comments)


@once
def _is_recorded(index: Index, declared: Declared, name: str) -> bool:
    """Whether the environment says that a declared distribution installed the module."""
    return any(name in _installed_by(index, declared, one) for one in declared.distributions)


@once
def _resembles_a_dependency(index: Index, declared: Declared, name: str) -> bool:
    """One whose modules are not known, and that nothing imports by its own name."""
    return any(
        resembles(name, one)
        and not _installed_by(index, declared, one)
        and _imported.rows(index, PYTHON).keys().isdisjoint(likely_modules(one))
        for one in declared.distributions
    )


def _installed_by(index: Index, declared: Declared, distribution: str) -> frozenset[str]:
    site = site_packages(index.environment, declared)
    return modules_of(index.environment, site, distribution) if site else frozenset()


@once
def _may_be_ours(index: Index, folder: str, name: str) -> bool:
    holders = places(index).get(name, ())
    # PYTHONPATH may hold any folder, but one that is a package is put there only on purpose.
    if any(not is_package(index, one) or one in folders_up(folder) for one in holders):
        return True
    if holders and _extending_path.rows(index, PYTHON):
        return True
    if any(_is_mapped(index, above, name) for above in folders_up(folder)):
        return True
    if squashed(name) in installed_by_recipes(index, folder):
        return True
    return may_appear(index, dict.fromkeys([folder, *search_path(index, folder)]), name)


def _is_mapped(index: Index, folder: str, name: str) -> bool:
    """Whether setuptools gives the name to a folder that has another."""
    pattern = rf"""package[-_]dir\b[^}}\[]{{0,400}}?\b{name}["']?\s*[=:]"""
    texts = (index.read(join(folder, one)) for one in ("pyproject.toml", "setup.cfg", "setup.py"))
    return any(text and re.search(pattern, text) for text in texts)


def _is_at_hand(index: Index, folder: str, declared: Declared, name: str) -> bool:
    environment = index.environment
    if (site := site_packages(environment, declared)) and (
        installed_module(environment, site, name) or is_linked(environment, site, name)
    ):
        return True
    return squashed(name) in _used_elsewhere(index) or any(
        squashed(name) in locked(index, above) for above in folders_up(folder)
    )


def _may_come_along(index: Index, folder: str, declared: Declared, name: str) -> bool:
    """Whether the module is a popular one, and nothing says what the dependencies bring."""
    return (
        name.lower() in well_known_modules()
        and not all(map(is_well_known, declared.distributions - _BUILD_TOOLS))
        and not site_packages(index.environment, declared)
        and not any(locked(index, above) for above in folders_up(folder))
    )


@once
def _meant(index: Index, folder: str, declared: Declared, name: str) -> str:
    if packages := [one for one in places(index).get(name, ()) if is_package(index, one)]:
        return import_name(index, join(min(packages), name))
    if canonical(name) in declared.distributions:
        return min(likely_modules(canonical(name)), key=len)
    if name.lower() in well_known_modules():  # `lxml` is no slip for `xml`.
        return ""
    roots = set(search_path(index, folder))
    own = (one for one, holders in places(index).items() if not roots.isdisjoint(holders))
    familiar = {*own, *standard_names(), *(declared.likely & well_known_modules().keys())}
    others = () if _resembles_a_dependency(index, declared, name) else declared.likely
    return nearest_name(name, {*familiar, *others} - {name}, 0.85) or ""


@once
def _used_elsewhere(index: Index) -> frozenset[str]:
    return frozenset().union(*map(possible_modules, declared_anywhere(index)))


@Table
def _imported(file: SourceFile) -> Iterator[tuple[str, None]]:
    tops = {one.module.partition(".")[0].lower() for one in file.fact(imported).statements}
    return ((top, None) for top in tops)


@Table
def _extending_path(file: SourceFile) -> Iterator[tuple[None, None]]:
    if file.fact(tweaks).extends_path:
        yield None, None
