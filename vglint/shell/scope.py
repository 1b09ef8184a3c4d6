"""The state of one shell, and the built-in commands that change it."""

from __future__ import annotations

import os
from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from vglint.shell.command import UNKNOWN, Command, Value, Word
from vglint.shell.options import parse_options

NOT_KNOWN: Value = (Word(UNKNOWN),)


@dataclass
class Scope:
    folder: Path | None
    inherited: Mapping[str, str]
    variables: ChainMap[str, Value] = field(default_factory=ChainMap)
    exported: Mapping[str, Value] = field(default_factory=dict)
    """Replaced, never changed, so that commands can share it."""
    listing: Command | None = None
    """The source of the unknown text in the script itself, as in `xargs -I{} sh -c 'rm {}'`."""
    pushed: tuple[Path | None, ...] = ()

    def subshell(self) -> Scope:
        return replace(self, variables=self.variables.new_child())

    def new_shell(self, command: Command) -> Scope:
        """That of a shell which the command starts."""
        inherited = {} if command.is_remote else self.inherited
        variables = ChainMap(dict(command.environment))
        return Scope(command.folder, inherited, variables, command.environment)

    def merge(self, branch: Scope) -> None:
        """Forgets whatever a branch, which may or may not have run, has changed."""
        for name, value in branch.variables.maps[0].items():
            self.variables[name] = value if self.lookup(name) in (None, value) else NOT_KNOWN
        self.exported = branch.exported
        if branch.folder != self.folder:
            self.folder = None

    def lookup(self, name: str) -> Value | None:
        """None if nothing is known to set it."""
        if name.isdecimal() and "@" in self.variables and len(name) < 4 and int(name):
            return self.variables["@"][int(name) - 1 : int(name)] or None
        if name in self.variables:
            return self.variables[name]
        if name == "PWD":
            return _as_value(self.folder)
        if name in ("$", "RANDOM"):
            return (Word("1" + UNKNOWN),)  # Never empty.
        return (Word(self.inherited[name]),) if name in self.inherited else None

    def assign(self, name: str, value: Value, *, exports: bool = False) -> None:
        self.variables[name] = value
        if exports or name in self.exported:
            self.exported = {**self.exported, name: value}

    def apply(self, command: Command) -> None:
        match command.program:
            case "cd":
                self._enter(self._destination(command))
            case "pushd":
                self.pushed = (self.folder, *self.pushed[:8])
                self._enter(self._destination(command))
            case "popd" if self.pushed:
                self._enter(self.pushed[0])
                self.pushed = self.pushed[1:]
            case "read" | "mapfile" | "readarray":
                for name in parse_options(command.arguments, "-d -n -p -t -u").texts:
                    self.assign(name, (Word(UNKNOWN, source=command.upstream),))
            case "shift":
                self.assign("@", NOT_KNOWN if command.texts else self.variables.get("@", ())[1:])
            case "set" if command.texts[:1] == ("--",):
                self.assign("@", command.arguments[1:])

    def _enter(self, folder: Path | None) -> None:
        self.variables["OLDPWD"], self.folder = _as_value(self.folder), folder

    def _destination(self, command: Command) -> Path | None:
        words = parse_options(command.arguments).operands or self.lookup("HOME") or NOT_KNOWN
        if words[0].text == "-":
            words = self.lookup("OLDPWD") or NOT_KNOWN
        return None if words[0].is_glob else command.locate(words[0].text or ".")


def _as_value(folder: Path | None) -> Value:
    return (Word(os.fspath(folder)),) if folder else NOT_KNOWN
