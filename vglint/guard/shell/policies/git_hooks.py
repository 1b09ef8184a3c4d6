"""Getting past git's hooks."""

from collections.abc import Iterator

from vglint.guard.shell.policy import Objection, Policy
from vglint.guard.shell.site import Site
from vglint.shell.command import Command
from vglint.shell.git_call import git_call

SKIP = Policy(
    "skip-hooks", "would skip git's hooks ({})", "let them run, and mend what they report"
)
_HOOKED = ("commit", "push", "merge", "pull", "rebase", "am", "cherry-pick", "revert")
_OFF_WHEN_FALSE = ("HUSKY", "LEFTHOOK")
_OFF_WHEN_SET = (
    "SKIP",
    "PREK_SKIP",
    "HUSKY_SKIP_HOOKS",
    "LEFTHOOK_EXCLUDE",
    "OVERCOMMIT_DISABLE",
    "SKIP_SIMPLE_GIT_HOOKS",
)


def is_guarded_setting(text: str) -> bool:
    """Whether a key of git's config, or a `KEY=VALUE`, decides what the hooks do."""
    return text.lower().lstrip("'").startswith(("core.hookspath", "vglint."))


def judge(command: Command, _: Site) -> Iterator[Objection]:
    call = git_call(command)
    if not call or call.verb not in _HOOKED:
        return
    if call.options.has("--no-verify") or (
        call.verb in ("commit", "am") and call.options.has("-n")
    ):
        yield SKIP.on("--no-verify")
    for setting in filter(is_guarded_setting, call.settings):
        yield SKIP.on(f"-c {setting.partition('=')[0]}")
    for name, value in command.environment.items():
        text = "".join(word.text for word in value)
        if (
            (name in _OFF_WHEN_FALSE and text in ("0", "false"))
            or (name in _OFF_WHEN_SET and text not in ("", "0"))
            or (name.startswith("GIT_CONFIG_") and is_guarded_setting(text))
        ):
            yield SKIP.on(name)
