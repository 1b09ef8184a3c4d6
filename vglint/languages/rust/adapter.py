"""The hooks that the engine calls."""

from vglint.languages.language import Language

LANGUAGE = Language(
    comment_kinds=(
        "line_comment",
        "block_comment",
    )
)
