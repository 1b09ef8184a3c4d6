"""Make coding agents call the guard, and give them its instructions and commands.

It shows the changes and asks first, keeps every other setting, and is safe to run again.

profiles:
  minimal       judges edits and shell commands
  core          also checks the whole request when the agent stops
  full, strict  include all of core
"""

import argparse

from vglint.cli.mcp import require_sdk
from vglint.cli.plans import add_plan_arguments, chosen_project, show_and_apply
from vglint.guard.catalog import Profile
from vglint.hosts.wire import HOST_NAMES
from vglint.install.installation import hosts_found, plan_install
from vglint.install.kit import Kit, plan_kit
from vglint.install.mcp_servers import plan_servers
from vglint.install.scheduler import plan_scheduler
from vglint.kit.block import LANGUAGES
from vglint.model.errors import UsageError, unknown_name


def configure(parser: argparse.ArgumentParser) -> None:
    add_plan_arguments(parser, "those found, but gemini only when named")
    parser.add_argument(
        "--profile", choices=list(map(str, Profile)), help="default: the one installed, or core"
    )
    parser.add_argument(
        "--with-scheduler", action="store_true", help="run `gc` and write a report every week"
    )
    server = parser.add_mutually_exclusive_group()
    server.add_argument("--with-mcp", action="store_true", help="register vglint's MCP server too")
    server.add_argument("--without-mcp", action="store_true", help="take it out again")
    kit = parser.add_argument_group("the kit: instructions, commands and agent prompts")
    kit.add_argument(
        "--languages",
        type=_languages,
        metavar="LIST",
        help=f"instruct only for these: all, or some of {','.join(LANGUAGES)}",
    )
    size = kit.add_mutually_exclusive_group()
    size.add_argument("--with-agents", action="store_true", help="add the agent prompts")
    size.add_argument("--without-agents", action="store_true", help="take them out again")
    size.add_argument("--without-kit", action="store_true", help="have the hooks and nothing else")


def run(arguments: argparse.Namespace) -> int:
    project = chosen_project(arguments)
    hosts = [*dict.fromkeys(arguments.host or hosts_found(project))]
    if project and arguments.with_scheduler:
        raise UsageError("the scheduler serves all your projects, so leave out --project")
    if not hosts and not arguments.with_scheduler:
        raise UsageError(f"no agent was found; name one with --host {{{','.join(HOST_NAMES)}}}")
    plan = plan_install(hosts, project, arguments.profile and Profile(arguments.profile))
    if arguments.with_mcp:
        require_sdk()
    plan_servers(
        plan, hosts, project, arguments.with_mcp or (False if arguments.without_mcp else None)
    )
    plan.extend(plan_kit(hosts, project, None if arguments.without_kit else _kit(arguments)))
    if plan.changes and not arguments.dry_run:
        plan.notes.append("After an agent's next task, `vglint status` says if it is guarded.")
    if arguments.with_scheduler:
        plan.extend(plan_scheduler(is_wanted=True))
    return 0 if show_and_apply(plan, arguments) and not plan.refusals else 1


def _kit(arguments: argparse.Namespace) -> Kit:
    is_said = arguments.with_agents or arguments.without_agents
    return Kit(arguments.languages, arguments.with_agents if is_said else None)


def _languages(text: str) -> set[str]:
    names = {name.strip().lower().replace("javascript", "typescript") for name in text.split(",")}
    if unknown := names - {"all", *LANGUAGES}:
        raise argparse.ArgumentTypeError(unknown_name("language", min(unknown), LANGUAGES))
    return set(LANGUAGES) if "all" in names else names
