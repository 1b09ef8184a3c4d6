"""The MCP server, as `install --with-mcp` registers it with each host."""

import pytest

from tests.real_hosts.model import Call
from tests.test_guard_edits import PROJECT

FIND = {
    "claude": "mcp__vglint__find",
    "copilot": "vglint-find",
    "gemini": "mcp_vglint_find",
    "opencode": "vglint_find",
}
LISTINGS = {"codex": ("codex", "mcp", "list"), "pi": ("pi", "mcp", "list")}


@pytest.mark.parametrize("host", FIND, indirect=True)
def test_the_model_can_search_the_project(host):
    host.repo.commit(PROJECT)
    host.install("--with-mcp")
    (heard,) = host.play(Call(FIND[host.name], {"words": "net"}))
    assert "def net(gross)" in heard


@pytest.mark.parametrize("host", LISTINGS, indirect=True)
def test_a_host_that_hides_tools_behind_a_search_lists_the_server(host):
    host.repo.commit(PROJECT)
    host.install("--with-mcp")
    listing = host.repo.attempt(*LISTINGS[host.name])
    assert (listing.status, "vglint" in listing.out) == (0, True)
