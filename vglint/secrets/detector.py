"""Every secret that shows by its shape alone."""

from vglint.secrets.logins import logins
from vglint.secrets.private_keys import private_keys
from vglint.secrets.secret import Secret
from vglint.secrets.tokens import tokens
from vglint.secrets.urls import url_secrets


def find_secrets(data: bytes) -> list[Secret]:
    """The secrets in UTF-8 text, in order and not overlapping."""
    found = [*private_keys(data), *tokens(data), *url_secrets(data), *logins(data)]
    # Of two that overlap, the likelier names the whole, so that no part is left unmasked.
    merged: list[Secret] = []
    for secret in sorted(found, key=lambda one: one.start):
        if merged and secret.start < (last := merged[-1]).end:
            likelier = min(last, secret, key=lambda one: one.standing.value)
            merged[-1] = likelier._replace(start=last.start, end=max(last.end, secret.end))
        else:
            merged.append(secret)
    return merged
