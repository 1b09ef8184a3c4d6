"""How to bring in a name that Rust code uses without binding it."""

from collections import Counter

from vglint.index.index import SourceFile
from vglint.languages.rust.resolution import standard
from vglint.languages.rust.resolution.places import places_of_crate
from vglint.languages.rust.resolution.suggestions import elsewhere
from vglint.languages.rust.types.namespaces import names_of

HABITS = {"True": "true", "False": "false", "null": "None", "nil": "None", "this": "self"}


def import_advice(file: SourceFile, name: str) -> str:
    """The crate's own item comes first, then its habit, then the standard library."""
    if (place := names_of(file).places.get(0)) is None:
        return ""
    uses = (use for one in places_of_crate(place) for use in one.uses.get(name, ()))
    usual = Counter("::".join(use.path) for use in uses if use.path[0] not in ("self", "super"))
    path = elsewhere(place, place, name) or max(usual, key=usual.__getitem__, default="")
    path = path or (standard.path_of(name) if name[0].isupper() else "")
    return path and f"add `use {path};`"
