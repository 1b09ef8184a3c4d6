"""Imports, the names taken through them, and the manifests that declare packages."""

from vglint.index.graph import Edge, LoadGraph, load_graph
from vglint.model.resolution import (
    Absence,
    Dependency,
    Gap,
    Import,
    Loading,
    Manifest,
    MissingName,
    Reason,
)

__all__ = [
    "Absence",
    "Dependency",
    "Edge",
    "Gap",
    "Import",
    "LoadGraph",
    "Loading",
    "Manifest",
    "MissingName",
    "Reason",
    "load_graph",
]
