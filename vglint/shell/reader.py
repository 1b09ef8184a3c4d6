"""From a command line to the simple commands that it would run.

`read_script` is the way in. It never raises, runs nothing, and knows nothing of the guard.
"""

import os
import re
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from tree_sitter import Node

from vglint.shell.command import (
    UNKNOWN,
    Command,
    Joint,
    Redirect,
    Script,
    TooComplexError,
    Value,
    Word,
)
from vglint.shell.normalize import HERE, MAX_DEPTH, UnclosedError, normalize
from vglint.shell.one_liners import one_liner
from vglint.shell.options import parse_options
from vglint.shell.outputs import TEMPORARY_NAME, output_of
from vglint.shell.powershell import windows_script
from vglint.shell.salvage import guess_commands
from vglint.shell.scope import NOT_KNOWN, Scope
from vglint.shell.sequence import Step, steps_of
from vglint.shell.words import SUBSTITUTIONS, Expander, substitutions_in, text_of
from vglint.shell.wrappers import run_by_find, unwrap
from vglint.syntax.parsing import ParseTimeoutError, parse_until

MAX_CHARACTERS = 500_000
MAX_STEPS = 5_000
_MOST_EXPANDED = 16 * MAX_CHARACTERS
_WORD_COST = 64
_MOST_TURNS = 32
_PARSE_SECONDS = 1
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash", "fish")
_SETS_UP_FOLDERS = ("mkdir", "git", "cp", "mv", "rsync", "tar", "unzip")
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def read_script(text: str, folder: Path | None, environment: Mapping[str, str]) -> Script:
    """`environment` holds the variables whose values may be relied on."""
    reader, limit = _Reader(), ""
    try:
        if len(text) > MAX_CHARACTERS:
            raise TooComplexError(f"it is longer than {MAX_CHARACTERS:,} characters")
        clean = _NOT_TEXT.sub("\ufffd", text.removeprefix("\ufeff"))
        reader.shell(clean, Scope(folder, environment), Command())
    except TooComplexError as error:
        limit = str(error)
    except RecursionError:
        limit = "it is nested too deeply"
    except ParseTimeoutError:
        limit = "it takes too long to parse"
    return Script(tuple(reader.commands), reader.has_syntax_error, limit)


def _behind(outer: Command, joint: Joint) -> Command:
    return replace(outer, joint=joint, onward=outer.onward | {joint})


