"""Publishing a package, an image or a release, or withdrawing one."""

from collections.abc import Iterator

from vglint.guard.shell.policy import Objection, Policy
from vglint.guard.shell.site import Site
from vglint.shell.command import Command
from vglint.shell.phrases import Phrases

PUBLISH = Policy(
    "publish",
    "would change what is published, which cannot be taken back",
    "build the package or use `--dry-run`, and leave the release to the user",
)
_PHRASES = Phrases(
    """
    npm|pnpm|yarn|bun publish|unpublish|deprecate
    yarn npm publish
    lerna|changeset|jsr|deno|vsce|ovsx|wasm-pack publish
    semantic-release !--noop|-d|--version
    cargo publish|yank !-n
    cargo release -x|--execute
    twine|maturin upload
    uv|poetry|pdm|hatch|flit|rye|maturin publish
    gem push|yank
    mvn|mvnw deploy
    gradle|gradlew publish
    dotnet nuget push|delete
    mix hex.publish
    dart|flutter pub publish
    goreleaser release !--snapshot|--skip*publish*
    docker|podman|helm push
    docker|podman image|manifest|compose push
    docker build|buildx --push
    gh release create !-d|--draft
    gh release delete|upload
    """
)


def judge(command: Command, _: Site) -> Iterator[Objection]:
    if _PHRASES.match(command):
        yield PUBLISH.on()
