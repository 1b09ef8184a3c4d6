"""What the project and its environment have in common, so that one resolver serves both."""

from collections.abc import Collection, Hashable
from typing import Any, Protocol, TypeVar

from vglint.syntax.facts import Fact

T = TypeVar("T")


class Module(Protocol):
    """A SourceFile or an InstalledFile."""

    path: str
    folder: str
    name: str
    dialect: str
    language: str
    memo: dict[Hashable, Any]

    def known(self, fact: Fact[T]) -> T | None: ...


class Files(Protocol):
    """An Index or its Environment."""

    memo: dict[Hashable, Any]

    def is_file(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def children(self, folder: str) -> Collection[str]: ...

    def read(self, path: str) -> str | None: ...

    def file(self, path: str) -> Module | None: ...
