"""The hooks that the engine calls."""

from vglint.languages.language import Language

LANGUAGE = Language(comment_kinds=("comment",))
