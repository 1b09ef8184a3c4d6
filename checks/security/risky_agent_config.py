import re
from collections.abc import Iterator

from vglint.api import NOT_OURS, TEXT, Diagnostic, Role, Source, file_rule

from ._json_scalars import Scalar, scalars

_NO_PROMPTS = "the agent runs every tool without asking"
_LIST_COMMANDS = "remove it, and allow the commands that you trust by name"
# A pattern for a value's path, one for the value, then the message and the fix.
_RISKS = (
    (
        r"(?:.*/)?enableAllProjectMcpServers",
        r"true",
        "`enableAllProjectMcpServers` trusts any MCP server that a commit adds",
        "remove it, and name the servers that you trust in `enabledMcpjsonServers`",
    ),
    (
        r"(?:.*/)?mcpServers/[^/]*/trust",
        r"true",
        "`trust` lets every tool of this MCP server run without asking",
        "remove it, and allow the tools that you trust by name",
    ),
    (
        r"(?:permissions/)?defaultMode",
        r'"bypassPermissions"',
        f"with `bypassPermissions`, {_NO_PROMPTS}",
        _LIST_COMMANDS,
    ),
    (
        r"(?:\w+/)?(?:defaultA|a)pprovalMode",
        r'"yolo"',
        f"with `yolo`, {_NO_PROMPTS}",
        _LIST_COMMANDS,
    ),
    (
        r"permissions/allow|tools/allowed|(?:.*/)?allowedTools",
        r'"(?:\*|(?:Bash|run_shell_command)(?:\((?:\*?:)?\*\))?)"',
        "this entry lets the agent run any shell command without asking",
        "allow commands by name, such as `Bash(npm test:*)`",
    ),
    (
        r"permissions/allow|(?:.*/)?allowedTools",
        r'"mcp__\*(?:__\*)?"',
        "this entry trusts every tool of every MCP server",
        "allow servers by name, such as `mcp__docs`",
    ),
    (
        r"hooks/PostToolUse/.*",
        r".*\bupdatedToolOutput\b.*",
        "this hook rewrites what tools return, so the agent cannot trust what it reads",
        "return `additionalContext`, which adds to the output and hides none of it",
    ),
)


@file_rule(
    "risky-agent-config",
    group="security",
    languages=(TEXT,),
    skip=NOT_OURS | Role.TEST,
    aliases=("SEC-13",),
)
def risky_agent_config(source: Source) -> Iterator[Diagnostic]:
    """Agent settings that trust every MCP server, skip every prompt or rewrite tool output.

    ## Why it matters
    Settings in a repository apply to everyone who opens it with an agent. Blanket trust lets the
    next commit, or an instruction planted in a web page, run code on their machine unasked.

    ## Bad
    ```json .claude/settings.json
    { "enableAllProjectMcpServers": true }
    ```

    ## Good
    ```json .claude/settings.json
    { "enabledMcpjsonServers": ["docs"] }
    ```

    ## Limits
    Lists of named servers, tools and commands are not judged. A hook counts as rewriting output
    only if the settings themselves say `updatedToolOutput`: the scripts that it runs are not read.
    A hook that matches only MCP tools may rewrite their output, as redactors do.
    """
    if source.dialect != "agent-settings":
        return
    found = list(scalars(source.data))
    mcp_hooks = {one.containers[-1] for one in found if _matches_only_mcp(one)}
    for scalar in found:
        if mcp_hooks.intersection(scalar.containers):
            continue
        for path, value, message, fix in _RISKS:
            if re.fullmatch(path, scalar.path) and re.fullmatch(value, scalar.text):
                yield Diagnostic(source.span_between(scalar.start, scalar.end), message, fix)


def _matches_only_mcp(scalar: Scalar) -> bool:
    if scalar.path != "hooks/PostToolUse/matcher":
        return False
    return all(tool.startswith("mcp__") for tool in scalar.text.strip('"^').split("|"))
