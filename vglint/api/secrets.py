"""Credentials that show by their shape, in any text."""

from vglint.secrets.detector import find_secrets
from vglint.secrets.secret import Secret, Standing
from vglint.secrets.texture import looks_random, looks_typed, mixes_classes

__all__ = ["Secret", "Standing", "find_secrets", "looks_random", "looks_typed", "mixes_classes"]
