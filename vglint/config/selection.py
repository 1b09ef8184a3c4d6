"""Which rules a list of names, groups and aliases means."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Protocol

from vglint.config.schema import Tuning
from vglint.model.errors import UsageError, unknown_name

ALWAYS_SELECTED_GROUP = "reading"


class RuleInfo(Protocol):
    """As much of a rule as settings need to know."""

    @property
    def name(self) -> str: ...
    @property
    def group(self) -> str: ...
    @property
    def aliases(self) -> tuple[str, ...]: ...
    @property
    def default(self) -> bool: ...
    @property
    def options(self) -> type | None: ...


class Selectors:
    def __init__(self, rules: Sequence[RuleInfo]) -> None:
        self.defaults = frozenset(rule.name for rule in rules if rule.default)
        self._always = frozenset(rule.name for rule in rules if rule.group == ALWAYS_SELECTED_GROUP)
        self._names: dict[str, set[str]] = defaultdict(set)
        self._groups: dict[str, set[str]] = defaultdict(set)
        for rule in rules:
            self._groups[rule.group].add(rule.name)
            for name in (rule.name, *rule.aliases):
                self._names[name.lower()].add(rule.name)
        self._all = {rule.name for rule in rules}

    def meaning(self, selector: str) -> set[str]:
        """The rules that a selector covers; empty if it is unknown."""
        word = selector.lower()
        if word == "all":
            return self._all
        return self._names.get(word) or self._groups.get(word) or set()

    def named(self, selectors: Iterable[str]) -> set[str]:
        """The rules that are asked for one by one, not through a group."""
        return {name for word in selectors for name in self._names.get(word.lower(), ())}

    def require(self, selectors: Iterable[str], origin: str) -> None:
        for selector in selectors:
            if not self.meaning(selector):
                known = [*self._all, *self._groups, "all"]
                raise UsageError(f"{origin}: {unknown_name('rule', selector, known)}")

    def specificity(self, selector: str) -> int:
        word = selector.lower()
        return 2 if word in self._names else int(word != "all")

    def apply(self, enabled: frozenset[str], tuning: Tuning) -> frozenset[str]:
        """The more specific selector wins, and `ignore` wins a tie."""
        result = set(enabled if tuning.select is None else enabled & self._always)
        steps = [(word, False) for word in (*(tuning.select or ()), *tuning.extend_select)]
        steps += [(word, True) for word in tuning.ignore]
        for word, is_ignored in sorted(steps, key=lambda s: (self.specificity(s[0]), s[1])):
            if is_ignored:
                result -= self.meaning(word)
            elif self.specificity(word) == 1:
                result |= self.meaning(word) & self.defaults
            else:
                result |= self.meaning(word)
        return frozenset(result)
