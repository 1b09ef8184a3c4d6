"""Make coding agents call the guard, by adding hooks to their settings.

It shows the changes and asks first, keeps every other setting, and is safe to run again.

profiles:
  minimal       judges edits and shell commands
  core          also checks the whole request when the agent stops
  full, strict  include all of core
"""

import argparse

from vglint.cli.plans import add_plan_arguments, chosen_project, show_and_apply
from vglint.guard.user_config import Profile
from vglint.hosts.wire import HOST_NAMES
from vglint.model.errors import UsageError
from vglint.ops.installation import hosts_found, plan_install


def configure(parser: argparse.ArgumentParser) -> None:
    add_plan_arguments(parser, "those found, but gemini only when named")
    parser.add_argument(
        "--profile", choices=list(map(str, Profile)), help="default: the one installed, or core"
    )


def run(arguments: argparse.Namespace) -> int:
    project = chosen_project(arguments)
    hosts = [*dict.fromkeys(arguments.host or hosts_found(project))]
    if not hosts:
        raise UsageError(f"no agent was found; name one with --host {{{','.join(HOST_NAMES)}}}")
    plan = plan_install(hosts, project, arguments.profile and Profile(arguments.profile))
    if plan.changes and not arguments.dry_run:
        plan.notes.append("After an agent's next task, `vglint status` says if it is guarded.")
    return 0 if show_and_apply(plan, arguments) and not plan.refusals else 1
