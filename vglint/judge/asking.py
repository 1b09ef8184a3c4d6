"""What may be sent to the judge, and what counts as an answer."""

import json
from collections.abc import Mapping

from vglint.judge.errors import JudgeError
from vglint.judge.key import find_key
from vglint.secrets.redaction import MASK, redact

ENDPOINT = "https://api.typesafe.ai"
DEADLINE_SECONDS = 2.5
MOST_CHARACTERS = 16_000
"""Of each value in the state."""
CUT_MARK = "\n[cut]"
INSTALL_ADVICE = "the judge's library is missing: install `vglint[judge]`"


def ask(state: Mapping[str, object], questions: Mapping[str, str]) -> dict[str, float]:
    """The probability of "yes" for each question, by its name. Raises JudgeError.

    Give whole values: a secret that has been cut in two may no longer look like one.
    """
    if (key := find_key()) is None:
        raise JudgeError("the judge has no key: run `vglint guard login`")
    return ask_with(key.text, state, questions)


def ask_with(
    key: str, state: Mapping[str, object], questions: Mapping[str, str]
) -> dict[str, float]:
    try:
        from vglint.judge.service import request
    except ImportError:
        raise JudgeError(INSTALL_ADVICE) from None
    try:
        sent = {redact(name): _sendable(value, key) for name, value in state.items()}
    except RecursionError:
        raise JudgeError("the context is nested too deeply for the judge") from None
    names = {name: redact(name) for name in questions}
    asked = {names[name]: _sendable(text, key) for name, text in questions.items()}
    answers = request(ENDPOINT, key, sent, asked, DEADLINE_SECONDS)
    return {name: _probability(answers.get(names[name])) for name in questions}


def _sendable(value: object, key: str) -> str:
    if not isinstance(value, str):
        # Escapes hide secrets in strings, while a name beside a value can reveal one: do both.
        value = json.dumps(_with_strings_redacted(value), ensure_ascii=False)
    text = redact(value).replace(key, MASK).encode(errors="replace").decode()
    return text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + CUT_MARK


def _with_strings_redacted(value: object) -> object:
    if isinstance(value, Mapping):
        return {str(name): _with_strings_redacted(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_with_strings_redacted(item) for item in value]
    return value if isinstance(value, int | float | None) else redact(str(value))


def _probability(answer: float | None) -> float:
    if answer is None:
        raise JudgeError("the judge left a question unanswered")
    if not 0 <= answer <= 1:
        raise JudgeError("the judge's answer is not a probability")
    return answer
