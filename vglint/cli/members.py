"""Print what a module, class or type really offers, from the project or from a library."""

import argparse
import json
import sys

from vglint.cli.arguments import add_project_arguments
from vglint.cli.projects import open_project
from vglint.cli.terminal import write
from vglint.report.symbols import describe_listing, listings_as_text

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
        write(sys.stdout, listings_as_text(found, arguments.name))
    return 0 if found else 1
