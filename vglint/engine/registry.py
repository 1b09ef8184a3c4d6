"""Finding the built-in rules and those of plugins."""

import os
import stat
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

import vglint
from vglint.config.loading import RULES_FILE, ConfigFile
from vglint.config.selection import Selectors
from vglint.engine.rule import Rule
from vglint.model.errors import UsageError
from vglint.model.text import digest

ENTRY_POINT_GROUP = "vglint.checks"
_BUILT_IN = "vglint_checks"


@dataclass(frozen=True)
class Registry:
    rules: tuple[Rule, ...]
    packages: tuple[str, ...]
    """The top-level packages that the rules came from."""

    @cached_property
    def code(self) -> list[str]:
        """The files of the tool, the grammars and the rules; and folders that may gain a rule."""
        own = [path for path in _paths_of("vglint") if not path.endswith(os.sep)]
        rules = [path for name in self.packages for path in _paths_of(name)]
        return [*own, *rules, *map(_origin, ("tree_sitter", "tree_sitter_language_pack"))]

    def code_version(self) -> str:
        """Changes whenever the code of the tool, a grammar or a plugin does."""
        files = (status for status in map(os.stat, self.code) if not stat.S_ISDIR(status.st_mode))
        stamps = (f"{status.st_mtime_ns}:{status.st_size}" for status in files)
        return digest(vglint.__version__, sys.version, *(r.name for r in self.rules), *stamps)


@cache
def load_registry() -> Registry:
    from importlib.metadata import entry_points

    rules = dict.fromkeys(_rules_in(import_module(_BUILT_IN)))
    packages = [_BUILT_IN]
    for entry_point in entry_points(group=ENTRY_POINT_GROUP):
        try:
            found = list(_rules_in(entry_point.load()))
        except Exception as error:
            raise UsageError(f"plugin `{entry_point.name}` failed to load: {error!r}") from error
        if not found:
            raise UsageError(f"plugin `{entry_point.name}` has no rule in `{entry_point.value}`")
        rules |= dict.fromkeys(found)
        packages.append(entry_point.module.partition(".")[0])
    names = [rule.name for rule in rules]
    if twice := {name for name in names if names.count(name) > 1}:
        raise UsageError(f"two rules are named `{min(twice)}`; remove one of the plugins")
    return Registry(tuple(sorted(rules, key=lambda rule: rule.name)), tuple(packages))


def rules_under(config: ConfigFile) -> tuple[Rule, ...]:
    """The installed rules, and the project's own."""
    installed = load_registry().rules
    if not config.rules:
        return installed
    from vglint.engine.query_rules import GROUP, rule_of

    selectors = Selectors(installed)
    for spec in config.rules:
        if selectors.meaning(spec.name) or spec.name == GROUP:
            raise UsageError(f"{RULES_FILE}: `rules.{spec.name}`: that name is taken; rename it")
    return (*installed, *map(rule_of, config.rules))


def _rules_in(target: object) -> Iterator[Rule]:
    """A rule itself, or the rules of a module and of the public modules below it."""
    if isinstance(target, Rule):
        yield target
    elif isinstance(target, ModuleType):
        yield from (value for value in vars(target).values() if isinstance(value, Rule))
        for folder in getattr(target, "__path__", ()):
            for entry in sorted(os.listdir(folder)):
                name = entry.removesuffix(".py")
                is_module = name != entry or os.path.isfile(f"{folder}/{entry}/__init__.py")
                if is_module and name.isidentifier() and not name.startswith("_"):
                    yield from _rules_in(import_module(f"{target.__name__}.{name}"))


def _origin(package: str) -> str:
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise UsageError(f"the package `{package}` is missing; reinstall vglint")
    return spec.origin


def _paths_of(package: str) -> list[str]:
    module = sys.modules[package]
    if not hasattr(module, "__path__"):
        return [_origin(package)]
    return sorted(
        os.path.join(folder, name)
        for top in module.__path__
        for folder, _, names in os.walk(top)
        if not folder.endswith("__pycache__")
        for name in ("", *names)
    )
