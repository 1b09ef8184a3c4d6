"""What was probably meant by a name that a module lacks."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from vglint.index.index import SourceFile
from vglint.index.tables import Table
from vglint.languages.python.names.namespace import namespace
from vglint.languages.python.names.versions import ANY_VERSION
from vglint.languages.python.resolution.declared import declared_for
from vglint.languages.python.resolution.distributions import squashed
from vglint.languages.python.resolution.layout import import_name
from vglint.languages.python.resolution.members import lacks, public_names
from vglint.languages.python.resolution.modules import Home, Module
from vglint.languages.python.resolution.tables import data_table
from vglint.model.errors import nearest_name
from vglint.syntax.dialects import PYTHON


def advise(file: SourceFile, module: Module, name: str, written: str) -> tuple[str, str]:
    """A suggestion, after `written` if the file reaches the module so, or else other advice."""
    index, versions = file.index, declared_for(file.index, file.folder).versions
    prefix = f"{written}." if written else ""
    if module.home is Home.STANDARD:
        if meant := data_table("mistakes").get(f"{module.name}.{name}"):
            owner, _, member = meant[0].rpartition(".")
            return (prefix + member if owner == module.name else meant[0]), ""
        if not lacks(index, module, name, ANY_VERSION):
            return "", "it is in no version of Python that the project allows; use its replacement"
    elif module.home is Home.PROJECT and len(homes := _definers.find(index, PYTHON, name)) == 1:
        home = homes[0][0].path
        return "", f"import it from `{import_name(index, home)}` ({home})"
    if module.name == "collections" and name[:1].isupper():
        return f"collections.abc.{name}", ""
    similar = similar_name(name, public_names(index, module, versions))
    return similar and prefix + similar, ""


def similar_name(name: str, candidates: Collection[str]) -> str:
    public = [one for one in sorted(candidates) if name.startswith("_") or not one.startswith("_")]
    rewritten = (one for one in sorted(candidates) if squashed(one) == squashed(name))
    return next(rewritten, None) or nearest_name(name, public, 0.7) or ""


@Table
def _definers(file: SourceFile) -> Iterator[tuple[str, None]]:
    """The files that define each name themselves."""
    names = file.fact(namespace)
    return ((name, None) for name in names.defined.difference(names.origins))
