"""The files that a project kept for VibeGuard, read as if they were part of its config."""

from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from vglint.config.schema import Config, Layer, Override
from vglint.model.errors import UsageError
from vglint.model.paths import join
from vglint.model.text import decode
from vglint.snapshot.base import Snapshot

ARCHITECTURE = ".vibeguard-architecture.yaml"
_SHIMS = ".vibeguard-dead-shims-allowlist"
_RULE_BY_NAME_LIST = {
    ".vibeguard-duplicate-types-allowlist": "duplicate-type",
    ".vibeguard-semantic-effect-allowlist": "effectless-action",
}
FILE_NAMES = (ARCHITECTURE, _SHIMS, *_RULE_BY_NAME_LIST)


class _Layer(msgspec.Struct):
    name: str
    paths: list[str]
    allowed_deps: list[str] | None = None


class _Architecture(msgspec.Struct):
    layers: list[_Layer] = []


def with_vibeguard_files(config: Config, snapshot: Snapshot) -> Config:
    """Each file speaks of its own folder. Layers in the config itself take precedence."""
    layers, overrides = config.layers, []
    for path in [path for path in snapshot.paths if path.endswith(FILE_NAMES)]:
        folder, _, name = path.rpartition("/")
        text = decode(snapshot.read(path))
        if name == ARCHITECTURE and not layers:
            layers = _layers(text, path)
        elif name == _SHIMS:
            paths = [f"/{join(folder, entry)}" for entry in _entries(text)]
            overrides.append(Override(paths=paths, ignore=["dead-shim"]))
        elif rule := _RULE_BY_NAME_LIST.get(name):
            own = config.rules.get(rule, {}).get("allow", [])
            allowed = [*own, *_entries(text)] if isinstance(own, list) else own
            overrides.append(Override(paths=[f"{folder}/**"], rules={rule: {"allow": allowed}}))
    return replace(config, layers=layers, overrides=[*overrides, *config.overrides])


def _entries(text: str) -> Iterator[str]:
    return (line for line in map(str.strip, text.splitlines()) if line and line[0] != "#")


def _layers(text: str, path: str) -> list[Layer]:
    folder = path.rpartition("/")[0]
    try:
        architecture = msgspec.yaml.decode(text, type=_Architecture | None)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise UsageError(f"{path}: {' '.join(str(error).split())}") from None
    layers = architecture.layers if architecture else []
    names = {layer.name for layer in layers}
    return [
        Layer(
            layer.name,
            [f"/{join(folder, prefix.lstrip('/'))}" for prefix in layer.paths],
            [name for name in layer.allowed_deps or () if name in names],
        )
        for layer in layers
    ]
