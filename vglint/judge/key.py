"""The user's key to the judge."""

import os
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_config_path

from vglint.judge.errors import JudgeError

VARIABLE = "TYPESAFE_API_KEY"


class Key(NamedTuple):
    text: str
    is_saved: bool


def key_path() -> Path:
    return user_config_path("vglint") / "judge-key"


def find_key() -> Key | None:
    """A saved key beats the environment's."""
    path = key_path()
    try:
        saved = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    except (FileNotFoundError, NotADirectoryError):
        saved = ""
    except OSError as error:
        raise JudgeError(f"{path}: {error.strerror}") from None
    text = saved or os.environ.get(VARIABLE, "").strip()
    return Key(text, bool(saved)) if text else None
