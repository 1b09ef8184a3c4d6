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
