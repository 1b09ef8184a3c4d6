"""What the guard answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

SIGNATURE = "vglint:"
"""Begins all that the guard says, so that a reader knows who is speaking."""
_MOST_LINES = 6


class Effect(StrEnum):
    """Weakest first. There is no `allow`: it would skip the host's own permission prompt."""

    RECORD = "record"
    """Only the journal hears of it."""
    NOTIFY = "notify"
    """For the user. The agent does not hear it."""
    ADVISE = "advise"
    """For the agent. At stop, it sends the agent back to work."""
    REDACT = "redact"
    """The agent gets the tool's result with its secrets masked."""
    HIDE = "hide"
    """The agent gets this remark instead of the tool's result."""
    ASK = "ask"
    DENY = "deny"


class Remark(NamedTuple):
    check: str
    """A lint rule's name, or a check's id."""
    effect: Effect
    text: str
    """One line, with the fix in it."""
    heading: str = ""
    """Said once, above all the remarks that share it."""
    path: str = ""
    """From the project's root."""
    key: str = ""
    """The same wherever the same thing is remarked on again."""
    is_reminder: bool = False
    """Advice about conduct rather than about code. A request gets only a few."""
    result: object = None
    """With REDACT: the tool's result, masked."""


def let_through(remarks: Sequence[Remark]) -> list[Remark]:
    """Where the host cannot replace a result, the user is told what the agent has seen."""
    heading = "this host cannot replace this result, so the agent may see it as it is:"
    told = []
    for remark in remarks:
        if remark.effect is Effect.REDACT:
            warning = "this result holds a secret; do not repeat it or use it"
            told.append(Remark(remark.check, Effect.ADVISE, warning))
            remark = Remark(remark.check, Effect.HIDE, "it holds a secret; consider revoking it")
        is_hiding = remark.effect is Effect.HIDE
        told.append(remark._replace(effect=Effect.NOTIFY, heading=heading) if is_hiding else remark)
    return told


@dataclass(frozen=True)
class Verdict:
    remarks: Sequence[Remark] = ()

    @property
    def effect(self) -> Effect:
        effects = {remark.effect for remark in self.remarks}
        return next((effect for effect in reversed(Effect) if effect in effects), Effect.RECORD)

    @property
    def replaces_result(self) -> bool:
        return any(remark.effect in (Effect.REDACT, Effect.HIDE) for remark in self.remarks)

    @property
    def result(self) -> object:
        """The tool's result with its secrets masked; None if it has none."""
        return next((r.result for r in self.remarks if r.effect is Effect.REDACT), None)

    def text(self, *effects: Effect) -> str:
        """What the remarks with these effects say, in a few lines; empty if there are none."""
        by_heading: dict[str, dict[str, None]] = {}
        for remark in self.remarks:
            if remark.effect in effects and remark.text:
                by_heading.setdefault(remark.heading, {})[remark.text] = None
        lines = []
        for heading, texts in by_heading.items():
            shown = [*texts][:_MOST_LINES]
            if len(texts) > len(shown):
                shown.append(f"and {len(texts) - len(shown)} more")
            lines += [f"{SIGNATURE} {heading}"] if heading else []
            lines += (f"- {text}" if heading else f"{SIGNATURE} {text}" for text in shown)
        return "\n".join(lines)
