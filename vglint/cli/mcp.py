"""Run an MCP server for one project, on standard input and output. An agent's host starts it."""

import argparse
import os
from importlib.util import find_spec
from pathlib import Path

from vglint.model.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        default=".",
        type=Path,
        help="in the project (default: the current one)",
    )


def run(arguments: argparse.Namespace) -> int:
    require_sdk()
    if not arguments.folder.is_dir():
        raise UsageError(f"{arguments.folder} is not a folder")
    from vglint.serve.mcp import serve

    serve(Path(os.path.realpath(arguments.folder)))
    return 0


def require_sdk() -> None:
    if find_spec("mcp") is None:
        raise UsageError(
            "the MCP server needs vglint's `mcp` extra: in its checkout, run `pip install '.[mcp]'`"
        )
