"""The names that Vue's, Svelte's and Astro's compilers supply to a component's script."""

import re

from vglint.model.words import word_set
from vglint.syntax.source import Source

_MACROS = word_set(
    "defineProps defineEmits defineExpose defineOptions defineSlots defineModel withDefaults"
    " definePage defineOgImage Astro Fragment ImageMetadata"
)


def is_supplied_by_compiler(source: Source, name: str) -> bool:
    """A `$` marks a rune, a store's value or a macro. The markup may declare a name too."""
    if source.embedded is None:
        return False
    word = re.escape(name)
    in_markup = rf"""\bgenerics?=["'][^>]*?\b{word}\b|#snippet {word}\b"""
    return bool(
        name in _MACROS
        or name.startswith("$")
        or re.search(in_markup, source.embedded.rest)
        or re.search(rf"\$:[\s(]*(?:[\[{{][^=;]*?)?\b{word}\b[^=;\n]*=", source.content)
    )
