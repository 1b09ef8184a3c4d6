"""Search the project's functions, types and constants by name and documentation."""

import argparse
import json
import sys
from collections.abc import Iterator

from vglint.cli.arguments import add_project_arguments, positive
from vglint.cli.projects import open_project
from vglint.cli.terminal import write
from vglint.index.description import documentation, first_sentence, signature
from vglint.index.index import SourceFile
from vglint.index.search import Hit
from vglint.model.outline import Definition
from vglint.model.text import printable
from vglint.report.report import Segment, shown_path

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
            write(sys.stdout, _as_text(shown, len(hits), query))
    return 0


def describe_symbol(file: SourceFile, definition: Definition) -> dict[str, object]:
    return {
        "name": definition.qualified_name,
        "kind": definition.kind,
        "language": file.language,
        "signature": signature(file, definition),
        "documentation": first_sentence(documentation(file, definition)),
        "exported": definition.exported,
        "filename": shown_path(file.index.snapshot, file.path),
        "location": {"row": definition.span.row, "column": definition.span.column},
    }


def _as_text(hits: list[Hit], total: int, query: str) -> Iterator[Segment]:
    for file, definition, _ in hits:
        yield printable(f"{shown_path(file.index.snapshot, file.path)}:{definition.span.row}: "), ""
        yield printable(definition.qualified_name) + "\n", "bold"
        yield f"    {printable(signature(file, definition))}\n", "cyan"
        if summary := first_sentence(documentation(file, definition)):
            yield f"    {printable(summary)}\n", ""
    if not hits:
        yield f"Nothing in the project matches `{printable(query)}`.\n", ""
    elif total > len(hits):
        yield (
            f"{total - len(hits):,} more; raise --limit to see them.\n",
            "",
        )
