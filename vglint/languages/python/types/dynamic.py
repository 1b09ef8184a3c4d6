"""What a Python program may add as it runs. Asked only once a name or a member seems absent."""

import os
import re
from collections.abc import Iterator

from vglint.index.index import Index, SourceFile
from vglint.index.tables import Table
from vglint.languages.python.names.namespace import namespace
from vglint.languages.python.resolution.declared import declared_for
from vglint.languages.python.resolution.members import is_planted, lacks
from vglint.languages.python.resolution.modules import Home, Module
from vglint.languages.python.resolution.search import reach
from vglint.languages.python.types.declarations import ANNOTATED
from vglint.languages.python.types.namespaces import FileNames, file_names, names_of, standard_names
from vglint.languages.python.types.subclasses import subclasses_of
from vglint.model.memo import once
from vglint.model.words import word_set
from vglint.semantic.evaluator import Evaluator
from vglint.semantic.references import Arguments
from vglint.semantic.signatures import mismatch
from vglint.semantic.terms import Form, Op, Term
from vglint.semantic.values import Missing, Value, found
from vglint.syntax.dialects import PYTHON

_OF_MOCKS = re.compile(
    r"assert_\w*(?:call|await)\w*|return_value|side_effect|(?:call|await)_(?:args\w*|count)|called"
    r"|(?:mock|method)_calls|(?:reset|configure|attach)_mock"
)
_OF_CLASSES = ("mro", "register")
_MANGLED = re.compile(r"__\w+__|_[A-Za-z]\w*__\w+")
# Their instances are classes or typing's own objects, or hold whatever they are given.
_OPEN_TYPES = word_set(
    "builtins.type builtins.object builtins.super builtins.property typing.Any typing.TypeVar"
    " typing.NewType typing._SpecialForm typing._Alias typing.TypeAliasType typing.ParamSpec"
)
_ABSTRACT_MODULES = ("typing", "typing_extensions", "abc", "numbers", "_typeshed", "ast", "_ast")
_WITH_SUBCLASSES = ("collections", "enum", "io", "_io")
_SETS_UP_GLOBALS = re.compile(
    r"gettext\.install|\.install\((?:names=.*)?\)|builtins\.__dict__|__builtins__\["
)
_INJECTED = {"_", "ngettext", "gettext", "pgettext", "N_"}
_OF_HOSTS = word_set("spark dbutils sc get_config")
_AMBIENT = "__builtins__.pyi"
_MOST_FILES = 4000


def is_standard(value: Value) -> bool:
    return _home(value) is Home.STANDARD


def is_super(value: Value) -> bool:
    return value.is_instance and bool(value.owner) and value.receiver is None


def stands_for_a_type(value: Value) -> bool:
    return value.full_name in _OPEN_TYPES


def _home(value: Value) -> Home:
    names = value.namespace
    return names.origin.home if isinstance(names, FileNames) else Home.STANDARD


def is_unbound(file: SourceFile, name: str) -> bool:
    index, names = file.index, file.known(namespace)
    if names is None or names.is_open or is_planted(index, "builtins", name):
        return False
    if name in _OF_HOSTS or (name, file.name[-7:]) in (("tags", "conf.py"), ("c", "nfig.py")):
        return False
    if name in _INJECTED and _installs_globals(index):
        return False
    # This is where pyright's users declare the names that a program puts into its modules.
    stubs = (index.files[path].known(namespace) for path in index.above(file.folder, _AMBIENT))
    if any(stub and name in stub.defined for stub in stubs):
        return False
    versions = declared_for(index, file.folder).versions
    stars = (reach(index, file.folder, star).found for star in names.stars)
    return all(star and lacks(index, star, name, versions) for star in stars)


@once
def _installs_globals(index: Index) -> bool:
    return any(
        _SETS_UP_GLOBALS.search(index.read(one.path) or "") for one in index.files_in(PYTHON)
    )


