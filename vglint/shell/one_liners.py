"""What a program does, where the command line spells out its Python, Node, Ruby or Perl.

Calls are known by their last name, and paths are followed through variables and joins. Ruby and
Perl spell their calls enough like JavaScript for its grammar to find them.
"""

import os
import re
import shlex
import time
from collections.abc import Callable, Iterator
from itertools import islice, product
from pathlib import Path

from tree_sitter import Node

from vglint.model.words import word_set
from vglint.shell.command import UNKNOWN, Command, Word
from vglint.shell.contents import NOTHING, Content, copy_of, made_by, spelled
from vglint.shell.options import parse_options
from vglint.shell.words import text_of, unescape
from vglint.shell.write import How, Write
from vglint.syntax.parsing import parse_until

_INTERPRETER = re.compile(r"python[\d.]*|node|bun|deno|ruby|perl")
_RUNS = word_set("system popen run call check_call check_output Popen exec spawn")
_PRINTS = word_set("print pprint log info dir table puts")
_CONVERTS = word_set("load loads safe_load parse dict list str sorted dumps stringify")
_WRITES = word_set("write_text write_bytes writeFile writeTextFile createWriteStream")
_READS = word_set("read_text read_bytes readFile readTextFile dotenv_values")
_COPIES = word_set("copy copy2 copyfile copyFile cp")
_MOVES = word_set("move rename replace mv")
_REMOVES = word_set("remove unlink rm rmtree")
_JOINS = word_set("Path PurePath join joinpath resolve absolute abspath expanduser str")
_FILE_MODULES = re.compile(r"os|shutil|File|FileUtils|Bun|Deno|(?:fs|require\().*|", re.DOTALL)
_BINDINGS = {
    "assignment": ("left", "right"),
    "assignment_expression": ("left", "right"),
    "variable_declarator": ("name", "value"),
    "for_statement": ("left", "right"),
    "for_in_statement": ("left", "right"),
}
_CALLS = ("call", "call_expression")
_STRINGS = ("string", "template_string")
_MODE = re.compile(r"[rwaxbt+]{1,3}|>>?.*")
_FILE_NAME = re.compile(r"[\w~./-]{1,200}")
_MOST_VALUES = 32
_DEEPEST = 12
_PARSE_SECONDS = 1


def one_liner(
    command: Command, draft: Callable[[Path | None], str] = lambda _: ""
) -> "OneLiner | None":
    """`draft` gives the text of a script that the same line has written."""
    if not _INTERPRETER.fullmatch(command.program):
        return None
    options = parse_options(command.arguments, "-c -e -p --eval", in_front=True)
    words = options.values("-c -e -p --eval")
    script = "".join(options.texts[:1])
    if script == "eval":
        words += options.operands[1:2]
    elif not words and script in ("", "-"):
        words += filter(None, [command.input])
    code = "\n".join(word.text for word in words) or draft(command.locate(script))
    return OneLiner(code, command, prints_value=options.has("-p")) if code else None


