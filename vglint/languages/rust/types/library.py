"""The few types of the standard library through which the project's own values pass.

They are open: only what leads back to a type argument is listed.
"""

from vglint.languages.rust.types.lowering import METHOD
from vglint.semantic.terms import SELF, Declaration, Form, Op, Term, builtin, instance

_FIRST, _SECOND = Term(Op.TYPE_PARAMETER), Term(Op.TYPE_PARAMETER, position=1)
_TAKEN = {"unwrap expect unwrap_or unwrap_or_default unwrap_or_else": _FIRST}
_RESULT, _OPTION = builtin("Result", _FIRST), builtin("Option", _FIRST)
# Whether a lock gives a future, a result or a guard depends on its crate.
_LOCK = {"lock read write": builtin("Locking", _FIRST)}
_LIST = {"iter iter_mut into_iter": builtin("Iterator", _FIRST), "clone": SELF}
_MAP = {
    "get get_mut": builtin("Option", _SECOND),
    "values values_mut": builtin("Iterator", _SECOND),
}
_RESULTS: dict[str, dict[str, Term]] = {
    "Option": {
        **_TAKEN,
        "as_ref as_mut clone take": SELF,
        "ok_or ok_or_else context with_context": _RESULT,
    },
    "Result": {**_TAKEN, "map_err context with_context": _RESULT, "ok": _OPTION},
    "Vec": {**_LIST, "first last pop": _OPTION},
    "VecDeque": _LIST,
    "Iterator": {"next find": _OPTION, "rev filter skip take cloned": SELF},
    "HashMap": _MAP,
    "BTreeMap": _MAP,
    "Mutex": _LOCK,
    "RwLock": _LOCK,
    "RefCell": {"borrow borrow_mut": _FIRST},
    "Locking": {"unwrap expect": _FIRST},
    "Future": {},
    "Box": {},
    "Rc": {},
    "Arc": {},
}
ITERABLES = ("Vec", "VecDeque", "Iterator")
FALLIBLE = ("Option", "Result")
AWAITABLE = ("Future", "Locking")


def declaration(name: str) -> Declaration | None:
    if name not in _RESULTS:
        return None
    members = (
        Declaration(method + METHOD, Form.FUNCTION, instance(result))
        for methods, result in _RESULTS[name].items()
        for method in methods.split()
    )
    return Declaration(name, Form.TYPE, members=(*members,), is_open=True)
