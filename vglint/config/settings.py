"""A config and the command line's flags, merged and checked against the rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from vglint.config.globs import Globs
from vglint.config.loading import ConfigFile
from vglint.config.schema import Config, Layer, Override, Tuning
from vglint.config.selection import RuleInfo, Selectors
from vglint.model.errors import UsageError, unknown_name
from vglint.model.findings import Severity
from vglint.model.roles import Role, roles_named


@dataclass(frozen=True)
class FileSettings:
    enabled: frozenset[str]
    severities: dict[str, Severity]
    options: dict[type, Any]
    roles: Role | None
    """Replaces the roles that vglint would work out."""


class Settings:
    """Precedence, lowest first: defaults, the config, flags, then each matching override."""

    def __init__(self, file: ConfigFile, flags: Config, rules: Sequence[RuleInfo]) -> None:
        config = file.config
        self.file = file
        self.flags = flags
        self.selectors = Selectors(rules)
        self.max_file_size = config.max_file_size
        self.parse_timeout = config.parse_timeout
        self.fail_on = flags.fail_on or config.fail_on or Severity.WARNING
        self.force_exclude = bool(flags.force_exclude or config.force_exclude)
        self._schemas = {rule.name: rule.options for rule in rules if rule.options}
        exclude = (config.exclude or []) if flags.exclude is None else flags.exclude
        self._excluded = _globs([*exclude, *config.extend_exclude, *flags.extend_exclude], file)
        ignores = config.per_file_ignores.items()
        overrides = [*config.overrides, *(Override(paths=[p], ignore=r) for p, r in ignores)]
        self._overrides = [(_globs(override.paths, file), override) for override in overrides]
        self._layers = [(_globs(layer.paths, file), layer) for layer in config.layers]
        self._check_layers()
        self._by_matches: dict[tuple[int, ...], FileSettings] = {}
        self._check(flags, "the command line")
        for tuning in (config, *overrides):
            self._check(tuning, file.name)

    def _check(self, tuning: Tuning, origin: str) -> None:
        for key, selectors in (
            ("select", tuning.select or ()),
            ("extend-select", tuning.extend_select),
            ("ignore", tuning.ignore),
            ("severity", tuning.severity),
        ):
            self.selectors.require(selectors, f"{origin}: `{key}`")
        for name, table in tuning.rules.items():
            if name not in self._schemas:
                problem = unknown_name("rule with options", name, self._schemas)
                raise UsageError(f"{origin}: `rules`: {problem}")
            self._options(name, table)

    def _check_layers(self) -> None:
        names = [layer.name for _, layer in self._layers]
        for _, layer in self._layers:
            for name in layer.may_import:
                if name not in names:
                    problem = unknown_name("layer", name, names)
                    raise UsageError(f"{self.file.name}: `may-import`: {problem}")

    def _options(self, rule: str, table: dict[str, Any]) -> Any:
        if not table:
            return self._schemas[rule]()
        from vglint.config.validation import validate

        return validate(table, self._schemas[rule], self.file.name, f"rules.{rule}")

    def excludes(self, path: str) -> bool:
        return self._excluded.match(path)

    def layer_of(self, path: str) -> Layer | None:
        """The first layer that matches. A folder's path ends with a slash."""
        return next((layer for globs, layer in self._layers if globs.match(path)), None)

    def for_path(self, path: str) -> FileSettings:
        matches = tuple(at for at, (globs, _) in enumerate(self._overrides) if globs.match(path))
        if matches not in self._by_matches:
            self._by_matches[matches] = self._merge([self._overrides[at][1] for at in matches])
        return self._by_matches[matches]

    def _merge(self, overrides: list[Override]) -> FileSettings:
        enabled = self.selectors.defaults
        severities: dict[str, Severity] = {}
        tables: dict[str, dict[str, Any]] = {name: {} for name in self._schemas}
        for tuning in (self.file.config, self.flags, *overrides):
            enabled = self.selectors.apply(enabled, tuning)
            for word in sorted(tuning.severity, key=self.selectors.specificity):
                severities |= dict.fromkeys(self.selectors.meaning(word), tuning.severity[word])
            for name, table in tuning.rules.items():
                tables[name] |= table
        # An override may switch off what the flags ask for, but never bring back what they drop.
        enabled &= self.selectors.apply(enabled, self.flags)
        roles = None
        for override in overrides:
            if override.roles is not None:
                roles = roles_named(override.roles)
        options = {self._schemas[name]: self._options(name, t) for name, t in tables.items()}
        return FileSettings(enabled, severities, options, roles)


def _globs(patterns: list[str], file: ConfigFile) -> Globs:
    try:
        return Globs(patterns)
    except ValueError as error:
        raise UsageError(f"{file.name or 'the command line'}: {error}") from None
