"""Print the project's module graph, with its cycles marked."""

import argparse

from vglint.cli.arguments import add_project_arguments
from vglint.cli.projects import open_project
from vglint.index.diagram import by_file, by_package, draw
from vglint.model.roles import NOT_OURS, NOT_PRODUCTION
from vglint.report.diagrams import RENDERERS

_EXAMPLES = """\
examples:
  vglint graph                                  packages, as Mermaid
  vglint graph src/shop --by file
  vglint graph --output-format dot | dot -Tsvg > modules.svg
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    parser.add_argument("paths", nargs="*", metavar="PATH", help="what to draw (default: .)")
    parser.add_argument("--by", choices=("package", "file"), default="package")
    parser.add_argument("--output-format", choices=RENDERERS, default="mermaid")
    parser.add_argument(
        "--with-tests", action="store_true", help="draw tests, examples and scripts too"
    )
    add_project_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    hidden = NOT_OURS if arguments.with_tests else NOT_PRODUCTION
    with open_project(arguments.paths or ["."], arguments) as (workspace, request):
        _, files = workspace.loaded(request)
        shown = [file for file in files if not file.roles & hidden]
        diagram = draw(shown, by_file if arguments.by == "file" else by_package)
    print("\n".join(RENDERERS[arguments.output_format](diagram)))
    return 0
