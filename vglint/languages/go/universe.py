"""The names that Go declares before any package."""

from functools import cached_property

from vglint.languages.go.lowering import CHANNEL, MAP, SLICE
from vglint.semantic.terms import Declaration, Form, builtin, instance
from vglint.semantic.values import Missing, Namespace, Value

_TYPES = (
    "bool byte complex64 complex128 float32 float64 int int8 int16 int32 int64 rune string uint"
    " uint8 uint16 uint32 uint64 uintptr"
)
_OTHERS = (
    "append cap clear close comparable complex copy delete false imag iota len make max min new"
    " nil panic print println real recover true _"
)


class _Universe(Namespace):
    @cached_property
    def _declarations(self) -> dict[str, Declaration]:
        error = Declaration("Error", Form.FUNCTION, instance(builtin("string")), ())
        declarations = (
            *(Declaration(name, Form.TYPE) for name in (*_TYPES.split(), SLICE, MAP, CHANNEL)),
            *map(Declaration, _OTHERS.split()),
            Declaration("any", Form.INTERFACE),
            Declaration("error", Form.INTERFACE, members=(error,)),
        )
        return {one.name: one for one in declarations}

    def resolve(self, name: str) -> Value | Missing:
        """A new value each time, since what is remembered on one belongs to a single index."""
        declaration = self._declarations.get(name)
        return Value(declaration, self) if declaration else Missing.ABSENT

    def exports(self) -> list[str]:
        return [name for name in self._declarations if name not in (SLICE, MAP, CHANNEL)]


UNIVERSE = _Universe()
