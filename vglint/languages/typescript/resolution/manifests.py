"""What a manifest declares, or why it cannot be read."""

from __future__ import annotations

import re
from collections.abc import Iterator

from vglint.index.index import Index
from vglint.languages.typescript.json_files import json_at, table
from vglint.languages.typescript.packages import DEPENDENCY_FIELDS, MANIFESTS, package_at
from vglint.languages.typescript.resolution.workspaces import PNPM_WORKSPACE
from vglint.model.resolution import Dependency, Manifest

# The last form is npm's shorthand for a repository on GitHub.
_ADDRESS = re.compile(
    r"(?:git(?:\+\w+|hub|lab)?|bitbucket|gist|https?|ssh):|git@|\w[\w.-]*/[\w.-]+"
)
_KEY = re.compile(r"""(?<![\w@/.-])([\w@/.-]++)["']?\s*+:""")


def manifest(index: Index, path: str) -> Manifest:
    name = path.rpartition("/")[2]
    document = json_at(index, path)
    if document.problem:
        return Manifest((), document.problem, document.problem_row)
    fields = table(document.value)
    if name == PNPM_WORKSPACE:
        sections = {"catalog": fields.get("catalog"), **table(fields.get("catalogs"))}
    elif name in MANIFESTS:
        sections = {field: package_at(index, path).table(field) for field in DEPENDENCY_FIELDS}
    else:
        return Manifest()
    return Manifest(tuple(_dependencies(index.read(path) or "", sections)))


def _dependencies(text: str, sections: dict[str, object]) -> Iterator[Dependency]:
    keys = [
        (key, row) for row, line in enumerate(text.split("\n"), 1) for key in _KEY.findall(line)
    ]
    for section, entries in sections.items():
        start = next((at for at, (key, _) in enumerate(keys) if key == section), 0)
        rows = dict(reversed(keys[start:]))
        for name, version in table(entries).items():
            if isinstance(version, str):
                source = version if _ADDRESS.match(version) else ""
                registry = None if ":" in version or version.startswith((".", "/")) else ""
                is_locked = section != "peerDependencies" and section in DEPENDENCY_FIELDS
                yield Dependency(name, version, rows.get(name, 1), source, registry, is_locked)
