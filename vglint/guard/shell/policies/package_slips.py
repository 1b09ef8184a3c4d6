"""Installing a package whose name is one slip away from a popular one."""

import re
from collections.abc import Iterator

from vglint.guard.shell.policy import Objection, Policy
from vglint.guard.shell.site import Site
from vglint.shell.command import Command
from vglint.shell.options import parse_options
from vglint.syntax.dialects import GO, PYTHON, RUST, TYPESCRIPT

SLIP = Policy(
    "package-slip",
    "would install {}; squatters publish under such names",
    "check the spelling against the package's own documentation",
)
_LANGUAGES = {
    **dict.fromkeys(("pip", "pip3", "pipx", "uv", "uvx", "poetry", "pdm", "pipenv"), PYTHON),
    **dict.fromkeys(("npm", "npx", "pnpm", "yarn", "bun", "bunx"), TYPESCRIPT),
    "cargo": RUST,
    "go": GO,
}
_FETCHES = ("install", "i", "add", "get", "dlx")
_VALUED = (
    "-r --requirement -e --editable -c -i --index-url -t --target --group -G --filter -F"
    " --features -p --package --python"
)


def judge(command: Command, site: Site) -> Iterator[Objection]:
    program, texts = command.program, parse_options(command.arguments, f"{_VALUED} -m").texts
    if program.startswith("python") and command.texts[:2] == ("-m", "pip"):
        program = "pip"
    if (language := _LANGUAGES.get(program)) is None:
        return
    verb = next((at for at, word in enumerate(texts[:2]) if word in _FETCHES), None)
    wanted = (
        texts[:1]
        if program in ("npx", "bunx", "uvx")
        else []
        if verb is None
        else texts[verb + 1 :]
    )
    for name in (match[0] for text in wanted if (match := re.match(r"@?\w[\w./-]*", text))):
        from vglint.packages.names import meant_instead

        if (meant := meant_instead(language, name)) and not site.project.root.joinpath(
            "node_modules", name
        ).exists():
            yield SLIP.on(f"`{name}`, which is one slip away from `{meant}`")
