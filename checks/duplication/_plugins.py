"""What each of a set of plugins defines for itself."""

from collections import defaultdict

from vglint.api import Index, SourceFile, once
from vglint.model.paths import join

from ._canonical_copy import is_shared_place
from ._member import Member
from ._sketches import Sketch, sketches

_LEAST_FORMS = 3


@once
def is_hook(function: Member[Sketch]) -> bool:
    """Whether the files around it export this name too, each with its own body.

    Then a loader asks for the name, and two that agree do so by chance.
    """
    file = function.file
    if not function.definition.exported or function.definition.parent or is_shared_place(file):
        return False
    index, parent = file.index, file.folder.rpartition("/")[0]
    beside = _forms(index, file.language, file.folder, "")
    across = _forms(index, file.language, parent, file.name)
    return any(len(forms.get(function.name, ())) >= _LEAST_FORMS for forms in (beside, across))


@once
def _forms(index: Index, language: str, folder: str, name: str) -> dict[str, set[bytes]]:
    """The bodies of each export of a folder's files, or of the file so named in each subfolder."""
    forms = defaultdict(set)
    for child in index.children(folder):
        file = index.file(join(folder, child, name) if name else join(folder, child))
        if file and file.language == language and not file.is_plainly_a_test:
            for export, marks in _exports(file).items():
                forms[export].add(marks)
    return forms


def _exports(file: SourceFile) -> dict[str, bytes]:
    functions = ((file.definitions[one.position], one.marks) for one in file.fact(sketches))
    return {one.name: marks for one, marks in functions if one.exported and not one.parent}
