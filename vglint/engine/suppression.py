"""Whether a comment silences a diagnostic."""

from collections.abc import Collection
from functools import cached_property

from vglint.engine.rule import Rule
from vglint.index.file import SourceFile
from vglint.languages.language import language_named
from vglint.model.findings import Diagnostic
from vglint.model.outline import Suppression


class Silencer:
    """The suppressions of one file."""

    def __init__(self, file: SourceFile) -> None:
        self._file = file
        self.used: set[tuple[Suppression, str]] = set()
        """Each of our own suppressions that hid something, with the code that did it."""

    def silences(self, rule: Rule, diagnostic: Diagnostic) -> bool:
        markers = rule.markers if diagnostic.markers is None else diagnostic.markers
        meaning = self._file.index.settings.selectors.meaning
        is_silenced = bool(markers) and any(marker in self._inherited for marker in markers)
        for suppression in self._file.summary.suppressions:
            if not suppression.first_row <= diagnostic.span.row <= suppression.last_row:
                continue
            if suppression.tool == "vglint":
                codes = [code for code in suppression.codes if rule.name in meaning(code)]
                self.used.update((suppression, code) for code in codes)
                is_silenced |= bool(codes)
            else:
                is_silenced |= any(_carries(suppression, marker) for marker in markers)
        return is_silenced

    @cached_property
    def _inherited(self) -> Collection[str]:
        return language_named(self._file.language).inherited_markers(self._file)


def _carries(suppression: Suppression, marker: str) -> bool:
    tool, _, code = marker.partition(":")
    return suppression.tool == tool and (not suppression.codes or code in suppression.codes)
