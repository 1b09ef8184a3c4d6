"""Saving and deleting the key to the judge."""

import argparse
import sys
from getpass import getpass

from vglint.guard.user_config import load_user_config
from vglint.judge import JudgeError
from vglint.judge.asking import verify
from vglint.judge.key import VARIABLE, delete_key, find_key, key_path, save_key
from vglint.model.errors import UsageError
from vglint.model.text import printable


def login(_: argparse.Namespace) -> int:
    key = _read_key()
    if not key or not key.isascii() or not key.isprintable() or " " in key:
        raise UsageError("that is not a key; nothing was changed")
    try:
        settings = load_user_config().judge
        verify(key, settings.model, settings.timeout)
    except JudgeError as error:
        raise UsageError(f"{error}; nothing was changed") from None
    save_key(key)
    print(f"The key works, and is saved in {printable(str(key_path()))}.")
    print("From now on, agents' tool calls and results are sent to the judge, redacted.")
    return 0


def logout(_: argparse.Namespace) -> int:
    print("The saved key is deleted." if delete_key() else "No key was saved.")
    if find_key():
        print(f"{VARIABLE} is set, so the judge uses that.")
    return 0


def _read_key() -> str:
    try:
        text = getpass("TypeSafe API key: ") if sys.stdin.isatty() else sys.stdin.readline()
    except (EOFError, UnicodeDecodeError):
        return ""
    return text.removeprefix("\ufeff").strip()
