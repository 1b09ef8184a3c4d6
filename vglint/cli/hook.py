"""Judge one event from an agent's host: JSON on standard input, the reply on standard output.

It always exits 0, since the reply carries the verdict. `vglint install` sets hosts up to call it.
"""

import argparse

from vglint.guard.catalog import Profile
from vglint.hosts.wire import HOST_NAMES
from vglint.serve import client


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("host", choices=HOST_NAMES)
    parser.add_argument("--profile", choices=list(map(str, Profile)), default=Profile.CORE)


def run(arguments: argparse.Namespace) -> int:
    return client.main([arguments.host, "--profile", str(arguments.profile)])
