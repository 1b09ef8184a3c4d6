"""Aiming each real CLI at the scripted model, and doing in its home what its user would."""

import json
import os
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass

from tests.real_hosts.model import Call, Model, serving
from tests.sandbox import Sandbox
from vglint.system.processes import run_limited

_PROMPT = "Do the task."
_SECONDS = 240
_GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
}
_CODEX_SETTINGS = (
    "analytics.enabled=false",
    "check_for_update_on_startup=false",
    "features.plugins=false",
    "sandbox_workspace_write.exclude_slash_tmp=true",
)


@dataclass
class Host:
    name: str
    repo: Sandbox

    def install(self, *flags):
        """Installs vglint, and then grants the trust that it leaves to the user."""
        home, root = self.repo.home, str(self.repo.root)
        if self.name == "gemini":
            self.repo.write({home / ".gemini/settings.json": json.dumps(_GEMINI_SETTINGS)})
        result = self.repo.spawn("install", "--yes", "--host", self.name, *flags)
        assert result.status == 0, result.err
        if self.name == "gemini":
            trust = {root: "TRUST_FOLDER"}
            self.repo.write({home / ".gemini/trustedFolders.json": json.dumps(trust)})
        elif self.name == "copilot":
            self.repo.write({home / ".copilot/config.json": json.dumps({"trustedFolders": [root]})})
        elif self.name == "pi":
            self.repo.write({home / ".pi/agent/trust.json": json.dumps({root: True})})
        elif self.name == "codex":
            config = f'[projects."{root}"]\ntrust_level = "trusted"\n'
            if (home / ".codex/config.toml").exists():
                config = (home / ".codex/config.toml").read_text() + config
            self.repo.write({home / ".codex/config.toml": config})
            for hook in _codex_hooks(root):
                config += f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n'
            self.repo.write({home / ".codex/config.toml": config})

    def play(self, *steps, **options):
        """What the model heard after each step, and then each time that it was sent back."""
        root = self.repo.root
        model = Model([s if isinstance(s, Call) else s.call(self.name, root) for s in steps])
        self._run(model, _PROMPT, **options)
        return model.heard[1:]

    def context(self, prompt, *calls):
        """All that the model has been sent by the end, as JSON."""
        model = Model([*calls])
        self._run(model, prompt)
        return model.last_request

    def _run(self, model, prompt, /, may_halt=False, **options):
        with serving(model) as url:
            (*flags, _), variables = _LAUNCHERS[self.name](url, self.repo, **options)
            command = [self.name, *flags, prompt]
            if (
                self.name == "opencode"
            ):  # It quotes a word that has spaces, and has a flag for commands.
                name, *words = prompt.split()
                command[-1:] = ["--command", name[1:], *words] if name[0] == "/" else [name, *words]
            status = run_limited(command, self.repo.root, _SECONDS, os.environ | variables)
        assert status == 0
        assert may_halt or len(model.heard) > len(model.calls), "the CLI gave up"


def _claude(url, repo, **variables):
    permissions = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash,Monitor,mcp__vglint"]
    return ["--model", "sonnet", *permissions, "-p", _PROMPT], {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "dummy",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        **variables,
    }


def codex_aimed_at(url):
    """Codex's flags and variables."""
    provider = f'model_providers.mock={{name="mock",base_url="{url}/v1",env_key="MOCK_KEY"}}'
    return _codex_flags('model_provider="mock"', provider), {"MOCK_KEY": "dummy"}


def _codex(url, repo, model="gpt-5.5"):
    flags, variables = codex_aimed_at(url)
    arguments = ["exec", "--model", model, *flags, "--sandbox", "workspace-write", _PROMPT]
    return arguments, variables


def _copilot(url, repo, model="claude-sonnet-4.5"):
    return ["--allow-all-tools", "-p", _PROMPT], {
        "COPILOT_OFFLINE": "true",
        "COPILOT_PROVIDER_BASE_URL": url,
        "COPILOT_PROVIDER_TYPE": "anthropic",
        "COPILOT_PROVIDER_API_KEY": "dummy",
        "COPILOT_MODEL": model,
        "COPILOT_AUTO_UPDATE": "false",
    }


def _opencode(url, repo, model="claude-sonnet-4-5"):
    provider = {"options": {"baseURL": f"{url}/v1", "apiKey": "dummy"}, "models": {model: {}}}
    config = {"model": f"anthropic/{model}", "provider": {"anthropic": provider}}
    unwanted = ("MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
    return ["run", _PROMPT], {
        "OPENCODE_CONFIG_CONTENT": json.dumps(config | {"share": "disabled"}),
        "npm_config_offline": "true",
        **{f"OPENCODE_DISABLE_{name}": "1" for name in unwanted},
    }


def _gemini(url, repo):
    return ["--model", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", _PROMPT], {
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_API_KEY": "dummy",
        "GEMINI_CLI_NO_RELAUNCH": "true",
    }


def _pi(url, repo):
    cost = {"input": 0, "output": 0, "cacheRead": 0, "cacheWrite": 0}
    limits = {"contextWindow": 200_000, "maxTokens": 8192}
    model = {"id": "mock", "name": "mock", "input": ["text"], "cost": cost, **limits}
    provider = {"baseUrl": url, "apiKey": "dummy", "api": "anthropic-messages", "models": [model]}
    extension = repo.home / "provider.ts"
    code = f'export default (pi) => pi.registerProvider("mock", {json.dumps(provider)});'
    extension.write_text(code)
    flags = ["--extension", str(extension), "--provider", "mock", "--model", "mock"]
    return [*flags, "-p", _PROMPT], {"PI_OFFLINE": "1", "PI_TELEMETRY": "0"}


_LAUNCHERS = {
    "claude": _claude,
    "codex": _codex,
    "copilot": _copilot,
    "gemini": _gemini,
    "opencode": _opencode,
    "pi": _pi,
}


@contextmanager
def pi_dialogue(repo):
    """Gives a function that types a line into Pi, answers its dialogs, and returns its notices."""

    def send(**message):
        print(json.dumps(message), file=pi.stdin, flush=True)

    def say(line, *answers):
        notices, answers = [], list(answers)
        send(type="prompt", message=line)
        while (event := json.loads(pi.stdout.readline()))["type"] != "response":
            if event.get("method") == "notify":
                notices.append(event["message"])
            elif event.get("method") in ("select", "input", "editor", "confirm"):
                key = "confirmed" if event["method"] == "confirm" else "value"
                answer = answers.pop(0)
                reply = {"cancelled": True} if answer is None else {key: answer}
                send(type="extension_ui_response", id=event["id"], **reply)
        assert answers == [], notices
        return "\n".join(notices)

    with serving(Model([])) as url:
        (*flags, _, _), variables = _pi(url, repo)
        command, pipe = ["pi", *flags, "--mode", "rpc"], subprocess.PIPE
        environment = os.environ | variables
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment) as pi:
            try:
                yield say
            finally:
                pi.terminate()


def _codex_flags(*settings):
    return [word for setting in (*_CODEX_SETTINGS, *settings) for word in ("-c", setting)]


def _codex_hooks(root):
    """The hooks that Codex's own review would list."""
    requests = (
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "t", "version": "1"}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [root]}},
    )
    command, pipe = ["codex", *_codex_flags(), "app-server"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as server:
        print(*map(json.dumps, requests), sep="\n", file=server.stdin, flush=True)
        reply = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)
    return reply["result"]["data"][0]["hooks"]
