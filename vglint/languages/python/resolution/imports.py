"""A file's imports, resolved."""

from __future__ import annotations

from collections.abc import Iterator

from vglint.index.index import Index, SourceFile
from vglint.index.tables import Table
from vglint.languages.python.entry_points import named_in_pyproject
from vglint.languages.python.names.patches import patches
from vglint.languages.python.names.quoted import quoted_modules
from vglint.languages.python.names.statements import Statement, dotted, imported
from vglint.languages.python.resolution.declared import declared_for
from vglint.languages.python.resolution.distributions import well_known_modules
from vglint.languages.python.resolution.modules import Home, Module, submodule, submodule_names
from vglint.languages.python.resolution.search import Reach, reach
from vglint.languages.python.resolution.stdlib import lifetime, standard_module, standard_names
from vglint.languages.python.resolution.undeclared import declared_for_file, undeclared
from vglint.languages.python.resolution.unseen import may_have_submodule
from vglint.languages.toml_files import toml_document
from vglint.model.errors import nearest_name
from vglint.model.resolution import Absence, Gap, Import, Loading, Reason
from vglint.model.span import Span
from vglint.syntax.dialects import PYTHON


def imports(file: SourceFile) -> Iterator[Import]:
    facts = file.fact(imported)
    packages: dict[str, Statement] = {}
    for statement in facts.statements:
        reached = reach(file.index, file.folder, statement.module)
        module = reached.found
        if module is None or module.home is not Home.PROJECT:
            yield _unresolved(file, statement, reached)
        else:
            yield from _project_imports(statement, module)
            packages.update(dict.fromkeys(statement.bound, statement))
    if packages and facts.chains:
        yield from _reached_by_attribute(file, packages, facts.chains)
    yield from _patched_modules(file)
    for statement in file.fact(quoted_modules):
        reached = reach(file.index, file.folder, statement.module)
        if reached.found and reached.found.home is Home.PROJECT:
            yield from _project_imports(statement, reached.found)
        else:
            yield _unresolved(file, statement, reached)


def entry_points(index: Index, path: str) -> Iterator[Import]:
    """The modules of the project that a pyproject.toml names, and that it lacks."""
    lines = (index.read(path) or "").split("\n")
    for target in named_in_pyproject(toml_document(index, path)):
        name = target.partition(":")[0].strip()
        module, rest = reach(index, path.rpartition("/")[0], name) if name else (None, ())
        if (
            module
            and rest
            and module.home is Home.PROJECT
            and not may_have_submodule(index, module, rest[0])
        ):
            row = next((row for row, line in enumerate(lines, 1) if target in line), 1)
            yield Import(name, Span.line(row), absence=Absence(Reason.NO_SUCH_MODULE, name))


def _unresolved(file: SourceFile, statement: Statement, reached: Reach) -> Import:
    is_ours = bool(reached.module and reached.module.home is Home.PROJECT)
    top = statement.module.partition(".")[0]
    absence = None if statement.may_fail(is_ours) else _absence(file, statement, reached)
    is_unknown = top and not reached.module and top.lower() not in well_known_modules()
    if (
        statement.is_optional
        and is_unknown
        and file.index.in_change
        and top not in standard_names()
    ):
        doubt = undeclared(file, top, statement, is_needed=True)
        if doubt and doubt.reason is Reason.UNDECLARED:
            absence = doubt._replace(reason=Reason.OPTIONAL)
    return Import(statement.module, statement.span, statement.loading, None, absence)


def gaps(file: SourceFile) -> Iterator[Gap]:
    declared = declared_for_file(file)
    if declared.manifest and declared.is_complete:
        return
    tops = (one.specifier.partition(".")[0] for one in file.imports if one.target is None)
    if not any(top and not _is_standard(file, top) for top in tops):
        return
    if declared.is_complete:
        yield Gap.of_manifest("pyproject.toml or requirements.txt")
    else:
        why = "the dependencies are computed, or are in a file that cannot be read"
        yield Gap("imports of packages", why, "list them in pyproject.toml")


