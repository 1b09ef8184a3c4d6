"""All that a check may consult."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from vglint.guard.catalog import BUILT_IN, Profile
from vglint.guard.events import Event
from vglint.guard.user_config import UserConfig
from vglint.guard.verdict import Effect, Remark
from vglint.journal.session import Session
from vglint.workspace.workspace import Workspace
from vglint.workspace.workspaces import Workspaces


@dataclass(frozen=True)
class Context:
    event: Event
    profile: Profile
    config: UserConfig
    session: Session
    workspaces: Workspaces
    settings_files: tuple[Path, ...]
    """The hosts' files that switch the guard on."""
    remarks: Sequence[Remark] = ()
    """What the checks before this one have said."""

    def runs(self, check: str) -> bool:
        is_in_profile = self.profile.includes(BUILT_IN.get(check, Profile.MINIMAL))
        return is_in_profile and self.config.checks.get(check, True)

    def has_reached(self, *effects: Effect) -> bool:
        return any(remark.effect in effects for remark in self.remarks)

    @cached_property
    def workspace(self) -> Workspace:
        """The project that the agent is working in."""
        return self.workspaces.around(self.event.cwd)
