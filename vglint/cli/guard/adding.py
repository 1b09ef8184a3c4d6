"""`vglint guard add`: a rule from flags, or from answers at the terminal."""

import argparse
from collections.abc import Collection, Iterable
from typing import Any

from vglint.cli.guard.reports import AddAction
from vglint.cli.terminal import complain, is_interactive
from vglint.config.validation import validate
from vglint.guard.user_rules.rule import DEFAULT_THRESHOLD, TIMINGS, RuleAction, Timing, UserRule
from vglint.install.rule_limits import LOGIN_STEP, unanswerable
from vglint.install.user_settings import Draft
from vglint.model.errors import UsageError, unknown_name

_REQUIRED = ("id", "when", "action")
_CONDITIONS = ("tools", "contains", "path-prefix")
_KEYS = (*_REQUIRED, *_CONDITIONS, "question", "threshold", "on-error", "message")


def add_actions(add: AddAction) -> None:
    parser = add("add", help="add a rule; with no flags, it asks")

    def flag(key: str, purpose: str, **options: Any) -> None:
        options.setdefault("metavar", None if "choices" in options else "TEXT")
        parser.add_argument(f"--{key}", dest=f"rule {key}", help=purpose, **options)

    actions = [str(action) for action in RuleAction]
    flag("id", "a name of your own for it", metavar="ID")
    flag("when", f"one of {', '.join(Timing)}", metavar="TIMING")
    flag("action", "what to do on a hit", choices=actions)
    flag("tools", "match only these tools", metavar="A,B", type=_words, action="extend")
    flag("contains", "match only what holds this text")
    flag("path-prefix", "match only files at or below this path", metavar="PATH")
    flag("question", "a yes/no question for the judge, asked after a match")
    flag("threshold", f"the least odds of yes ({DEFAULT_THRESHOLD})", metavar="P", type=float)
    flag("on-error", "what to do if the judge gives no answer", choices=actions)
    flag("message", "what to say on a hit")
    parser.set_defaults(action=_add)


def warn_of_unanswerable(rules: Iterable[UserRule]) -> None:
    for text in unanswerable(rules):
        complain(f"{text}; {LOGIN_STEP}", "warning")


def _add(arguments: argparse.Namespace) -> int:
    given = {key: getattr(arguments, f"rule {key}") for key in _KEYS}
    fields = {key: value for key, value in given.items() if value is not None}
    if not fields and is_interactive():
        fields = _interview()
    if missing := [f"--{key}" for key in _REQUIRED if key not in fields]:
        raise UsageError(f"a rule needs {', '.join(missing)} (see `vglint guard add --help`)")
    fields["match"] = {key: fields.pop(key) for key in _CONDITIONS if key in fields}
    rule, draft = validate(fields, UserRule, "nothing was changed"), Draft()
    draft.add_rule(rule)
    draft.save()
    print(f"Added `{rule.id}`. It applies at once.")
    warn_of_unanswerable([rule])
    return 0


def _interview() -> dict[str, Any]:
    for timing, traits in TIMINGS.items():
        print(f"  {timing:23}{traits.meaning}{'; only you are told' * timing.only_watches}")
    timing = Timing(_choice("Timing", TIMINGS))
    legal = TIMINGS[timing].actions
    fields: dict[str, Any] = {"when": timing}
    print("An empty answer leaves a condition out.")
    if timing.is_for_tools:
        fields["tools"] = _words(_answer("Tools, such as bash, read, write, edit"))
        fields["path-prefix"] = _answer("Path prefix")
    fields["contains"] = _answer("Contains")
    fields["question"] = _answer("A yes/no question for the judge")
    fields["action"] = _choice(f"Action ({', '.join(legal)})", legal)
    if fields["question"]:
        fields["threshold"] = _threshold()
        fields["on-error"] = _choice(f"If the judge fails ({', '.join(legal)})", legal)
    fields["message"] = _answer("Message")
    while not fields.get("id"):
        fields["id"] = _answer("Id")
    return {key: value for key, value in fields.items() if value not in ("", [])}


def _answer(question: str) -> str:
    try:
        return input(f"{question}: ").strip()
    except EOFError:
        raise UsageError("the answers ended, so nothing was changed") from None


def _choice(question: str, choices: Collection[str]) -> str:
    if len(choices) == 1:
        return min(choices)
    while (answer := _answer(question)) not in choices:
        complain(unknown_name("choice", answer, choices))
    return answer


def _threshold() -> float:
    while True:
        try:
            odds = float(_answer(f"Threshold ({DEFAULT_THRESHOLD})") or DEFAULT_THRESHOLD)
        except ValueError:
            odds = -1
        if 0 <= odds <= 1:
            return odds
        complain("give a number from 0 to 1")


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()
