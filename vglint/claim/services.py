"""Claims that a process is running, or that a version is being served."""

import re
from datetime import datetime
from urllib.parse import SplitResult

import psutil

from vglint.claim.evidence import Evidence, GapError
from vglint.claim.web import DownError, ask

_COMMIT = re.compile(r"[0-9a-f]{7,64}")


def process_running(evidence: Evidence, pid: int, command: str | None) -> None:
    """The command line is never shown, since it may hold a credential."""
    try:
        process = psutil.Process(pid)
        status = process.status()
        started = datetime.fromtimestamp(process.create_time()).astimezone()
        evidence.saw(f"process {pid} is `{process.name()}`, {status}, begun {started:%F %T %z}")
        if status in (psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD, psutil.STATUS_STOPPED):
            evidence.contradicts("it has ended, or is suspended")
        elif command and command not in " ".join(process.cmdline()):
            evidence.contradicts("its command line lacks the expected text")
        else:
            evidence.supports("the expected command is running" if command else "it is running")
    except (psutil.NoSuchProcess, OverflowError):
        evidence.saw(f"there is no process {pid}")
        evidence.contradicts("it is not running")
    except psutil.AccessDenied:
        raise GapError(f"process {pid} exists, but you may not look at it") from None


def server_running(evidence: Evidence, url: SplitResult) -> None:
    try:
        ask(evidence, url, wants_body=False)
    except DownError as error:
        evidence.contradicts(str(error))
    else:
        evidence.supports("a server is running there")


def deployed(evidence: Evidence, url: SplitResult, expected: str) -> None:
    """The page is never shown, since it may hold anything."""
    try:
        page = ask(evidence, url, wants_body=True)
    except DownError as error:
        evidence.contradicts(str(error))
        return
    if re.search(_as_a_whole(expected), page):
        evidence.saw(f"the page shows `{expected}`")
        evidence.supports("that version is being served")
    else:
        evidence.saw(f"the page does not show `{expected}`")
        evidence.contradicts("another version is being served, or this page does not tell")


def _as_a_whole(text: str) -> str:
    """1.2.3 is in v1.2.3, but not in 11.2.3, 1.2.30 or 1.2.3-rc1. A commit's id may go on."""
    if _COMMIT.fullmatch(text) and not text.isdecimal():
        return rf"(?<![0-9a-f]){text}"
    before = r"(?<!\d)(?<!\d\.)" if text[0].isdecimal() else ""
    after = r"(?![^\W_]|\.\d|[-.](?i:alpha|beta|rc|dev|pre|next|canary|snapshot))"
    return before + re.escape(text) + (after if text[-1].isalnum() else "")
