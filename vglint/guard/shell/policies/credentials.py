"""Showing or sending the files that hold credentials. Using or listing one passes."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from vglint.guard.shell.command import Command, Word
from vglint.guard.shell.find_query import FindQuery
from vglint.guard.shell.git_call import git_call
from vglint.guard.shell.options import parse_options
from vglint.guard.shell.policy import Objection, Policy, name_set
from vglint.guard.shell.site import Site, as_pattern, real

READ = Policy(
    "read-credentials",
    "would expose the credentials in {}",
    "read an example file, or list only the names (`cut -d= -f1 .env`)",
)
_DOTENV = re.compile(r"\.env(?:[.*_-].*)?|[\w.-]+\.env|\.dev\.vars")
_NOT_REAL = re.compile(
    r"example|sample|template|tmpl|\.tpl|\.dist$|default|schema|\.(?:md|[jt]s|py|go|rs|j2)$"
)
_ANYWHERE = re.compile(
    r"""(?:^|/)(?:
        id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)? | [._]netrc | \.(?:pgpass|pypirc|git-credentials)
      | \.vault-token | \.my\.cnf | \.s3cfg | \.credentials\.json | \.(?:codex|pi/agent)/auth\.json
      | \.ssh(?:/(?!known_hosts|authorized_keys|config|allowed_signers)[^/]*(?<!\.pub))?
      | \.aws(?:/credentials|/sso/.*)? | \.gnupg(?:/private-keys.*|/secring\.gpg)?
      | \.kube/config | \.docker/config\.json | \.(?:cargo|gem)/credentials(?:\.toml)?
      | gh/hosts\.yml | gcloud/[^/]*(?:credentials|tokens)[^/]* | \.azure/[^/]*[tT]oken[^/]*
      | oauth_creds\.json | credentials\.tfrc\.json | vglint/(?:auth|credentials)[^/]*\.json
      | config/master\.key | (?:service[-_]?account|client_secret)[^/]*\.json
      | [^/]*\.(?:p12|pfx) | ssh_host_\w+_key | ^/etc/g?shadow | ^/proc/[^/]+/environ
    )$""",
    re.VERBOSE,
)
_KEY_SUFFIXES = (".pem", ".key")
_PEEK_BYTES = 4096
_SHOWERS = name_set(
    "cat tac nl head tail less more bat batcat view vi vim nano strings xxd od hexdump base64"
    " base32 sort uniq cut paste rev fold column diff sdiff comm tee tr dd xargs envsubst pbcopy"
    " xclip nc ncat tar zip gzip"
)
_SEARCHERS = ("grep", "egrep", "fgrep", "rg", "ag", "ack")
_SCRIPTED = ("sed", "awk", "gawk", "jq", "yq", "perl")
_SEARCH_VALUED = "-e -f -A -B -C -m -g -t -T --regexp --glob --type --include --exclude"
_QUIET = "-q --quiet -c --count -l -L --files-with-matches --files-without-match"
_LOADERS = ("=", "env", "eval", "source", ".")


def holds_credentials(path: Path, site: Site) -> bool:
    name = path.name
    if _DOTENV.fullmatch(name):
        return not _NOT_REAL.search(name) and not os.path.isdir(path)
    if name == ".npmrc":
        return path.parent == site.home or bool(re.search(rb"_auth\w*\s*=\s*[^\s$\"]", _peek(path)))
    if name.endswith(_KEY_SUFFIXES):
        start, is_named_so = _peek(path), re.search("key|priv", name) and "pub" not in name
        return b"PRIVATE KEY" in start or (bool(is_named_so) and b"-----BEGIN" not in start)
    return bool(_ANYWHERE.search(str(path))) and not _NOT_REAL.search(name)


def _peek(path: Path) -> bytes:
    try:
        if path.is_file():
            with path.open("rb") as file:
                return file.read(_PEEK_BYTES)
    except OSError:
        pass  # The command could not read it either, so its name decides.
    return b""


def judge_read(path: Path, site: Site) -> Iterator[Objection]:
    if holds_credentials(path, site) or (
        os.path.islink(path) and holds_credentials(real(path), site)
    ):
        yield READ.on(site.show(path))


def judge(command: Command, site: Site) -> Iterator[Objection]:
    for word in _exposed(command, site):
        for path in _named(word, command, site):
            is_loaded = command.captor in _LOADERS and _DOTENV.fullmatch(path.name)
            yield from () if is_loaded else judge_read(path, site)


def _named(word: Word, command: Command, site: Site) -> list[Path]:
    if word.source and word.source.program == "find":
        query = FindQuery(word.source.arguments)
        names = query.names or ["*"]
        return [Path(root.text, name) for root in query.roots for name in names]
    return site.paths(word, command) or [Path(as_pattern(word.text))]


def _exposed(command: Command, site: Site) -> list[Word]:
    """The files whose contents the command would print or send."""
    program = command.program
    fed = [redirect.target for redirect in command.redirects if redirect.operator == "<"]
    if program in _SEARCHERS:
        options = parse_options(command.arguments, _SEARCH_VALUED)
        files = options.operands[not options.has("-e -f --regexp") :]
        chosen = [Word(word.text) for word in options.values("--include -g --glob")]
        return (
            [] if options.has(_QUIET) or _keeps_only_names(command, site) else files + chosen + fed
        )
    if program in _SCRIPTED:
        options = parse_options(command.arguments, "-e -f -F -v", attached="-i")
        files = options.operands[not options.has("-e -f") :]
        is_quiet = options.has("-i --in-place") or _keeps_only_names(command, site)
        return [] if is_quiet else files + fed
    if program in _SHOWERS or not program:
        return [] if _keeps_only_names(command, site) else _shown(command) + fed
    return _sent(command, site)


def _shown(command: Command) -> list[Word]:
    if command.program in ("tee", "tr"):
        return []
    if command.program == "dd":
        return [Word(text[3:]) for text in command.texts if text.startswith("if=")]
    valued = "--exclude" + " -x" * (command.program == "zip")
    return parse_options(command.arguments, valued).operands


def _keeps_only_names(command: Command, site: Site) -> bool:
    """Whether the values are cut away, counted, or end up in another dotenv file."""
    for stage in site.commands[site.commands.index(command) :][:8]:
        if stage is not command and stage.upstream is not command:
            break
        command, text = stage, "".join(stage.texts).replace(" ", "")
        targets = (Path(redirect.target.text) for redirect in stage.redirects if redirect.writes)
        if (
            stage.program == "wc"
            or (stage.program == "cut" and "-d=" in text and re.search(r"-f1(?![-,\d])", text))
            or (stage.program == "awk" and "-F={print$1}" in text)
            or (stage.program == "sed" and re.search(r"s(.)=\.[*+]\$?\1[^&\\]*$", text))
            or (stage.program in _SEARCHERS and parse_options(stage.arguments).has("-q -c"))
            or any(holds_credentials(target, site) for target in targets)
        ):
            return True
    return False


def _sent(command: Command, site: Site) -> list[Word]:
    if command.program in ("curl", "wget", "http"):
        options = parse_options(command.arguments, "-T --upload-file --post-file")
        attached = [Word(text.rpartition("@")[2]) for text in command.texts if "@" in text]
        files = [word for word in attached if not re.match(r"[\w-]+\.[\w.:-]+/", word.text)]
        return files + options.values("-T --upload-file --post-file")
    if command.program in ("cp", "scp", "rsync"):
        valued = (
            "-e --exclude"
            if command.program == "rsync"
            else "-i -o -P" * (command.program == "scp")
        )
        *sources, destination = parse_options(command.arguments, valued).operands or [Word("")]
        stays_here = ":" not in destination.text and not destination.text.startswith("/dev/")
        return [w for w in sources if not (stays_here and _DOTENV.fullmatch(Path(w.text).name))]
    if (call := git_call(command)) and call.verb in ("show", "cat-file"):
        return [Word(text.partition(":")[2]) for text in call.options.texts if ":" in text]
    return []