class OneLiner:
    def __init__(self, code: str, command: Command, *, prints_value: bool) -> None:
        self.calls: list[tuple[str, list[str]]] = []
        """The name of each function that it calls, with what its first argument may be."""
        self.runs: list[str] = []
        """The shell commands that it starts."""
        self.shows: list[str] = []
        """The files whose contents it prints."""
        self._command = command
        self._contents: dict[str, list[str]] = {}
        self._text = f"{code} {made_by(command).text}"
        self._variables: dict[str, list[str]] = {}
        self._strings = [*command.texts]
        self._read: list[str] = []
        self._found: list[tuple[list[str], How, Content | None, bool]] = []
        self._has_moved = False
        grammar = "python" if command.program.startswith("python") else "tsx"
        data = code.encode(errors="replace")
        root = parse_until(data, grammar, time.thread_time() + _PARSE_SECONDS)
        pending = [root]
        while pending:
            self._visit(node := pending.pop())
            pending += reversed(node.named_children)
        if prints_value:
            self.shows += self._files_in(root)

    def writes(self) -> Iterator[Write]:
        inputs = tuple(filter(None, map(self._command.locate, self._read)))
        made = Content(text=self._text, files=inputs)
        has_unknown_target = False
        for names, how, content, is_recursive in self._found:
            for name in names:
                if UNKNOWN not in name:
                    yield Write(Word(name), how, content or made, is_recursive)
                has_unknown_target |= UNKNOWN in name
        if has_unknown_target:
            # It may be any file that the program names, and nothing says that it is replaced.
            names = [*filter(_FILE_NAME.fullmatch, dict.fromkeys(self._strings))]
            yield from (Write(Word(os.path.expanduser(name)), How.EDIT, made) for name in names)

    def _visit(self, node: Node) -> None:
        if node.type in _BINDINGS:
            name, value = map(node.child_by_field_name, _BINDINGS[node.type])
            self._variables[text_of(name)] = self._values(value)
            self._contents[text_of(name)] = self._files_in(value)
        elif node.type == "as_pattern":
            self._contents[text_of(node.children[-1])] = self._files_in(node.children[0])
        elif node.type in _STRINGS:
            self._strings += self._values(node)
        elif node.type in _CALLS:
            self._call(*_parts(node))
            self._file_call(*_parts(node), node)

    def _call(self, owner: Node | None, name: str, arguments: list[Node]) -> None:
        first = self._values(arguments[0]) if arguments else []
        self.calls.append((name, first))
        if name in _PRINTS or text_of(owner).endswith("stdout"):
            self.shows += (file for one in arguments for file in self._files_in(one))
        elif name in _RUNS and first and first[0][:1] != UNKNOWN:
            is_argv = arguments[0].type in ("list", "tuple")
            self.runs += [shlex.join(first)] if is_argv else first

    def _files_in(self, node: Node | None, depth: int = 0) -> list[str]:
        """The files whose contents an expression gives. Other functions only use theirs."""
        if node is None or depth > _DEEPEST:
            return []
        parts = node.named_children
        if node.type == "identifier":
            return self._contents.get(text_of(node), [])
        if node.type in _CALLS:
            owner, name, arguments = _parts(node)
            if name == "open" or name in _READS:
                if name == "dotenv_values" and not arguments:
                    return [".env"]
                is_pathlib = name.startswith("read_") or not arguments
                return self._values(owner if is_pathlib else arguments[0])
            parts = [*filter(None, [owner]), *(arguments if name in _CONVERTS else ())]
        files = (file for part in parts for file in self._files_in(part, depth + 1))
        return [*islice(dict.fromkeys(files), _MOST_VALUES)]

    def _file_call(self, owner: Node | None, name: str, arguments: list[Node], node: Node) -> None:
        is_method = text_of(owner) in self._variables or not _FILE_MODULES.fullmatch(text_of(owner))
        is_function = not is_method or text_of(owner).startswith("fs")
        is_pathlib = self._command.program.startswith("python") and not is_function
        if is_pathlib and owner and text_of(owner) not in ("io", "codecs"):
            arguments = [owner, *arguments]
        first, second = (self._values(one) for one in [*arguments, None, None][:2])
        # Lists and strings have `remove`, `copy` and `replace` too.
        is_about_files = is_function or name in ("unlink", "copyFile")
        if name in ("rename", "replace") and is_pathlib and len(arguments) == 2:
            is_about_files = [*first, *second] != [UNKNOWN, UNKNOWN]
        if name == "open":
            self._open(first, arguments)
        elif name in _READS:
            self._read += first
        elif name in _WRITES or (name == "write" and owner and is_function):
            is_spelled = len(second) == 1 and UNKNOWN not in second[0]
            self._add(first, How.REPLACE, spelled(second[0]) if is_spelled else None)
        elif name == "appendFile":
            self._add(first, How.APPEND)
        elif name == "truncate" and is_function:
            self._add(first, How.TRUNCATE, NOTHING)
        elif name in _REMOVES and is_about_files:
            is_recursive = name == "rmtree" or "recursive" in text_of(node)
            self._add(first, How.REMOVE, NOTHING, is_recursive)
        elif name in _COPIES | _MOVES and is_about_files and arguments[1:]:
            is_known = len(first) == 1 and UNKNOWN not in first[0]
            self._add(first if name in _MOVES else [], How.MOVE, NOTHING, True)
            self._add(second, How.REPLACE, copy_of(self._command.locate(first[0] * is_known)))
        self._has_moved |= name == "chdir"

    def _open(self, names: list[str], arguments: list[Node]) -> None:
        given = (text for argument in arguments[1:] for text in self._values(argument))
        mode = next(filter(_MODE.fullmatch, given), "r")
        if mode.startswith(">"):  # Perl's, which comes before the path.
            self._strings.append(mode.lstrip("> "))
            self._add([] if mode.startswith(">>") else [UNKNOWN], How.EDIT)
        elif "w" in mode:
            is_left_empty = not re.search("write|dump|print|puts|save|stdout|copy|<<", self._text)
            self._add(names, How.REPLACE, NOTHING if is_left_empty else None)
        elif "a" in mode or "x" in mode:
            self._add(names, How.APPEND if "a" in mode else How.CREATE)
        else:
            self._read += names
            self._add(names if "+" in mode else [], How.EDIT)

    def _add(
        self, names: list[str], how: How, content: Content | None = None, is_recursive: bool = False
    ) -> None:
        names = [UNKNOWN if self._has_moved and name[:1] != "/" else name for name in names]
        self._found.append((names, how, content, is_recursive))

    def _values(self, node: Node | None, depth: int = 0) -> list[str]:
        """The texts that an expression may stand for."""
        if node is None or depth > _DEEPEST:
            return [UNKNOWN]
        parts: list[Node] = []
        match node.type:
            case "string" | "template_string":
                return [_string(node)]
            case "identifier":
                return self._variables.get(text_of(node), [UNKNOWN])
            case "keyword_argument":
                return self._values(node.child_by_field_name("value"), depth + 1)
            case "list" | "tuple" | "array" | "parenthesized_expression":
                values = (v for one in node.named_children for v in self._values(one, depth + 1))
                return [*islice(values, _MOST_VALUES)] or [UNKNOWN]
            case "binary_operator" if text_of(node.child_by_field_name("operator")) == "/":
                parts = node.named_children
            case "call" | "call_expression":
                owner, name, arguments = _parts(node)
                if name in ("home", "homedir", "cwd", "getcwd"):
                    return [str(Path.home()) if name.startswith("home") else "."]
                if name in _JOINS and not (owner and owner.type in _STRINGS):
                    is_method = owner and (name == "joinpath" or not arguments)
                    parts = [owner, *arguments] if owner and is_method else arguments
                    if name == "expanduser" and parts:
                        return [*map(os.path.expanduser, self._values(parts[0], depth + 1))]
        choices = islice(product(*(self._values(one, depth + 1) for one in parts)), _MOST_VALUES)
        return [os.path.join(*choice)[:4096] for choice in choices] if parts else [UNKNOWN]


def _parts(call: Node) -> tuple[Node | None, str, list[Node]]:
    """What it is called on, its name, and its arguments."""
    function, given = map(call.child_by_field_name, ("function", "arguments"))
    owner = function.child_by_field_name("object") if function else None
    name = text_of(function.children[-1] if function and owner else function)
    arguments = [one for one in given.named_children if not one.is_extra] if given else []
    return owner, name.removesuffix("Sync"), arguments


def _string(node: Node) -> str:
    return "".join(
        UNKNOWN if part.type in ("interpolation", "template_substitution") else unescape(text)
        for part in node.named_children
        if part.type not in ("string_start", "string_end") and (text := text_of(part))
    )
