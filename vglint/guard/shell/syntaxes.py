"""Reading an agent's command in the syntax of the shell that will run it."""

import os
from pathlib import Path

from vglint.guard.events import Shell
from vglint.guard.shell.command import Script
from vglint.guard.shell.reader import read_script
from vglint.guard.shell.site import real


def read_command(shell: Shell) -> Script:
    """Of the environment, only paths are used: any other value may be a secret."""
    known = {name: text for name, text in os.environ.items() if text[:1] == "/" or name == "USER"}
    return read_script(shell.command, real(shell.cwd), known | {"HOME": str(Path.home())})
