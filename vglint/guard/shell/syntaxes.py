"""Reading an agent's command in the syntax of the shell that will run it."""

import os
from pathlib import Path

from vglint.guard.events import Shell
from vglint.model.memo import once
from vglint.model.paths import real
from vglint.shell.command import Script
from vglint.shell.powershell import as_bash
from vglint.shell.reader import read_script


@once
def read_command(shell: Shell) -> Script:
    """Of the environment, only paths are used: any other value may be a secret."""
    known = {
        name: text for name, text in os.environ.items() if os.path.isabs(text) or name == "USER"
    }
    text = as_bash(shell.command) if shell.syntax == "powershell" else shell.command
    return read_script(text, real(shell.cwd), known | {"HOME": str(Path.home())})
