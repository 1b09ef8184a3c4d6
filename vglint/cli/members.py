"""Print what a module, class or type really offers, from the project or from a library."""

import argparse
import json
import sys
from collections.abc import Iterator

from vglint.cli.arguments import add_project_arguments
from vglint.cli.projects import open_project
from vglint.cli.terminal import write
from vglint.model.text import printable
from vglint.report.report import Segment
from vglint.semantic.members import Listing

_EXAMPLES = """\
examples:
  vglint members Cart
  vglint members pathlib.Path
  vglint members net/http.Client
  vglint members node:fs/promises
  vglint members std::collections
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    parser.add_argument("name", metavar="NAME", help="one of the project's, or a library's in full")
    parser.add_argument("--output-format", choices=("text", "json"), default="text")
    add_project_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    with open_project(["."], arguments) as (workspace, request):
        found = workspace.members(arguments.name, request)
    if arguments.output_format == "json":
        print(json.dumps([*map(describe_listing, found)], indent=2))
    else:
        write(sys.stdout, _as_text(found, arguments.name))
    return 0 if found else 1


def describe_listing(listing: Listing) -> dict[str, object]:
    return listing._asdict() | {"members": [one._asdict() for one in listing.members]}


def _as_text(found: list[Listing], name: str) -> Iterator[Segment]:
    for listing in found:
        yield printable(f"{listing.name} ({listing.path or listing.language})") + "\n", "bold"
        lines = [line for one in listing.members for line in one.signatures or [one.name]]
        yield from ((f"  {printable(line)}\n", "cyan") for line in listing.signatures)
        yield from ((f"    {printable(line)}\n", "") for line in lines)
        if not listing.is_complete:
            yield "  It may have other members, which cannot be seen.\n", ""
    if not found:
        advice = "Give a library's name in full, and check that it is installed."
        yield f"Nothing is known of `{printable(name)}`. {advice}\n", ""