def may_gain(evaluator: Evaluator, receiver: Value, name: str) -> bool:
    order = [one for one in evaluator.order(receiver) if one]
    if _MANGLED.fullmatch(name) or _OF_MOCKS.fullmatch(name) or _is_assigned(evaluator.index, name):
        return True
    if (receiver.is_type and name in _OF_CLASSES) or any(
        one.full_name == "builtins.type" for one in order
    ):
        return True
    if any(_library_may_add(evaluator, one, name) for one in order[:-1] or order):
        return True
    if is_opened(evaluator, receiver):
        return True
    if receiver.is_exact:
        return False
    subclasses = subclasses_of(evaluator, receiver)
    if _is_for_others_to_extend(receiver, has_subclasses=bool(subclasses)):
        return True
    others = (*subclasses, *_library_subclasses(evaluator, receiver))
    return any(evaluator.lookup(one, name) is not Missing.ABSENT for one in others)


def is_opened(evaluator: Evaluator, value: Value) -> bool:
    """Whether the project hands one of its classes to code that may add any member."""
    order = filter(None, evaluator.order(value))
    return not _opened(evaluator).isdisjoint(id(one.declaration) for one in order)


def _is_for_others_to_extend(value: Value, *, has_subclasses: bool) -> bool:
    declaration = value.declaration
    if "Protocol" in declaration.marks or "mixin" in declaration.name.lower():
        return True
    if is_standard(value):
        is_error = declaration.name.endswith(("Exception", "Error"))
        is_named_tuple = declaration.name == "tuple"
        return (
            is_error
            or is_named_tuple
            or value.namespace.path.partition(".")[0] in _ABSTRACT_MODULES
        )
    return not has_subclasses and any("abstractmethod" in one.marks for one in declaration.members)


def _library_may_add(evaluator: Evaluator, owner: Value, name: str) -> bool:
    """Stubs omit what is private, and a framework sets attributes on its classes from anywhere."""
    names = owner.namespace
    if _is_compiled(owner):
        return True
    if not isinstance(names, FileNames) or names.origin.home is Home.PROJECT:
        return "model" in owner.declaration.marks and name.startswith("_")
    if name.startswith("_") and owner.full_name not in ("abc.ABC", "builtins.object"):
        return True
    if (real := _implementation(evaluator, owner)) and real.declaration.is_open:
        return True
    *_, top = names.origin.lineage()
    return name in _attributes_in(top) if top.name != "builtins" else False


def _implementation(evaluator: Evaluator, value: Value) -> Value | None:
    """What a stub describes, if its source is at hand. A stub shows no decorators."""
    names, owner = value.namespace, value.owner
    if not isinstance(names, FileNames) or not names.source.endswith(".pyi"):
        return None
    is_standard_class = is_standard(value) and (owner or value.is_type or value.is_instance)
    path = next((one for one in names.origin.sources if one.endswith(".py")), None)
    if path is None or is_standard_class:
        return None
    real = file_names(evaluator.index, names.origin, path).own((owner or value).declaration.name)
    return (
        found(evaluator.lookup(real.instance(), value.declaration.name)) if real and owner else real
    )


def _is_compiled(value: Value) -> bool:
    """The stub of an extension is written by hand, and is often behind."""
    names = value.namespace
    if not isinstance(names, FileNames) or is_standard(value) or not names.source.endswith(".pyi"):
        return False
    return not names.origin.files.is_file(names.source.removesuffix("i"))


@once
def _attributes_in(package: Module) -> set[str]:
    """The words that a package's sources define or assign as attributes."""
    pending, words = [*package.folders], set()
    paths = [*package.sources]
    while pending and len(paths) < _MOST_FILES:
        folder = pending.pop()
        for child in package.files.children(folder):
            if child.endswith((".py", ".pyi")):
                paths.append(os.path.join(folder, child))
            elif "." not in child and child not in ("tests", "test", "__pycache__"):
                pending.append(os.path.join(folder, child))
    pattern = (
        r"\.(\w+) *[=,:]"
        if package.home is Home.STANDARD
        else r"""(?:\.|def |["'])(\w+)(?= *[=,:("'])"""
    )
    for path in paths:
        if path.endswith(".py") or package.home is Home.INSTALLED:
            words.update(re.findall(pattern, package.files.read(path) or ""))
    return words


