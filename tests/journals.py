"""Putting events of a chosen age into the journal."""

import time
from contextlib import closing

from vglint.journal.database import journal_path, open_journal
from vglint.journal.records import EventRecord, RemarkRecord, record


def remark(name, effect="advise", text="", path="", key=""):
    return RemarkRecord(name, effect, text, path, key)


def log(project, *remarks, days=0, times=1, **fields):
    effect = remarks[0].effect if remarks else "record"
    when = time.time() - days * 86400
    event = EventRecord(when, str(project), "claude", "one", "before-tool", "Bash", effect, 1, "")
    with closing(open_journal(journal_path())) as journal:
        for _ in range(times):
            record(journal, event._replace(**fields), remarks)
