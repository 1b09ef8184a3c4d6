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


def save_key(text: str) -> None:
    """The file is its owner's alone from the start, and takes the old one's place whole."""
    from tempfile import mkstemp

    path = key_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = mkstemp(dir=path.parent, prefix=path.name)
    try:
        with open(descriptor, "w", encoding="utf-8") as file:
            file.write(f"{text}\n")
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


def delete_key() -> bool:
    """False if there was none."""
    try:
        key_path().unlink()
    except FileNotFoundError:
        return False
    return True
