"""What `find` and `members` answer."""

from collections.abc import Iterator

from vglint.index.description import documentation, first_sentence, signature
from vglint.index.index import SourceFile
from vglint.index.search import Hit
from vglint.model.outline import Definition
from vglint.model.text import printable
from vglint.report.report import Segment, shown_path
from vglint.semantic.members import Listing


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


def hits_as_text(hits: list[Hit], total: int, query: str) -> Iterator[Segment]:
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
            f"{total - len(hits):,} more; raise --limit, or use more words.\n",
            "",
        )


def describe_listing(listing: Listing) -> dict[str, object]:
    return listing._asdict() | {"members": [one._asdict() for one in listing.members]}


def listings_as_text(found: list[Listing], name: str) -> Iterator[Segment]:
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
