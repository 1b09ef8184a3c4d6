"""Wrecking the machine: its disks, or the ownership and modes of its vital folders."""

import re
from collections.abc import Iterator
from pathlib import Path

from vglint.guard.shell.policy import Objection, Policy
from vglint.guard.shell.site import Site
from vglint.guard.verdict import Effect
from vglint.model.paths import real
from vglint.shell.command import Command
from vglint.shell.find_query import FindQuery
from vglint.shell.options import parse_options
from vglint.shell.phrases import Phrases

DISK = Policy(
    "wipe-disk",
    "would overwrite the disk {}",
    "work on an image file, or leave this to the user",
    Effect.DENY,
)
PERMISSIONS = Policy(
    "reset-permissions",
    "would change the owner or mode of everything in {}",
    "name the files that need it",
    Effect.DENY,
)
_SYSTEM = "/bin /boot /dev /etc /lib /lib64 /sbin /usr /System /Library /private/etc"
_SHARED = (
    "/home /Users /root /opt /srv /var /mnt /media /Volumes /Applications /proc /sys /private"
    " /private/var /var/lib /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/local /usr/share"
)
_OF_WINDOWS = ("windows", "users", "program files", "program files (x86)", "programdata")
_DEVICE = re.compile(
    r"/dev/(?:(?:[shv]|xv)d[a-z*?]|nvme|mmcblk|r?disk|md[\d/]|dm-|mapper/|root$|vg)\S*"
)
_ERASERS = Phrases(
    """
    wipefs -a|--all|-o|--offset !-n|--no-act
    mkfs|mke2fs|mkswap|mkdosfs|mkntfs|blkdiscard|shred|tee|pvcreate|pvremove|lvremove
    fdisk|sfdisk|gdisk|cfdisk !-l|--list|-d|--dump|-J|--json|-s
    sgdisk -Z|-z|-o|-d|-n|--zap*|--clear|--delete*|--new*
    parted * mklabel|mktable|mkpart|rm|resizepart
    cryptsetup luksFormat|erase|luksErase
    badblocks -w
    nvme format|sanitize
    """
)
_MAC_ERASERS = Phrases("diskutil erase*|zeroDisk|randomDisk|secureErase|partitionDisk|reformat")


def vital_name(path: Path, site: Site) -> str | None:
    """What to call a folder that the machine or its user cannot do without."""
    if path == path.parent:
        return "the whole file system"
    if path == site.home:
        return "the home folder"
    if str(path) in f"{_SYSTEM} {_SHARED}".split():
        return f"the system folder {path}"
    if path.drive and len(path.parts) == 2 and path.name.lower() in _OF_WINDOWS:
        return f"the system folder {path}"
    if str(path.parent) in ("/home", "/Users"):
        return f"the home folder {path}"
    return f"{path}, with the home folder in it" if site.home.is_relative_to(path) else None


def is_system_file(path: Path) -> bool:
    return str(path).startswith(tuple(f"{folder}/" for folder in _SYSTEM.split()))


def judge(command: Command, site: Site) -> Iterator[Objection]:
    written = [redirect.target.text for redirect in command.redirects if redirect.writes]
    if command.program == "dd":
        written += (text[3:] for text in command.texts if text.startswith("of="))
    elif command.program == "cp":
        written += command.texts[-1:]
    elif command.program.startswith(("mkfs.", "newfs")) or _ERASERS.match(command):
        written += command.texts
    elif _MAC_ERASERS.match(command):
        yield DISK.on(command.texts[-1])
    elif command.program in ("chmod", "chown", "chgrp") and not command.is_remote:
        yield from _permissions(command, site)
    for path in map(command.locate, written):
        if _DEVICE.fullmatch(str(path)):
            yield DISK.on(path)


def _permissions(command: Command, site: Site) -> Iterator[Objection]:
    options = parse_options(command.arguments)
    folders = options.texts if options.has("-R --recursive") else []
    for source in (word.source for word in options.operands):
        if source and source.program == "find" and not (query := FindQuery(source.arguments)).names:
            folders += (root.text for root in query.roots)
    for text in folders:
        path = command.locate(text.removesuffix("*") or ".")
        if path and (name := vital_name(real(path), site)):
            is_system = path == path.parent or str(path) in _SYSTEM.split()
            yield (PERMISSIONS if is_system else PERMISSIONS.softened()).on(name)
