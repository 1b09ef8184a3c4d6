import shutil
import socket
import subprocess
import tempfile

import pytest

from tests.real_hosts.clis import Host
from vglint.hosts.wire import HOST_NAMES
from vglint.serve import control


@pytest.fixture(scope="session", autouse=True)
def loopback_only():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.exit("agents are run only where there is no network: use `make test-hosts`", 2)
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


@pytest.fixture(params=[name for name in HOST_NAMES if name != "cursor"])
def host(request, repo, monkeypatch):
    """A real CLI, with a throwaway home and repository. vglint is not installed yet.

    Cursor needs a login, so it cannot be run.
    """
    assert shutil.which(request.param), f"{request.param} is not on the PATH"
    # Short enough for a socket's name. The CLIs litter it too.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        monkeypatch.setenv("TMPDIR", scratch)
        monkeypatch.setenv("NO_COLOR", "1")
        yield Host(request.param, repo)
        control.stop(None)
