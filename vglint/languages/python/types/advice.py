"""How to bring in a name that Python code uses without binding it."""

from collections import Counter

from vglint.index.index import Index, SourceFile
from vglint.languages.python.names.statements import imported
from vglint.languages.python.resolution.layout import import_name
from vglint.languages.python.resolution.stdlib import standard_names as standard_modules
from vglint.languages.python.types.namespaces import standard_names
from vglint.model.memo import once
from vglint.syntax.dialects import PYTHON

HABITS = {
    "true": "True",
    "false": "False",
    "null": "None",
    "nil": "None",
    "undefined": "None",
    "this": "self",
    "push": "append add",
    "add": "append",
    "append": "add",
    "length": "__len__",
    "size": "__len__",
    "contains": "__contains__",
    "includes": "__contains__",
    "has": "__contains__",
    "has_key": "__contains__",
    "trim": "strip",
    "toLowerCase": "lower",
    "toUpperCase": "upper",
    "indexOf": "index find",
    "entries": "items",
    "iteritems": "items",
    "listdir": "iterdir",
    "delete": "remove pop unlink",
}
_OFTEN_TAKEN_FROM = (
    "typing pathlib dataclasses collections datetime enum functools itertools operator contextlib"
    " abc decimal uuid unittest.mock"
)


def import_advice(file: SourceFile, name: str) -> str:
    """The project's own habit comes first, then its own definition, then the standard library."""
    index = file.index
    if statement := _usual_imports(index).get(name):
        return f"add `{statement}`"
    for other in index.files_in(PYTHON):
        if other is not file and any(d.name == name and not d.parent for d in other.definitions):
            return f"add `from {import_name(index, other.path)} import {name}`"
    if name in standard_modules():
        return f"add `import {name}`"
    for module in _OFTEN_TAKEN_FROM.split():
        if (names := standard_names(index, module)) and name in names.exports():
            return f"add `from {module} import {name}`"
    return ""


@once
def _usual_imports(index: Index) -> dict[str, str]:
    counts: Counter[tuple[str, str]] = Counter()
    for file in index.files_in(PYTHON):
        for one in file.fact(imported).statements:
            for name, bound in zip(one.names or [""], one.bound, strict=False):
                line = f"from {one.module} import {name}" if name else f"import {one.module}"
                is_renamed = bound != name if name else one.is_aliased
                if not one.module.startswith("."):
                    counts[bound, f"{line} as {bound}" if is_renamed else line] += 1
    return dict(sorted(counts, key=lambda key: (counts[key], key)))
