"""An edit to one cell of a notebook, replayed in memory."""

import json
from dataclasses import dataclass
from typing import Any

from vglint.guard.edits.operations import NoFileError, NoMatchError, Operation


@dataclass(frozen=True)
class CellEdit(Operation):
    cell: str
    """Its id, or `cell-N` counted from 0. A new cell goes after it, or first if it is empty."""
    source: str
    kind: str
    """`code` or `markdown`. If it is empty, the cell keeps its kind."""
    mode: str
    """`replace`, `insert` or `delete`."""

    def apply(self, text: str | None) -> str | None:
        if text is None:
            raise NoFileError
        try:
            notebook = json.loads(text)
            self._edit(notebook["cells"])
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise NoMatchError from None
        return json.dumps(notebook, indent=1, ensure_ascii=False)

    def _edit(self, cells: list[dict[str, Any]]) -> None:
        ids = [cell.get("id") for cell in cells]
        at = (
            ids.index(self.cell) if self.cell in ids else int(self.cell.removeprefix("cell-") or -1)
        )
        if self.mode == "insert":
            cells.insert(at + 1, {"cell_type": self.kind or "code", "source": self.source})
        elif self.mode == "delete":
            del cells[at]
        else:
            cells[at] |= {"source": self.source, "cell_type": self.kind or cells[at]["cell_type"]}
