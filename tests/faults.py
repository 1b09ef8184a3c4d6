"""Running `vglint` as a process that meets a fault at an exact point, however busy the machine.

Each fault is a few lines that the process runs before the entry point.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress

from tests.sandbox import Result

PATIENCE_SECONDS = 120
"""Only a process that hangs takes this long."""
CTRL_C = "os.killpg(0, signal.SIGINT)"
DEATH = "os.kill(os.getpid(), signal.SIGKILL)"

_PROGRAM = """\
import os, resource, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
{fault}
from vglint.__main__ import main
sys.exit(main())
"""


def disk_full_at(size):
    """No file can grow past `size` bytes."""
    return f"resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))\n"


def killed_writing_at(size):
    """The system kills the process in the middle of the write that passes `size` bytes."""
    no_core = "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
    return f"{disk_full_at(size)}{no_core}signal.signal(signal.SIGXFSZ, signal.SIG_DFL)\n"


def on_calling(function, action, only_in_workers=False):
    return f"""
parent = os.getpid()
def watch(frame, event, _):
    if event == "call" and frame.f_code.co_name == {function!r}:
        sys.setprofile(None)
        {action}
if {only_in_workers}:
    os.register_at_fork(after_in_child=lambda: sys.setprofile(watch))
else:
    sys.setprofile(watch)
"""


def run_with(fault, *arguments, stdin="", stdout=subprocess.PIPE):
    """Returns only when every process that holds its output has ended, so an orphan fails it."""
    # With -B, a limit on files cannot cut Python's own compiled files short.
    command = [sys.executable, "-B", "-c", _PROGRAM.format(fault=fault), *arguments]
    pipes = {"stdin": subprocess.PIPE, "stdout": stdout, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, start_new_session=True, **pipes) as process:
        try:
            out, err = process.communicate(stdin, PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            raise
    return Result(process.returncode, out, err)
