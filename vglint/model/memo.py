"""Results that live exactly as long as the thing they were computed from."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Protocol, TypeVar, TypeVarTuple


class HasMemo(Protocol):
    memo: dict[Hashable, Any]


Owner = TypeVar("Owner", bound=HasMemo)
Arguments = TypeVarTuple("Arguments")
T = TypeVar("T")

_MISSING: Any = object()


def once(compute: Callable[[Owner, *Arguments], T]) -> Callable[[Owner, *Arguments], T]:
    """Remember a function's result on its first argument: a Source, SourceFile or Index."""

    @wraps(compute)
    def remembered(owner: Owner, /, *arguments: *Arguments) -> T:
        key = (compute, arguments) if arguments else compute
        memo: dict[Hashable, T] = owner.memo
        value = memo.get(key, _MISSING)
        if value is _MISSING:
            value = memo[key] = compute(owner, *arguments)
        return value

    return remembered


def forget(owner: Owner, remembered: Callable[[Owner], object]) -> None:
    """Drop a result of `once` that is too large to keep."""
    owner.memo.pop(vars(remembered)["__wrapped__"], None)
