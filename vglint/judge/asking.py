"""What may be sent to the judge, and what counts as an answer."""

import json
from collections.abc import Mapping
from importlib.util import find_spec

from vglint.judge.errors import JudgeError
from vglint.judge.key import find_key
from vglint.secrets.redaction import MASK, redact, redact_json

ENDPOINT = "https://api.typesafe.ai"
MOST_CHARACTERS = 16_000
"""Of each value in the state."""
CUT_MARK = "\n[cut]"


def ask(
    state: Mapping[str, object], questions: Mapping[str, str], model: str, seconds: float
) -> dict[str, float]:
    """The probability of "yes" for each question, by its name. Raises JudgeError.

    The state holds JSON values. Give them whole: a secret cut in two may not look like one.
    """
    if (key := find_key()) is None:
        raise JudgeError("the judge has no key: run `vglint guard login`")
    return _ask_with(key.text, state, questions, model, seconds)


def verify(key: str, model: str, seconds: float) -> None:
    """Raises JudgeError unless the key gets an answer. Nothing of the user's is sent."""
    _ask_with(key, {"text": "Hello."}, {"greeting": "Is the text a greeting?"}, model, seconds)


def is_in_use() -> bool:
    """A key in the environment may be meant for another program, so it needs the library too."""
    key = find_key()
    return key is not None and (key.is_saved or has_library())


def has_library() -> bool:
    return find_spec("typesafe_sdk") is not None


def _ask_with(
    key: str, state: Mapping[str, object], questions: Mapping[str, str], model: str, seconds: float
) -> dict[str, float]:
    try:
        from vglint.judge.service import request
    except ImportError:
        raise JudgeError("the judge's library is missing: install the `judge` extra") from None
    sent = {redact(name): _sendable(value, key) for name, value in state.items()}
    names = {name: redact(name) for name in questions}
    asked = {names[name]: _sendable(text, key) for name, text in questions.items()}
    answers = request(ENDPOINT, key, sent, asked, model, seconds)
    return {name: _probability(answers.get(names[name])) for name in questions}


def _sendable(value: object, key: str) -> str:
    masked = redact_json(value)
    try:
        text = masked if isinstance(masked, str) else json.dumps(masked, ensure_ascii=False)
    except RecursionError:
        raise JudgeError("the context is nested too deeply for the judge") from None
    text = text.replace(key, MASK).encode(errors="replace").decode()
    return text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + CUT_MARK


def _probability(answer: float | None) -> float:
    if answer is None:
        raise JudgeError("the judge left a question unanswered")
    if not 0 <= answer <= 1:
        raise JudgeError("the judge's answer is not a probability")
    return answer
