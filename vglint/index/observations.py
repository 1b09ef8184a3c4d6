"""What a result took from outside its snapshot, so that it can be reused while that holds."""

import os
from collections.abc import Mapping

from msgspec import Struct

from vglint.model.text import digest
from vglint.snapshot.project import Project, ignore_test
from vglint.snapshot.stamps import Stamp, stamp_of


class Observations(Struct):
    stamps: dict[str, Stamp | None] = {}
    """By path: absolute, or relative to the project root."""
    variables: dict[str, str] = {}
    """Digests of the values, which may be secret."""
    ignored: dict[str, bool] = {}
    is_fleeting: bool = False
    """Whether the result also rests on something that cannot be checked, such as the clock."""

    def hold(self, project: Project, variables: Mapping[str, str]) -> bool:
        root, ignores = str(project.root), ignore_test(project)
        return (
            not self.is_fleeting
            and all(digest(variables.get(name, "")) == was for name, was in self.variables.items())
            and all(stamp_of(os.path.join(root, path)) == was for path, was in self.stamps.items())
            and all(ignores(path) == was for path, was in self.ignored.items())
        )
