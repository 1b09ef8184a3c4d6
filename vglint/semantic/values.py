"""What a term stands for, and the answers to looking a name up."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Any

from vglint.semantic.terms import Declaration, Form


class Missing(Enum):
    """A lookup that found nothing. Only absence is ever reported."""

    ABSENT = auto()
    UNKNOWN = auto()


class Namespace(ABC):
    """A file or module: the place where the names in a declaration's terms mean something."""

    path: str = ""
    """What goes before the names that it declares, such as `net/http`."""
    is_own = False
    """Whether it is the project's, as opposed to a library's."""

    @abstractmethod
    def resolve(self, name: str) -> Value | Missing:
        """A name as the code inside sees it."""

    def export(self, name: str) -> Value | Missing:
        """A name as an importer sees it."""
        return self.resolve(name)

    def exports(self) -> Collection[str]:
        return ()

    def module(self, specifier: str) -> Value | None:
        return None

    @cached_property
    def value(self) -> Value:
        return Value(Declaration(self.path, Form.MODULE), self)


class Listed(Namespace):
    """A module of which only the names are known."""

    def __init__(self, names: Collection[str]) -> None:
        self._names = names

    def resolve(self, name: str) -> Value | Missing:
        return Missing.UNKNOWN

    def exports(self) -> Collection[str]:
        return self._names


@dataclass(eq=False, slots=True)
class Value:
    """A declaration in its setting. Values are made once and shared, so identity is equality."""

    declaration: Declaration
    namespace: Namespace
    arguments: tuple[Value | None, ...] = ()
    """For its type parameters. None is an unknown one."""
    is_instance: bool = False
    is_exact: bool = False
    """It was just constructed, and so is of no subclass."""
    owner: Value | None = None
    """Of a member: the type that declares it."""
    receiver: Value | None = None
    """Of a member: what it was looked up on."""
    memo: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def form(self) -> Form:
        return self.declaration.form

    @property
    def is_type(self) -> bool:
        return not self.is_instance and self.declaration.form in (Form.TYPE, Form.INTERFACE)

    @property
    def full_name(self) -> str:
        """Such as `net/http.Client.Do`. Empty if it has no name."""
        owner = self.owner.declaration.name if self.owner else ""
        name = self.declaration.name
        return name and ".".join(filter(None, (self.namespace.path, owner, name)))

    def argument(self, position: int) -> Value | None:
        return self.arguments[position] if position < len(self.arguments) else None

    def given(self, arguments: tuple[Value | None, ...]) -> Value:
        """With these type arguments."""
        if arguments not in self.memo:
            self.memo[arguments] = self._copy(arguments, self.is_instance, self.is_exact)
        value: Value = self.memo[arguments]
        return value

    def instance(self, *, is_exact: bool = False) -> Value:
        if not self.is_type:
            return self
        if is_exact not in self.memo:
            self.memo[is_exact] = self._copy(self.arguments, True, is_exact)
        value: Value = self.memo[is_exact]
        return value

    def _copy(self, arguments: tuple[Value | None, ...], is_instance: bool, exact: bool) -> Value:
        place = self.declaration, self.namespace
        return Value(*place, arguments, is_instance, exact, self.owner, self.receiver)


def found(answer: Value | Missing | None) -> Value | None:
    return answer if isinstance(answer, Value) else None


def instance_of(value: Value | None) -> Value | None:
    return value.instance() if value else None