def _library_subclasses(evaluator: Evaluator, base: Value) -> Iterator[Value]:
    if not isinstance(own := base.namespace, FileNames) or own.origin.home is not Home.STANDARD:
        return
    modules = filter(None, (standard_names(evaluator.index, one) for one in _WITH_SUBCLASSES))
    nearby = [own.own(name) for name in own.declared.by_name]
    nearby += (found(module.resolve(name)) for module in modules for name in module.exports())
    for one in nearby:
        if (
            one
            and one.is_type
            and base.declaration in (o and o.declaration for o in evaluator.order(one))
        ):
            yield one


@Table
def _assigned(file: SourceFile) -> Iterator[tuple[str, None]]:
    return ((name, None) for name in names_of(file).declared.assigned)


def _is_assigned(index: Index, name: str) -> bool:
    return name in _assigned.rows(index, PYTHON)


@Table
def _handed_over(file: SourceFile) -> Iterator[tuple[None, Term]]:
    return ((None, term) for term in names_of(file).declared.opened)


@once
def _opened(evaluator: Evaluator) -> set[int]:
    terms = _handed_over.find(evaluator.index, PYTHON, None)
    values = (evaluator.evaluate(term, names_of(file).value) for file, term in terms)
    return {id(value.declaration) for value in values if value}


def is_uncertain(evaluator: Evaluator, file: SourceFile, term: Term) -> bool:
    """Whether a term passes through a member that a subclass or other code may replace."""
    pending, module = [term], names_of(file).value
    for one in pending:
        pending += one.parts
        receiver = evaluator.evaluate(one.parts[0], module) if one.op is Op.SELECT else None
        member = found(evaluator.lookup(receiver, one.name)) if receiver else None
        if not receiver or not member or _home(member) is not Home.PROJECT:
            continue
        is_inferred = ANNOTATED not in member.declaration.marks and member.form is not Form.TYPE
        if is_inferred and member.form is Form.VARIABLE and _is_assigned(evaluator.index, one.name):
            return True
        if is_inferred and any(
            one and one.declaration.is_open for one in evaluator.order(receiver)
        ):
            return True
        is_called_itself = one is term and member.form is Form.FUNCTION
        if not is_called_itself and any(_overrides(evaluator, receiver, member)):
            return True
    return False


def _overrides(evaluator: Evaluator, receiver: Value, member: Value) -> Iterator[Value | Missing]:
    subclasses = () if receiver.is_exact else subclasses_of(evaluator, receiver)
    for one in subclasses:
        answer = evaluator.lookup(
            one.instance() if receiver.is_instance else one, member.declaration.name
        )
        if not isinstance(answer, Value) or answer.declaration is not member.declaration:
            yield answer


def may_be_overridden(evaluator: Evaluator, callee: Value, arguments: Arguments) -> bool:
    """Whether the call may reach something else than the callee, which it would fit."""
    receiver, name = callee.receiver, callee.declaration.name
    is_made = callee.is_type
    if _is_compiled(callee):
        return True
    if real := _implementation(evaluator, callee):
        signatures = evaluator.signatures(real, arguments)
        if not signatures or not all(mismatch(one, arguments) for one in signatures):
            return True
    if (is_made and not callee.is_exact) or (
        receiver and is_super(receiver) and _is_cooperative(evaluator, receiver)
    ):
        return True
    if _is_assigned(evaluator.index, name) or (
        is_made and _is_assigned(evaluator.index, "__init__") and _is_patched(evaluator, callee)
    ):
        return True
    if is_made or not receiver or receiver.is_exact or is_super(receiver):
        return False
    if _is_for_others_to_extend(receiver, has_subclasses=True):
        return True
    others = [*_overrides(evaluator, receiver, callee)]
    others += (
        evaluator.lookup(one.instance(), name) for one in _library_subclasses(evaluator, receiver)
    )
    for other in others:
        signatures = evaluator.signatures(other, arguments) if isinstance(other, Value) else ()
        if not signatures or not all(mismatch(one, arguments) for one in signatures):
            return True
    return False


def _is_patched(evaluator: Evaluator, made: Value) -> bool:
    return is_planted(evaluator.index, made.declaration.name, "__init__")


def _is_cooperative(evaluator: Evaluator, receiver: Value) -> bool:
    """In a class with several bases, `super()` may lead to a sibling."""
    subclasses = subclasses_of(evaluator, receiver)
    has_own_base = bool(receiver.declaration.bases)
    return not has_own_base or any(len(one.declaration.bases) > 1 for one in subclasses)