class _Reader:
    """`outer` is always a command with no words: what those within a construct inherit from it."""

    def __init__(self) -> None:
        self.commands: list[Command] = []
        self.has_syntax_error = False
        self._functions: dict[str, Node] = {}
        self._traps: list[str] = []
        self._written: dict[Path | None, Word] = {}
        self._made: set[Path] = set()
        self._depth = self._steps = self._expanded = 0
        self._deadline = time.thread_time() + _PARSE_SECONDS

    def shell(self, text: str, scope: Scope, outer: Command) -> None:
        """A whole shell's life, which ends with its traps."""
        traps, self._traps = self._traps, []
        self._text(text, scope, outer)
        own, self._traps = self._traps, []
        for trap in own:
            self._text(trap, scope, _behind(outer, Joint.THEN))
        self._traps = traps

    def _text(self, text: str, scope: Scope, outer: Command) -> None:
        self._spend(len(text))
        try:
            data = normalize(text).encode()
        except UnclosedError:
            self._guess(text, scope, outer)
            return
        root = parse_until(data, "bash", self._deadline)
        start = scope.subshell()
        self._sequence(root.children, scope, outer)
        if root.has_error:
            broken = next((node for node in root.children if node.has_error), root)
            self._guess(data[broken.start_byte :].decode(errors="replace"), start, outer)

    def _guess(self, text: str, scope: Scope, outer: Command) -> None:
        self.has_syntax_error = True
        if outer.is_guess:
            return
        guessed = replace(_behind(outer, Joint.THEN), is_guess=True)
        for piece in guess_commands(text):
            self._text(piece, scope, guessed)

    def _spend(self, characters: int) -> None:
        """Even empty text costs something."""
        self._expanded += characters + _WORD_COST
        if self._expanded > _MOST_EXPANDED:
            raise TooComplexError("it expands to too much text")

    def _descend(self) -> None:
        self._depth += 1
        self._steps += 1
        if self._depth > MAX_DEPTH:
            raise TooComplexError(f"it is nested more than {MAX_DEPTH} deep")
        if self._steps > MAX_STEPS:
            raise TooComplexError(f"it takes more than {MAX_STEPS:,} steps to follow")

    def _sequence(self, nodes: Iterable[Node], scope: Scope, outer: Command) -> None:
        self._spend(0)
        is_piped, start = False, scope.folder
        for step in steps_of(nodes):
            joint = outer.joint if step.joint is Joint.END else step.joint
            own = replace(outer, joint=joint, onward=outer.onward | step.onward)
            if is_piped and self.commands:
                own = replace(own, upstream=self.commands[-1], input=output_of(self.commands[-1]))
            is_apart = is_piped or step.joint in (Joint.PIPE, Joint.BACKGROUND)
            self._descend()
            self._step(step, scope.subshell() if is_apart else scope, own)
            self._depth -= 1
            is_piped = step.joint is Joint.PIPE
            if (
                step.joint is Joint.THEN
                and scope.folder != start
                and not self._exists(scope.folder)
            ):
                scope.folder = None  # The `cd` may fail, and what follows would run all the same.
            if step.joint in (Joint.THEN, Joint.OR):
                start = scope.folder

    def _exists(self, folder: Path | None) -> bool:
        if folder is None:
            return False
        return folder in self._made or folder.name == TEMPORARY_NAME or os.path.isdir(folder)

    def _step(self, step: Step, scope: Scope, outer: Command) -> None:
        node = step.node
        if node is None or node.type == "command":
            self._simple([*(node.children if node else ()), *step.redirects], scope, outer)
            return
        outer = self._redirected(step.redirects, scope, outer)
        match node.type:
            case "subshell":
                self._sequence(node.children, scope.subshell(), outer)
            case "compound_statement" | "do_group" | "ERROR":
                self._sequence(node.children, scope, outer)
            case "if_statement" | "while_statement" | "case_statement" | "c_style_for_statement":
                self._branches(node, scope, outer)
            case "for_statement":
                self._loop(node, scope, outer)
            case "function_definition":
                self._functions[text_of(node.child_by_field_name("name"))] = (
                    node.child_by_field_name("body") or node.children[-1]
                )
            case "variable_assignment":
                scope.assign(*self._assignment(node, scope, outer))
            case "variable_assignments" | "declaration_command" | "unset_command":
                self._declare(node, scope, outer)
            case _:
                self._spend(node.end_byte - node.start_byte)
                for substitution in substitutions_in(node):
                    self._substitute(substitution, scope, outer)

    def _branches(self, node: Node, scope: Scope, outer: Command) -> None:
        tested = node.children_by_field_name("condition")
        self._sequence(tested, scope, _behind(outer, Joint.TESTED))
        end = tested[-1].end_byte if tested and node.type != "c_style_for_statement" else 0
        bodies: list[list[Node]] = [[]]
        for child in node.children:
            if child.type in ("elif_clause", "else_clause", "case_item"):
                bodies.append(child.children)
            elif child.start_byte >= end:
                bodies[0].append(child)
        branches = [scope.subshell() for _ in bodies]
        for body, branch in zip(bodies, branches, strict=True):
            then = next((at for at, child in enumerate(body) if child.type == "then"), 0)
            self._sequence(body[:then], branch, _behind(outer, Joint.TESTED))
            self._sequence(body[then:], branch, outer)
        for branch in branches:
            scope.merge(branch)

    def _loop(self, node: Node, scope: Scope, outer: Command) -> None:
        values = self._expander(scope, outer).words(node.children_by_field_name("value"))
        if len(values) > _MOST_TURNS:
            values[_MOST_TURNS:] = NOT_KNOWN
        for value in values or scope.lookup("@") or NOT_KNOWN:
            scope.assign(text_of(node.child_by_field_name("variable")), (value,))
            self._sequence(node.children_by_field_name("body"), scope, _behind(outer, Joint.THEN))

    def _declare(self, node: Node, scope: Scope, outer: Command) -> None:
        keyword = node.children[0].type
        exports = keyword == "export" or "-x" in map(text_of, node.children)
        for child in node.named_children:
            self._spend(len(scope.exported))
            if child.type == "variable_assignment":
                scope.assign(*self._assignment(child, scope, outer), exports=exports)
            elif child.type == "variable_name":
                value = scope.lookup(text_of(child)) if exports else (Word(""),)
                scope.assign(text_of(child), value or NOT_KNOWN, exports=exports)
            else:
                for word in self._expander(scope, replace(outer, captor="=")).words([child]):
                    name, _, text = word.text.partition("=")
                    scope.assign(name, (word._replace(text=text),), exports=exports)

    def _assignment(self, node: Node, scope: Scope, outer: Command) -> tuple[str, Value]:
        name, operator = text_of(node.children[0]), node.children[1].type
        expander, parts = self._expander(scope, replace(outer, captor="=")), node.children[2:]
        before = (scope.lookup(name) or NOT_KNOWN) if operator == "+=" else ()
        self._spend(sum(len(word.text) + _WORD_COST for word in before))
        if parts and parts[0].type == "array":
            return name, (*before, *expander.words(parts[0].named_children))
        word = expander.whole(parts)
        return name, (word._replace(text="".join(part.text for part in (*before, word))),)

    def _expander(self, scope: Scope, outer: Command) -> Expander:
        return Expander(scope, lambda node: self._substitute(node, scope, outer), self._spend)

    def _substitute(self, node: Node, scope: Scope, outer: Command) -> Word:
        first = len(self.commands)
        inner = replace(_behind(outer, Joint.CAPTURED), redirects=(), input=None, upstream=None)
        self._sequence(node.children, scope.subshell(), inner)
        own = self.commands[first:]
        last = own[-1] if own else None
        # Only the last command's output is known, so no earlier one may print.
        is_alone = all(c.joint in (Joint.PIPE, Joint.CAPTURED) or c.program == "cd" for c in own)
        if last and is_alone and node.type == SUBSTITUTIONS[0] and (output := output_of(last)):
            return output._replace(text=output.text.rstrip("\n"))
        return Word(UNKNOWN, source=last)

    def _redirected(self, nodes: Iterable[Node], scope: Scope, outer: Command) -> Command:
        for node in nodes:
            self._spend(len(outer.redirects))
            operator = next((child.type for child in node.children if not child.is_named), "")
            target = self._expander(scope, outer).whole(_destinations(node)[0])
            descriptor = text_of(node.child_by_field_name("descriptor"))
            if descriptor == HERE:
                operator, outer = "<<", replace(outer, input=target)
            elif operator == "<":
                text = output_of(target.source) if target.source else None
                text = text or self._written.get(Command(folder=scope.folder).locate(target.text))
                outer = replace(outer, input=text, upstream=target.source)
            if not (operator.endswith("&") and target.text.isdecimal()):
                redirect = Redirect(operator, target, is_stderr=descriptor == "2")
                outer = replace(outer, redirects=(*outer.redirects, redirect))
        return outer

    def _simple(self, nodes: Sequence[Node], scope: Scope, outer: Command) -> None:
        assignments, parts, redirects = [], [], []
        for node in nodes:
            if node.type == "variable_assignment":
                assignments.append(self._assignment(node, scope, outer))
            elif node.type == "file_redirect":
                redirects.append(node)
                parts += _destinations(node)[1]
            else:
                parts.append(node)
        environment = {**scope.exported, **dict(assignments)} if assignments else scope.exported
        captor = text_of(parts[0])[:40] if parts else ""
        words = self._expander(scope, replace(outer, captor=captor)).words(parts)
        outer = self._redirected(redirects, scope, outer)
        command = replace(outer, words=tuple(words), folder=scope.folder, environment=environment)
        if words and (body := self._functions.pop(words[0].text, None)):
            self._call(body, command, scope)
            self._functions.setdefault(words[0].text, body)  # Withheld, so that recursion ends.
        else:
            self._run(command, scope)

    def _call(self, body: Node, command: Command, scope: Scope) -> None:
        arguments, exported = scope.lookup("@"), scope.exported
        scope.variables["@"], scope.exported = command.arguments, command.environment
        self._sequence([body], scope, replace(command, words=()))
        scope.variables["@"] = NOT_KNOWN if arguments is None else arguments
        if scope.exported is command.environment:
            scope.exported = exported

    def _run(self, command: Command, scope: Scope) -> None:
        self._descend()
        self._spend(sum(len(word.text) + _WORD_COST for word in command.words))
        outer = replace(command, words=(), wrappers=(*command.wrappers, command.program))
        if inner := unwrap(command):
            self._run(inner, scope)
        elif command.program == "eval":
            self._text(" ".join(command.texts), scope, outer)
        elif (text := windows_script(command)) is not None:
            self.shell(text, scope.new_shell(command), outer)
        elif script := self._script_of(command):
            source, arguments = script
            child = scope if command.program in ("source", ".") else scope.new_shell(command)
            child.variables["@"], child.listing = arguments[1:], source.source
            child.variables["0"] = arguments[:1] or NOT_KNOWN
            self.shell(source.text, child, replace(outer, input=None))
        else:
            self._record(command, scope)
        self._depth -= 1

    def _script_of(self, command: Command) -> tuple[Word, Value] | None:
        """The text that a shell would run, and its arguments from `$0` on."""
        words: Sequence[Word] = command.words
        if command.program in (*_SHELLS, "source", "."):
            options = parse_options(command.arguments, "-o -O --rcfile", in_front=True)
            words = options.operands
            if options.has("-n"):
                return None
            if options.has("-c") and words:
                return words[0], tuple(words[1:])
            if options.has("-s") or options.texts[:1] in ([], ["-"], ["/dev/stdin"]):
                return (command.input, (*NOT_KNOWN, *words)) if command.input else None
            if words[0].source and (printed := output_of(words[0].source)):
                return printed, tuple(words)
        elif not (words and words[0].text.endswith(".sh")):
            return None
        written = self._written.get(command.locate(words[0].text))
        return (written, tuple(words)) if written else None

    def _record(self, command: Command, scope: Scope) -> None:
        self.commands.append(command)
        scope.apply(command)
        if command.program == "find":
            for inner in run_by_find(command):
                self._run(inner, scope.subshell())
        elif command.program == "trap" and len(command.texts) > 1:
            self._traps.append(command.texts[0])
        elif command.program in _SETS_UP_FOLDERS:
            for made in filter(None, map(command.locate, command.texts)):
                self._made.update((made, *islice(made.parents, 3)))
        elif program := one_liner(command):
            outer = replace(_behind(command, Joint.THEN), wrappers=(command.program,))
            for text in program.runs:
                self.shell(text, scope.new_shell(command), replace(outer, words=(), input=None))
        for redirect in command.redirects:
            path = command.locate(redirect.target.text) if redirect.writes else None
            if path and (output := output_of(command)):
                self._written[path] = output


def _destinations(redirect: Node) -> tuple[list[Node], list[Node]]:
    """Its target, and the command's later arguments, which the grammar takes for more targets."""
    nodes, end = redirect.children_by_field_name("destination"), 1
    while end < len(nodes) and nodes[end].start_byte == nodes[end - 1].end_byte:
        end += 1
    return nodes[:end], nodes[end:]
