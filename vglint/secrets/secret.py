"""What the detector reports."""

from enum import Enum, auto
from typing import NamedTuple


class Standing(Enum):
    """How likely a secret is to open anything."""

    ISSUED = auto()
    """Only a provider makes these, so one is a leak wherever it is."""
    HOME_MADE = auto()
    """Anyone can make one, as tests and examples do: a private key, a JWT, a password."""
    DUMMY = auto()
    """Looks like a sample or a local default. Worth masking, in case it is not."""
    PUBLIC = auto()
    """Meant to be shipped to browsers."""


class Secret(NamedTuple):
    """A range of byte offsets. It never holds the text."""

    start: int
    end: int
    kind: str
    """What to call it in a message, such as `GitHub token`."""
    standing: Standing
