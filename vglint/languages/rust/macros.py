"""What becomes of the code in a macro's arguments."""

import re

from tree_sitter import Node

from vglint.languages.source import Source

_QUOTING = re.compile(rb"(?:quote|quote_spanned|stringify)!\s*\Z")


def is_quoted(source: Source, token: Node) -> bool:
    """Whether a macro turns a token into data, so that it does not run here."""
    group = source.enclosing(token, "token_tree")
    while group is not None:
        if _QUOTING.search(source.data, max(0, group.start_byte - 20), group.start_byte):
            return True
        group = source.enclosing(group, "token_tree")
    return False
