"""Code that an attribute macro rewrites, and that so need not compile as it stands."""

from vglint.index.index import SourceFile
from vglint.languages.rust.types.items import attributed
from vglint.semantic.language import Failure, source_of

_ITEMS = (
    *("function_item", "impl_item", "trait_item", "mod_item", "struct_item", "enum_item"),
    *("type_item", "const_item", "static_item", "foreign_mod_item"),
)


def is_guarded(file: SourceFile, offset: int, failure: Failure) -> bool:
    source = source_of(file)
    item = source.node_at(offset, *_ITEMS)
    while item:
        if any(one == item and how.is_rewritten for one, how in attributed(source, item.parent)):
            return True
        item = source.enclosing(item, *_ITEMS)
    return False
