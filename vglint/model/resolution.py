"""What imports and names resolve to, in the same words for every language.

Resolution answers found, absent or unknown. Only absence has a record here, since only it is
ever reported.
"""

from enum import Enum, auto
from typing import NamedTuple

from vglint.model.span import Span


class Loading(Enum):
    """When an import takes effect."""

    EAGER = auto()
    LAZY = auto()
    """After its module has loaded: inside a function, or through `import()`."""
    ERASED = auto()
    """Never: only a type checker reads it."""


class Reason(Enum):
    NO_SUCH_MODULE = auto()
    """The project, standard library or installed package that would hold it does not."""
    UNDECLARED = auto()
    """No manifest that applies names the package, and nothing else is known."""
    TRANSITIVE = auto()
    """Undeclared, but installed, locked or elsewhere in the repository: it is no invention."""
    PERHAPS_TRANSITIVE = auto()
    """Undeclared, but well known, and with no lock file a dependency may bring it."""
    OPTIONAL = auto()
    """Undeclared and unknown, in code that can do without it. Only a change asks for this."""


class Absence(NamedTuple):
    reason: Reason
    name: str
    """The missing module, or the package to declare."""
    manifest: str = ""
    """Where it would be declared."""
    suggestion: str = ""
    """What was probably meant, as the file would write it."""
    advice: str = ""
    """A better fix than any suggestion, such as moving a dependency."""


class Import(NamedTuple):
    """With neither `target` nor `absence`, it is outside the project, or unknown."""

    specifier: str
    span: Span
    loading: Loading = Loading.EAGER
    target: str | None = None
    """The project's file; in Go, the package's folder."""
    absence: Absence | None = None


class MissingName(NamedTuple):
    """A name taken from a module that certainly lacks it."""

    name: str
    span: Span
    module: str
    """As the file calls it. Empty if the name is of a module that the project lacks."""
    suggestion: str = ""
    """The member that was probably meant, as the file would write it: `json.loads`."""
    advice: str = ""
    """A better fix than any suggestion, such as exporting a private name."""


class Gap(NamedTuple):
    """A whole kind of check that is off for a file that needs it."""

    what: str
    why: str
    cure: str

    @classmethod
    def of_manifest(cls, name: str) -> "Gap":
        return cls("imports of packages", f"no {name} lists them", f"add a {name}")


class Dependency(NamedTuple):
    name: str
    version: str
    """The constraint, as written."""
    row: int
    source: str = ""
    """The git or URL address, if it does not come from the registry or the repository."""
    registry: str | None = ""
    """Cargo's name for its registry, if not the default. None if it comes from a folder, or from
    somewhere that vglint does not know."""
    is_locked: bool = True
    """Whether a lock file would list it, as it does not a build tool or a peer."""


class Manifest(NamedTuple):
    dependencies: tuple[Dependency, ...] = ()
    """Only those that this very file declares."""
    problem: str = ""
    """Why it cannot be read, without quoting it. What it declares is then unknown."""
    problem_row: int = 1
