"""The `strict` profile lets no tool run unchecked."""

from collections.abc import Sequence

from vglint.guard.catalog import Profile
from vglint.guard.events import Moment
from vglint.guard.verdict import Effect, Remark

_HEADING = "the strict profile stops a tool that could not be checked. Tell the user:"


def fail_closed(remarks: Sequence[Remark], moment: Moment, profile: Profile | None) -> list[Remark]:
    is_closed = profile is Profile.STRICT and moment is Moment.BEFORE_TOOL
    return [
        remark._replace(effect=Effect.DENY, heading=_HEADING)
        if is_closed and remark.check == "failure"
        else remark
        for remark in remarks
    ]
