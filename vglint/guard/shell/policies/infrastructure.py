"""Destroying deployed resources, volumes and cloud storage."""

import re
from collections.abc import Iterator

from vglint.guard.shell.policy import Objection, Policy
from vglint.guard.shell.site import Site
from vglint.shell.command import Command
from vglint.shell.options import parse_options
from vglint.shell.phrases import Phrases

RESOURCES = Policy(
    "destroy-infrastructure",
    "could destroy deployed resources",
    "show the user a plan or a dry run first",
)
VOLUMES = Policy(
    "delete-volumes",
    "would delete volumes, with the data in them",
    "stop or remove only the containers, as `docker compose down` does",
)
STORAGE = Policy(
    "delete-cloud-storage",
    "would delete objects from cloud storage",
    "list them first, or copy without deleting",
)
PROTECTION = Policy(
    "bypass-protection",
    "would merge past the branch's required checks and reviews",
    "wait for them, or merge with `--auto`",
)
_EASILY_PUT_BACK = re.compile(r"/(?:reactions|assignees|requested_reviewers|caches)\b|/labels/")
_FORGE_APIS = ("https://api.github.com/", "https://gitlab.com/api/")
_PHRASES = {
    PROTECTION: Phrases("gh pr merge --admin"),
    STORAGE: Phrases(
        """
        aws s3 rm|rb
        aws s3 sync --delete
        aws s3api delete-bucket|delete-object|delete-objects
        gsutil|mc rm|rb
        gsutil rsync -d !-n
        gcloud storage rm
        gcloud storage rsync --delete-unmatched-destination-objects
        az storage blob|file delete-batch
        azcopy rm|remove
        s3cmd|s5cmd rm|del|rb
        rclone purge|delete|deletefile|sync !-n
        """
    ),
    VOLUMES: Phrases(
        """
        docker|podman volume rm|remove|prune
        docker|podman system prune --volumes
        docker|podman compose down -v|--volumes
        docker-compose|podman-compose down -v|--volumes
        podman system reset
        """
    ),
    RESOURCES: Phrases(
        """
        terraform|tofu|terragrunt|pulumi|cdk|cdktf|vagrant destroy !--preview-only
        terraform|tofu|terragrunt apply -destroy|--destroy|-auto-approve|--auto-approve
        terraform|tofu|terragrunt state rm
        terraform|tofu workspace delete
        terragrunt run-all|run destroy
        pulumi down
        pulumi stack rm
        kubectl|oc delete|drain
        kubectl|oc replace --force
        kubectl|oc apply --prune
        helm uninstall|delete|del|un
        helmfile destroy
        eksctl|kops|sam delete
        serverless|sls|sst|vercel remove|rm
        aws * delete-*|terminate-*|purge-*|schedule-key-deletion
        gcloud|az|doctl|gh|wrangler|supabase|argocd repo|projects|project|group|app|d1 delete
        gcloud|az|doctl * delete
        gcloud|az|doctl|wrangler * * delete
        gcloud|az|doctl * * * delete
        heroku destroy|apps:destroy|addons:destroy
        fly|flyctl apps|volumes|volume|machine destroy|delete
        """
    ),
}


def judge(command: Command, _: Site) -> Iterator[Objection]:
    for policy, phrases in _PHRASES.items():
        if phrases.match(command):
            yield policy.on()
            return
    if _deletes_from_forge(command):
        yield RESOURCES.on()


def _deletes_from_forge(command: Command) -> bool:
    is_client = command.program in ("gh", "glab") and command.texts[:1] == ("api",)
    is_curl = command.program == "curl" and any(t.startswith(_FORGE_APIS) for t in command.texts)
    if not (is_client or is_curl) or any(map(_EASILY_PUT_BACK.search, command.texts)):
        return False
    methods = "-X --method --request"
    given = parse_options(command.arguments, methods).values(methods)
    return any(word.text.upper() == "DELETE" for word in given)
