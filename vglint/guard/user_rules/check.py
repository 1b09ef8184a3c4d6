"""Running the user's rules on an event."""

from collections.abc import Iterator
from typing import NamedTuple

from vglint import judge
from vglint.guard.context import Context
from vglint.guard.events import Event, Moment
from vglint.guard.user_config import JudgeSettings
from vglint.guard.user_rules.matching import Subject
from vglint.guard.user_rules.rule import EFFECTS, TIMINGS, RuleAction, Timing, UserRule
from vglint.guard.user_rules.watching import WATCHED, still_watching, take_warning
from vglint.guard.verdict import Effect, Remark
from vglint.journal.session import Slot
from vglint.judge.asking import MOST_CHARACTERS
from vglint.model.text import printable

_OWED: Slot[dict[str, bool]] = Slot("owed-warnings", dict[str, bool], {})
"""The rules whose warning the agent could not hear at the time, and whether each was a sure hit."""
_HEADINGS = {
    RuleAction.WARN: "the user's own rules warn:",
    RuleAction.CONFIRM: "the user's own rules want this confirmed:",
    RuleAction.BLOCK: "the user's own rules block this:",
    RuleAction.HIDE: "the user's own rules hide this result:",
}


class _Hit(NamedTuple):
    rule: UserRule
    trouble: str = ""
    """Why its question has no answer."""

    @property
    def action(self) -> RuleAction:
        return self.rule.fallback if self.trouble else self.rule.action

    def remark(self, effect: Effect | None = None) -> Remark:
        rule, effect = self.rule, effect or EFFECTS[self.action]
        text = f"[{rule.id}] {' '.join(rule.message.split())}".rstrip()
        if self.trouble:
            text += f" (its question went unanswered: {self.trouble})"
        return Remark(
            rule.id,
            effect,
            printable(text),
            _HEADINGS[self.action],
            key=rule.id,
            is_reminder=effect is Effect.ADVISE,
        )


def check_rules(context: Context) -> Iterator[Remark]:
    event = context.event
    if not (rules := [rule for rule in context.config.rules if rule.enabled]):
        return
    if event.moment is Moment.PROMPT:
        context.session.clear(WATCHED)
    is_stopped = False
    for timing in _timings(event):
        subject = Subject(context, timing)
        matched = [rule for rule in rules if rule.when is timing and subject.matches(rule.match)]
        if matched and timing.only_watches:
            matched = still_watching(context, matched)
        hits = [_Hit(rule) for rule in matched if not rule.question]
        is_stopped = is_stopped or any(map(_stops, hits))
        # What the user has kept from the model is kept from the judge too.
        if not is_stopped:
            hits += _judged(
                context.config.judge, subject, [rule for rule in matched if rule.question]
            )
            is_stopped = any(map(_stops, hits))
        for hit in hits:
            yield from _remarks(context, hit)
    if event.moment in (Moment.PROMPT, Moment.AFTER_TOOL) and not is_stopped:
        yield from _owed_warnings(context, rules)


def _timings(event: Event) -> Iterator[Timing]:
    for timing, traits in TIMINGS.items():
        moment = traits.moment if event.has_stages else traits.stand_in or traits.moment
        if moment is event.moment:
            yield timing


def _stops(hit: _Hit) -> bool:
    return hit.action in (RuleAction.BLOCK, RuleAction.HIDE)


def _judged(settings: JudgeSettings, subject: Subject, rules: list[UserRule]) -> list[_Hit]:
    """All the questions go in one request."""
    if not rules:
        return []
    # The judge would see only the start, and its "no" would vouch for the rest.
    if len(subject.text) > MOST_CHARACTERS:
        trouble = f"there are over {MOST_CHARACTERS:,} characters to judge"
        return [_Hit(rule, trouble) for rule in rules]
    questions = {rule.id: str(rule.question) for rule in rules}
    try:
        odds = judge.ask(subject.state(), questions, settings.model, settings.timeout)
    except judge.JudgeError as error:
        return [_Hit(rule, str(error)) for rule in rules]
    return [_Hit(rule) for rule in rules if odds[rule.id] >= rule.threshold]


def _remarks(context: Context, hit: _Hit) -> Iterator[Remark]:
    event = context.event
    if hit.rule.when.only_watches:
        if take_warning(context, hit.rule):
            yield hit.remark(Effect.NOTIFY)
    # At stop, advice would send the agent back to work, and a warning must not.
    elif hit.action is RuleAction.WARN and (event.moment is Moment.STOP or not event.can_advise):
        context.session.update(_OWED, lambda owed: owed | {hit.rule.id: not hit.trouble})
        yield hit.remark(Effect.NOTIFY)
    else:
        yield hit.remark()


def _owed_warnings(context: Context, rules: list[UserRule]) -> Iterator[Remark]:
    if owed := context.session.get(_OWED):
        context.session.clear(_OWED)
    for rule in rules:
        if rule.id in owed:
            step = "answer" if rule.when is Timing.TURN_END else "tool call"
            hit = _Hit(rule, "" if owed[rule.id] else "the judge failed")
            heading = f"the user's own rules warn about your last {step}:"
            yield hit.remark(Effect.ADVISE)._replace(heading=heading)
