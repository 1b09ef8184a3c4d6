"""What the user asks of one run."""

from collections.abc import Collection
from typing import NamedTuple

from vglint.config.loading import ConfigFile
from vglint.config.schema import Config


class Request(NamedTuple):
    targets: Collection[str] = ("",)
    """The files and folders to report on."""
    flags: Config = Config()
    config: ConfigFile | None = None
    """Used instead of the project's own."""
    registry: bool = False
    """Whether registries may be asked. Like the next, it is never the project's to say."""
    toolchain_seconds: float = 0
    """How long compilers that may run the project's code can take. At 0, none is run."""
    tries_fixes: bool = False
    """Whether each fix is tried in memory, and left out if it would do harm."""
