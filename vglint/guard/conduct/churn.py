"""`churn`: one file edited again and again within a request."""

from collections import Counter
from collections.abc import Iterator

from vglint.guard.conduct.activity import edited_paths, is_source
from vglint.guard.context import Context
from vglint.guard.verdict import Effect, Remark
from vglint.journal.session import Slot
from vglint.model.text import printable
from vglint.secrets.redaction import redact

NAME = "churn"
_ADVICE = {
    5: "If these are steps of a plan, carry on; if they are retries, read the whole file first",
    10: "If it still does not work, find the cause before the next edit",
    20: "Pause, and tell the user where this stands",
}
_EDITS: Slot[dict[str, int]] = Slot("edits", dict[str, int], {})


def begin_request(context: Context) -> list[Remark]:
    context.session.clear(_EDITS)
    return []


def count_edit(context: Context) -> Iterator[Remark]:
    if paths := [redact(printable(path)) for path in edited_paths(context) if is_source(path)]:
        edits = context.session.update(_EDITS, lambda known: {**Counter(known) + Counter(paths)})
        for path in paths:
            if advice := _ADVICE.get(edits[path]):
                text = f"`{path}` has had {edits[path]} edits in this request. {advice}"
                yield Remark(NAME, Effect.ADVISE, text, path=path, is_reminder=True)
