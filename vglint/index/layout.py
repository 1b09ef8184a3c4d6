"""What a tree's paths decide. An edit leaves that as it was, so successive indexes share it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress
from functools import cached_property
from typing import Any

from vglint.config.settings import Settings
from vglint.snapshot.base import Snapshot
from vglint.syntax.dialects import OTHER, UNKNOWN, Dialect, dialect_of, is_media

# Enough for the two sides of a change, and for the commits that a stop compares with.
_MOST_LAYOUTS = 6


class Layout:
    def __init__(self, snapshot: Snapshot, settings: Settings, similar: Layout | None = None):
        self.paths = snapshot.paths
        self.memo: dict[Hashable, Any] = {}
        self.tables: dict[Hashable, Any] = similar.tables if similar else {}
        """See `Table`. They follow the files from one layout to the next."""
        self._settings = settings
        known = similar.dialects if similar else {}
        self.dialects: dict[str, Dialect] = {
            path: dialect
            for path in self.paths
            if (dialect := known.get(path) or dialect_of(path) or self._other_dialect(path))
        }
        """Of each file that vglint reads."""
        self._attributes = self._attributes_in(snapshot)
        is_marked_alike = similar and similar._attributes == self._attributes
        self.is_own: dict[str, bool] = dict(similar.is_own) if similar and is_marked_alike else {}
        """Filled in by the first index that asks."""

    def _other_dialect(self, path: str) -> Dialect | None:
        if any(rule.reads(path) for rule in self._settings.file.rules):
            return OTHER
        return None if is_media(path) else UNKNOWN

    def _attributes_in(self, snapshot: Snapshot) -> dict[str, str]:
        ids = {}
        for path in self._attribute_files:
            with suppress(OSError):
                ids[path] = snapshot.content_id(path)
        return ids

    @cached_property
    def _attribute_files(self) -> list[str]:
        return [path for path in self.paths if path.endswith(".gitattributes")]

    def fits(self, snapshot: Snapshot, settings: Settings) -> bool:
        return (
            self.paths == snapshot.paths
            and self.is_set_like(settings)
            and self._attributes == self._attributes_in(snapshot)
        )

    def is_set_like(self, settings: Settings) -> bool:
        """Of the command line, only what it excludes bears on a layout."""
        one, other = (
            (side.file, side.flags.exclude, side.flags.extend_exclude)
            for side in (settings, self._settings)
        )
        return one == other

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self.paths:
            by_name[path.rpartition("/")[2]].append(path)
        return dict(by_name)

    @cached_property
    def folders(self) -> dict[str, dict[str, None]]:
        folders: dict[str, dict[str, None]] = {"": {}}
        for path in self.paths:
            is_known = False
            while not is_known:
                path, _, name = path.rpartition("/")
                is_known = path in folders
                folders.setdefault(path, {})[name] = None
        return folders


class Layouts:
    """The latest few of one project."""

    def __init__(self) -> None:
        self._latest: list[Layout] = []

    def of(self, snapshot: Snapshot, settings: Settings) -> Layout:
        layout = next((one for one in self._latest if one.fits(snapshot, settings)), None)
        layout = layout or Layout(snapshot, settings, self._similar_to(snapshot, settings))
        others = (one for one in self._latest if one is not layout)
        self._latest = [layout, *others][:_MOST_LAYOUTS]
        return layout

    def _similar_to(self, snapshot: Snapshot, settings: Settings) -> Layout | None:
        """A tree of one package must not empty the tables of the whole project."""
        size = len(snapshot.paths)
        alike = (one for one in self._latest if size / 2 <= len(one.paths) <= size * 2)
        return next((one for one in alike if one.is_set_like(settings)), None)
