"""Commands whose output is a credential. Handing that to another program passes."""

from collections.abc import Iterator

from vglint.guard.shell.policies.credentials import is_dotenv, is_shown
from vglint.guard.shell.policy import Objection, Policy
from vglint.guard.shell.site import Site
from vglint.secrets.credentials import naming_of
from vglint.shell.command import Command
from vglint.shell.options import parse_options
from vglint.shell.phrases import Phrases

PRINT = Policy(
    "print-credentials",
    "would print {}",
    "pass it straight to the program that needs it, as in `TOKEN=$(...) program`",
)
_PRINTERS = Phrases(
    """
    gh auth token
    gh|glab auth status -t|--show-token
    aws configure get *secret*|*token*
    aws configure export-credentials
    aws secretsmanager get-secret-value|batch-get-secret-value
    aws ssm get-parameter* --with-decryption
    aws sts get-session-token|assume-role*|get-federation-token
    aws ecr|ecr-public|codeartifact get-login*|get-authorization-token
    aws iam create-access-key
    gcloud auth print-*-token
    gcloud auth application-default print-access-token
    gcloud secrets versions access
    az account get-access-token
    az keyvault secret show
    az storage account keys list
    az acr credential show
    kubectl|oc config view --raw|--flatten
    kubectl|oc get secret|secrets|secret/*|secrets/* -o*|--output*|--template*
    kubectl|oc create token
    oc whoami -t|--show-token
    security find-generic-password|find-internet-password -w|-g
    security dump-keychain -d
    secret-tool lookup|search
    keyring get
    vault|bao read
    vault|bao kv get
    vault|bao print token
    op read
    op item get --reveal
    bw get password|item|notes|totp
    pass|gopass show
    doppler secrets !--only-names
    infisical secrets|export
    heroku auth:token|config|config:get
    fly|flyctl auth token
    sops -d|--decrypt !-i|--in-place|--output*
    sops decrypt !-i|--in-place|--output*
    ansible-vault view
    gpg --export-secret-keys|--export-secret-subkeys !-o|--output*
    git credential|credential-* fill|get
    rails credentials:show
    """
)
_HARMLESS = Phrases("doppler|infisical secrets set|delete|upload")


def judge(command: Command, site: Site) -> Iterator[Objection]:
    if _PRINTERS.match(command) and not _HARMLESS.match(command) and not _lists_names(command):
        subject = "a credential"
    elif _prints_environment(command) and _follows_dotenv(command, site):
        subject = "the credentials that were loaded from a dotenv file"
    else:
        return
    if is_shown(command, site):
        yield PRINT.on(subject)


def _lists_names(command: Command) -> bool:
    formats = parse_options(command.arguments, "-o --output").values("-o --output")
    return any(word.text in ("name", "wide") for word in formats)


def _prints_environment(command: Command) -> bool:
    """`env` with a program to run has been unwrapped by now."""
    if command.program == "printenv":
        names = parse_options(command.arguments).texts
        return not names or any(map(naming_of, names))
    return command.program == "env" or (command.program == "set" and not command.texts)


def _follows_dotenv(command: Command, site: Site) -> bool:
    loaders = (one for one in site.before(command) if one.program in ("source", ".") or one.captor)
    return "dotenv" in command.wrappers or any(
        is_dotenv(word, one, site) for one in loaders for word in one.arguments
    )
