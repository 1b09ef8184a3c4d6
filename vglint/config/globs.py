"""Path patterns, as in .gitignore."""

from collections.abc import Sequence


class Globs:
    """Raises ValueError for a malformed pattern."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._spec = None
        if patterns:
            # Most projects have no patterns, and this import takes a tenth of a short run.
            from pathspec import GitIgnoreSpec

            self._spec = GitIgnoreSpec.from_lines(
                "/" + pattern[2:] if pattern.startswith("./") else pattern for pattern in patterns
            )

    def match(self, path: str) -> bool:
        return self._spec is not None and self._spec.match_file(path)
