"""Parsing TOML that nobody has vouched for."""

import re
from typing import Any

_MOST_KEY_PARTS = 100
_LONG_KEY = rf"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){{{_MOST_KEY_PARTS}}}"""


def load_toml(text: str) -> dict[str, Any]:
    """Reads TOML 1.1. Raises ValueError or RecursionError."""
    import tomli

    # tomli's time is quadratic in the length of a dotted key.
    if re.search(_LONG_KEY, text):
        raise ValueError(f"a key has over {_MOST_KEY_PARTS} parts")
    return tomli.loads(text)
