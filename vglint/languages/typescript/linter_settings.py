"""The checks that a project's own linter is told not to make."""

import re

from vglint.index.index import Index, SourceFile
from vglint.model.memo import once
from vglint.model.paths import folders_up, join

_CONFIGS = {
    ".eslintrc": "eslint",
    "eslint.config.": "eslint",
    ".oxlintrc": "eslint",
    "biome.json": "biome",
}
_SWITCHED_OFF = re.compile(r"""([\w-]+)["']?\s*:\s*\[?\s*(?:["']?off\b|0\b)""")
# Settings may be a program, so the files that an entry is for are told by the list before it.
_FILES = re.compile(r"""\b(?:files|includes?)["']?\s*:\s*\[([^\]]*)""")
_NOT_PRODUCTION = re.compile(r"test|spec|stor(?:y|ies)|scripts?|config|e2e|\.d\.ts|\.[cm]?js\b")


def switched_off(file: SourceFile) -> set[str]:
    """As markers. An entry that is only for tests or tools does not count."""
    return {
        marker for folder in folders_up(file.folder) for marker in _in_folder(file.index, folder)
    }


@once
def _in_folder(index: Index, folder: str) -> set[str]:
    found = set()
    for name in index.children(folder):
        for tool in (tool for start, tool in _CONFIGS.items() if name.startswith(start)):
            text = index.read(join(folder, name)) or ""
            for entry in _SWITCHED_OFF.finditer(text):
                lists = _FILES.findall(text, 0, entry.start())
                patterns = lists[-1].split(",") if lists else []
                if not patterns or not all(
                    _NOT_PRODUCTION.search(one) for one in patterns if one.strip()
                ):
                    found.add(f"{tool}:{entry[1]}")
    return found
