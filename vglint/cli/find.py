"""Search the project's functions, types and constants by name and documentation."""

import argparse
import json
import sys

from vglint.cli.arguments import add_project_arguments, positive
from vglint.cli.projects import open_project
from vglint.cli.terminal import write
from vglint.report.symbols import describe_symbol, hits_as_text

_EXAMPLES = """\
examples:
  vglint find slugify
  vglint find retry with backoff --limit 3
  vglint find parse duration --output-format json
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    parser.add_argument("words", nargs="+", metavar="WORD", help="a name, or what the code does")
    parser.add_argument("--limit", type=positive, default=10, metavar="N", help="(default: 10)")
    parser.add_argument("--output-format", choices=("text", "json"), default="text")
    add_project_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    query = " ".join(arguments.words)
    with open_project(["."], arguments) as (workspace, request):
        hits = workspace.find(query, request)
        shown = hits[: arguments.limit]
        if arguments.output_format == "json":
            print(json.dumps([describe_symbol(*hit[:2]) for hit in shown], indent=2))
        else:
            write(sys.stdout, hits_as_text(shown, len(hits), query))
    return 0
