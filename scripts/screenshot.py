"""Draws the README's picture from a real run of `vglint check`: `make docs`."""

import io
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

PICTURE = Path(__file__).parent.parent / "docs" / "check.svg"
PROJECT = {
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["flask"]\n',
    "refunds.py": """\
from pathlib import Path

from flask_auth_magic import require_role


@require_role("admin")
def record(path: Path):
    refunds = []
    refunds.push(path.read_text())
    return sorted(refunds, key=itemgetter("date"))
""",
}
_COLUMNS = 104


def output() -> str:
    with tempfile.TemporaryDirectory() as home:
        (root := Path(home, "shop")).mkdir()
        for name, text in PROJECT.items():
            (root / name).write_text(text)
        command = [sys.executable, "-P", "-m", "vglint", "check"]
        variables = {"PATH": os.environ["PATH"], "HOME": home, "FORCE_COLOR": "1"}
        return subprocess.run(
            command, cwd=root, env=variables, capture_output=True, text=True
        ).stdout


def main() -> None:
    console = Console(file=io.StringIO(), record=True, width=_COLUMNS, force_terminal=True)
    console.print(Text.from_ansi(f"$ vglint check\n{output().rstrip()}"))
    picture = console.export_svg(title="shop", theme=MONOKAI, unique_id="vglint")
    # Some viewers would drop the spaces that indent a line.
    picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)
    # A picture in a README cannot load fonts.
    PICTURE.write_text(re.sub(r"\s*@font-face \{[^}]*\}", "", picture), encoding="utf-8")


if __name__ == "__main__":
    main()
