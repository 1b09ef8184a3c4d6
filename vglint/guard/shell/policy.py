"""What a policy is, and what it says of a command."""

from collections.abc import Iterable
from typing import NamedTuple

from vglint.guard.verdict import Effect, Remark
from vglint.model.text import printable
from vglint.shell.command import UNKNOWN

_MOST_NAMED = 3
_LONGEST_SUBJECT = 200


class Policy(NamedTuple):
    id: str
    reason: str
    """Follows the command's name. `{}` is what the command acts on."""
    instead: str
    """The safer way. It may use `{}` too."""
    effect: Effect = Effect.ASK

    def on(self, subject: object = "") -> "Objection":
        return Objection(self, str(subject))

    def softened(self) -> "Policy":
        """For when it is not certain that the command would do this."""
        return self._replace(effect=Effect.ASK) if self.effect is Effect.DENY else self


class Objection(NamedTuple):
    policy: Policy
    subject: str

    def softened(self) -> "Objection":
        return self._replace(policy=self.policy.softened())


class Ruling(NamedTuple):
    policy: str
    effect: Effect
    reason: str
    instead: str

    def remark(self) -> Remark:
        return Remark(self.policy, self.effect, f"{self.reason}. Instead, {self.instead}")


def ruling_of(name: str, objection: Objection) -> Ruling:
    policy, subject = objection.policy, objection.subject[:_LONGEST_SUBJECT]
    reason, instead = f"{name} {policy.reason.format(subject)}", policy.instead.format(subject)
    return Ruling(policy.id, policy.effect, shown(reason), shown(instead))


def shown(text: str) -> str:
    return printable(text.replace(UNKNOWN, "…"))


def some_of(paths: Iterable[str]) -> str:
    names = [*paths]
    more = f" and {len(names) - _MOST_NAMED:,} more" if names[_MOST_NAMED:] else ""
    return ", ".join(names[:_MOST_NAMED]) + more
