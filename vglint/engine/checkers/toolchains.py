"""The compilers of TypeScript, Go and Rust. They may run the project's code, and fetch nothing."""

import os
import re
from collections.abc import Iterator

from vglint.engine.checkers.checker import Report, Run
from vglint.index.cache import cache_folder
from vglint.languages.rust.cargo import packages_around
from vglint.languages.typescript.resolution.tsconfig import configs_for
from vglint.model.paths import folders_up, join
from vglint.model.text import digest

# A missing property, name or export; an unknown property in a literal; a wrong count of arguments.
_TSC = re.compile(
    r"(?m)^(.+?)\((\d+),(\d+)\): error TS"
    r"(?:2339|2551|2304|2552|2305|2724|2694|2353|2561|2554|2555): (.*)"
)
_VET = re.compile(
    r"(?m)^(?:vet: )?(\S+\.go):(\d+):(\d+): "
    r"(.*(?:undefined|unknown field|(?:not enough|too many) arguments in call).*)"
)
_CARGO = re.compile(
    r"(?m)^(\S.*?\.rs):(\d+):(\d+): error\[E0"
    r"(?:026|061|063|407|412|422|425|432|433|531|559|560|599|609)\]: (.*)"
)


def tsc(run: Run) -> Iterator[Report]:
    index = run.index
    configs = {
        config.path: config.folder
        for path in run.paths
        for config in [
            one for one in configs_for(index, path.rpartition("/")[0]) if one.includes(path)
        ][:1]
    }
    for config, folder in configs.items():
        own = (
            join(up, "node_modules/.bin", name)
            for up in folders_up(folder)
            for name in ("tsgo", "tsc")
        )
        program = next(
            map(index.environment.location, filter(index.environment.is_file, own)), None
        )
        options = [
            "--noEmit",
            "--pretty",
            "false",
            "--incremental",
            "false",
            "--composite",
            "false",
        ]
        command = [program or run.program("tsc"), "--project", str(run.root / config), *options]
        status, output = run.output(command, folder, run.variables())
        # An error in no source file, such as missing types, stops it before it checks any.
        if status and not re.search(r"(?m)^\S.*\.[cm]?[jt]sx?\(\d+,\d+\): error", output):
            run.failures.append(f"failed on {config}; are the dependencies installed?")
        yield from run.reports(_TSC, output, folder)


def vet(run: Run) -> Iterator[Report]:
    modules: dict[str, set[str]] = {}
    for folder in {path.rpartition("/")[0] for path in run.paths}:
        if manifest := next(run.index.above(folder, "go.mod"), None):
            module = manifest.rpartition("/")[0]
            modules.setdefault(module, set()).add(
                f"./{os.path.relpath(f'/{folder}', f'/{module}')}"
            )
    for module, packages in modules.items():
        # With one cheap analysis chosen, what is left is the type check.
        command = [run.program("go"), "vet", "-trimpath", "-bools", *sorted(packages)]
        status, output = run.output(
            command, module, run.variables(GOPROXY="off", GOTOOLCHAIN="local")
        )
        reports = list(run.reports(_VET, output, module))
        if status and not reports and not re.search(r"(?m)^# |exclude all Go files", output):
            run.failures.append("failed; are the modules downloaded?")
        yield from reports


def cargo(run: Run) -> Iterator[Report]:
    workspaces: dict[str, set[str]] = {}
    for path in run.paths:
        for package in packages_around(run.index, path.rpartition("/")[0])[:1]:
            if package.name:
                workspaces.setdefault(package.workspace_folder, set()).add(package.name)
    # In the project's own folder, what is built of another snapshot would pass for fresh.
    built = cache_folder() / "cargo" / digest(str(run.index.snapshot.root))
    variables = run.variables(CARGO_TARGET_DIR=str(built), RUSTUP_AUTO_INSTALL="0")
    for folder, names in workspaces.items():
        command = [run.program("cargo"), "check", "--offline", "--all-targets", "--keep-going"]
        command += ["--quiet", "--color=never", "--message-format=short"]
        status, output = run.output(
            [*command, *(f"--package={one}" for one in sorted(names))], folder, variables
        )
        if status and not re.search(r"(?m)^\S.*\.rs:\d+:\d+: error", output):
            run.failures.append("failed; are the dependencies downloaded?")
        yield from run.reports(_CARGO, output, folder)
