"""What each of a set of plugins defines for itself."""

from collections.abc import Iterable

from vglint.api import SourceFile, join, once
from vglint_checks.duplication._keeper import is_shared_place
from vglint_checks.duplication._member import Member
from vglint_checks.duplication._sketches import Sketch, sketches

_LEAST_FORMS = 3


@once
def is_hook(function: Member[Sketch]) -> bool:
    """Whether the files around it export this name too, each with its own body.

    Then a loader asks for the name, and two that agree do so by chance.
    """
    file = function.file
    if not function.definition.exported or function.definition.parent or is_shared_place(file):
        return False
    beside = (join(file.folder, name) for name in file.index.children(file.folder))
    parent = file.folder.rpartition("/")[0]
    across = (join(join(parent, name), file.name) for name in file.index.children(parent))
    return any(len(_forms(function, paths)) >= _LEAST_FORMS for paths in (beside, across))


def _forms(function: Member[Sketch], paths: Iterable[str]) -> set[bytes | None]:
    files = filter(None, map(function.file.index.file, paths))
    alike = (file for file in files if file.language == function.file.language)
    return {_exports(file).get(function.name) for file in alike} - {None}


@once
def _exports(file: SourceFile) -> dict[str, bytes]:
    functions = ((file.definitions[one.position], one.marks) for one in file.fact(sketches))
    return {one.name: marks for one, marks in functions if one.exported and not one.parent}
