"""Text with its secrets masked."""

from vglint.secrets.detector import find_secrets

MASK = "[REDACTED]"


def redact(text: str) -> str:
    data = text.encode(errors="replace")
    parts, position = [], 0
    for secret in find_secrets(data):
        parts += [data[position : secret.start], MASK.encode()]
        position = secret.end
    return b"".join([*parts, data[position:]]).decode(errors="replace") if parts else text