def _project_imports(statement: Statement, module: Module) -> Iterator[Import]:
    """`from package import module` depends on that module, and on no name of the package."""
    needs_package = not statement.names
    for name in statement.names:
        inner = submodule(module, name) if module.folders else None
        if inner is None:
            needs_package = True
        else:
            yield Import(
                dotted(statement.module, name), statement.span, statement.loading, inner.target
            )
    if needs_package:
        yield Import(statement.module, statement.span, statement.loading, module.target)


def _reached_by_attribute(
    file: SourceFile, roots: dict[str, Statement], chains: list[str]
) -> Iterator[Import]:
    """The submodules in `package.module.name`, on which the file depends without loading them."""
    seen = {origin for one in dict.fromkeys(roots.values()) for _, origin in one.origins()}
    seen.update(one.module for one in roots.values())
    for chain in chains:
        root, _, rest = chain.partition(".")
        if "." in rest and (statement := roots.get(root)):
            specifier = f"{dict(statement.origins())[root]}.{rest.rpartition('.')[0]}"
            if specifier not in seen:
                seen.add(specifier)
                if (module := reach(file.index, file.folder, specifier).found) and module.target:
                    yield Import(specifier, statement.span, Loading.LAZY, module.target)


def _patched_modules(file: SourceFile) -> Iterator[Import]:
    seen = set()
    for patch in file.fact(patches):
        if patch.is_quoted:
            module = reach(file.index, file.folder, patch.target).module
            if module and module.target and module.target not in seen:
                seen.add(module.target)
                yield Import(module.name, patch.span, Loading.LAZY, module.target)


def importers(file: SourceFile) -> Iterator[SourceFile]:
    """The files that import a module, or that may: those whose import of its name is unresolved."""
    stem = file.name.partition(".")[0]
    for other, _ in _files_by_word.find(file.index, PYTHON, stem):
        for one in other.imports if other is not file else ():
            is_open = one.target is None and stem in one.specifier.split(".")
            if is_open or one.target == file.path:
                yield other
                break


@Table
def _files_by_word(file: SourceFile) -> Iterator[tuple[str, None]]:
    """Files by each name in their import statements."""
    statements = file.fact(imported).statements
    words = {word for one in statements for word in (*one.module.split("."), *one.names)}
    return ((word, None) for word in words)


def runs_on_load(file: SourceFile, statement: Import) -> bool:
    """A package has begun to load before its modules do, so merely naming it loads nothing."""
    package, _, name = (statement.target or "").rpartition("/")
    if name != "__init__.py" or not file.path.startswith(f"{package}/"):
        return True
    return any(one.span == statement.span and one.names for one in file.fact(imported).statements)


def _absence(file: SourceFile, statement: Statement, reached: Reach) -> Absence | None:
    module, rest = reached
    top = statement.module.partition(".")[0]
    is_foreign = module is None or module.home is Home.INSTALLED
    if top and is_foreign and not _is_standard(file, top):
        absence = undeclared(file, top, statement)
        if absence or module is None:
            return absence
    if module is None:
        return None
    if not rest:
        is_gone = not lifetime(module).meets(declared_for(file.index, file.folder).versions)
        return Absence(Reason.NO_SUCH_MODULE, statement.module) if is_gone else None
    if may_have_submodule(file.index, module, rest[0]):
        return None
    prefix = statement.module.removesuffix(".".join(rest))
    nearest = nearest_name(rest[0], submodule_names(module), 0.7)
    suggestion = ".".join((prefix + nearest, *rest[1:])) if nearest else ""
    return Absence(Reason.NO_SUCH_MODULE, prefix + rest[0], suggestion=suggestion)


def _is_standard(file: SourceFile, name: str) -> bool:
    module = standard_module(file.index.environment, name)
    return module is not None and lifetime(module).meets(declared_for_file(file).versions)
