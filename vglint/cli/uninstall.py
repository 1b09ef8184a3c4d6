"""Take vglint's hooks, server and kit out of the agents' settings, and stop its resident processes.

With neither --host nor --project, the weekly timers go too. Your config and the journal are kept.
"""

import argparse
from contextlib import suppress

from vglint.cli.plans import add_plan_arguments, chosen_project, show_and_apply
from vglint.hosts.wire import HOST_NAMES
from vglint.install.installation import plan_uninstall
from vglint.install.kit import plan_kit
from vglint.install.mcp_servers import plan_servers
from vglint.install.scheduler import plan_scheduler
from vglint.serve import control


def configure(parser: argparse.ArgumentParser) -> None:
    add_plan_arguments(parser, "all")


def run(arguments: argparse.Namespace) -> int:
    project = chosen_project(arguments)
    hosts = [*dict.fromkeys(arguments.host or HOST_NAMES)]
    plan = plan_uninstall(hosts, project)
    plan_servers(plan, hosts, project, False)
    plan.extend(plan_kit(hosts, project, None))
    if not project and not arguments.host:
        plan.extend(plan_scheduler(is_wanted=False))
    if not show_and_apply(plan, arguments):
        return 1
    if not arguments.dry_run:
        with suppress(OSError):  # With no private folder for sockets, none is running.
            control.stop(str(project) if project else None)
    return 1 if plan.refusals else 0
