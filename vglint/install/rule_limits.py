"""Where the user's rules will not do quite what they say."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from vglint.guard.user_rules.rule import TIMINGS, UserRule
from vglint.hosts.wire import wire_of
from vglint.judge import JudgeError
from vglint.judge.key import find_key

LOGIN_STEP = "run `vglint guard login`"


def unanswerable(rules: Iterable[UserRule]) -> Iterator[str]:
    with suppress(JudgeError):  # A key that cannot be read is no key.
        if find_key():
            return
    for rule in rules:
        if rule.enabled and rule.question:
            yield f"the judge has no key, so `{rule.id}` will {rule.fallback} whatever it matches"


def approximated(rules: Iterable[UserRule], host: str) -> Iterator[str]:
    moments = wire_of(host).moments.values()
    for rule in rules:
        traits = TIMINGS[rule.when]
        if rule.enabled and traits.moment not in moments:
            yield f"it reports no {rule.when}, so `{rule.id}` is tried at {traits.stand_in}"
