"""Which files hold credentials."""

import os
import re
from pathlib import Path

DOTENV = re.compile(r"\.env(?:[.*_-].*)?|[\w.-]+\.env|\.dev\.vars")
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
      | oauth_creds\.json | credentials\.tfrc\.json | vglint/judge-key
      | config/master\.key | (?:service[-_]?account|client_secret)[^/]*\.json
      | [^/]*\.(?:p12|pfx) | ssh_host_\w+_key | ^/etc/g?shadow | ^/proc/[^/]+/environ
    )$""",
    re.VERBOSE,
)
_KEY_SUFFIXES = (".pem", ".key")
_PEEK_BYTES = 4096
_LONGEST_PATH = 4096
_NPM_LOGIN = rb"_auth\w*\s*=\s*[^\s$\"]"


def holds_credentials(path: Path) -> bool:
    name = path.name
    if len(str(path)) > _LONGEST_PATH:
        return False
    if DOTENV.fullmatch(name):
        return not _NOT_REAL.search(name) and not os.path.isdir(path)
    if name == ".npmrc":
        return path.parent == Path.home().resolve() or bool(re.search(_NPM_LOGIN, _peek(path)))
    if name.endswith(_KEY_SUFFIXES):
        start, is_named_so = _peek(path), re.search("key|priv", name) and "pub" not in name
        return b"PRIVATE KEY" in start or (bool(is_named_so) and b"-----BEGIN" not in start)
    return bool(_ANYWHERE.search(path.as_posix())) and not _NOT_REAL.search(name)


def _peek(path: Path) -> bytes:
    try:
        if path.is_file():
            with path.open("rb") as file:
                return file.read(_PEEK_BYTES)
    except OSError:
        pass  # The command could not read it either, so its name decides.
    return b""
