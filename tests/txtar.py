"""Reading the cases in fixtures/. Their format is in fixtures/README.md."""

import random
import re
import string

_ALPHABETS = {
    "alnum": string.ascii_letters + string.digits,
    "upper": string.ascii_uppercase + string.digits,
    "hex": "0123456789abcdef",
    "digits": string.digits,
}


def expand_tokens(text):
    """Fill in `{{alnum:36}}` and the like, so that no token-shaped text is committed."""
    chooser = random.Random(0)
    text = re.sub(
        r"\{\{(alnum|upper|hex|digits):(\d+)\}\}",
        lambda match: "".join(chooser.choices(_ALPHABETS[match[1]], k=int(match[2]))),
        text,
    )
    text = re.sub(r"\{\{lines:(\d+):(.*?)\}\}\n", lambda m: f"{m[2]}\n" * int(m[1]), text)
    return text.replace("{{join}}", "")


def read_txtar(path):
    """The header, and the files by name."""
    text = expand_tokens(path.read_text(encoding="utf-8"))
    header, *parts = re.split(r"^-- (.+) --\n", text, flags=re.MULTILINE)
    return header, dict(zip(parts[::2], parts[1::2], strict=True))


def header_values(header, key):
    return re.findall(rf"^{key}: (.+)", header, flags=re.MULTILINE)
