"""The one way in which the judge fails."""


class JudgeError(Exception):
    """There is no answer. The message quotes neither the request, the reply nor the key."""
