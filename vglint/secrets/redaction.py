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


def redact_json(value: object) -> object:
    """A copy in the same shape."""
    if isinstance(value, dict):
        return {redact(key): redact_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return [redact_json(item) for item in value]
    return redact(value) if isinstance(value, str) else value
