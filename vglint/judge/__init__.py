"""The optional hosted judge, which gives the probability of "yes" to each question."""

from vglint.judge.asking import ask
from vglint.judge.errors import JudgeError

__all__ = ["JudgeError", "ask"]
