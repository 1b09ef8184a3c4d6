"""Files that the product imports, though their folder is named for examples or tooling."""

from vglint.index.index import Index, SourceFile
from vglint.index.mentions import mentions
from vglint.model.folders import roles_by_folder
from vglint.model.memo import once
from vglint.model.paths import folders_up
from vglint.model.roles import NOT_PRODUCTION, Role

_ASIDE = Role.EXAMPLE | Role.BENCHMARK | Role.TOOLING


def unless_shipped(file: SourceFile, by_folder: Role) -> Role:
    """A folder at the top of the project is taken at its word, which spares a search of it all."""
    if not by_folder or by_folder & ~_ASIDE:
        return by_folder
    folder = [one for one in folders_up(file.folder) if roles_by_folder(one)][-1]
    is_shipped = "/" in folder and file.path in _imported(file.index, folder, file.language)
    return Role.NONE if is_shipped else by_folder


@once
def _imported(index: Index, folder: str, language: str) -> set[str]:
    """By the production code beside the folder or below that, directly or through each other."""
    parent, _, name = folder.rpartition("/")
    pending = [
        file
        for file in _below(index, parent)
        if file.language == language and not roles_by_folder(file.folder)
        if mentions(file, name) and not file.roles & NOT_PRODUCTION
    ]
    reached: set[str] = set()
    for file in pending:
        targets = {one.target for one in file.imports if one.target} - reached
        inside = sorted(path for path in targets if path.startswith(f"{folder}/"))
        reached.update(inside)
        pending += filter(None, map(index.file, inside))
    return reached


def _below(index: Index, folder: str) -> list[SourceFile]:
    paths = [folder]
    for path in paths:
        paths += (f"{path}/{name}" for name in index.children(path))
    return [file for file in map(index.file, paths) if file and file.is_own]
