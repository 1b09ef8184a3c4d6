"""Time the language server from a keystroke to its diagnostics.

    python -m benchmarks.editor PROJECT... [--files N]

In each file, chosen at random, it types a comment inside a function. Nothing is saved.
"""

import argparse
import json
import os
import queue
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks.speed import parsed_files
from vglint.model.outline import Kind
from vglint.syntax.dialects import PYTHON

Message = dict[str, Any]

_PATIENCE_SECONDS = 60
_TYPED = "a short note"


class Editor:
    """Just enough of a client to talk to `vglint lsp`."""

    def __init__(self, capabilities: Message, variables: Mapping[str, str] = os.environ) -> None:
        command = [sys.executable, "-P", "-m", "vglint", "lsp"]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=variables)
        self._messages: queue.Queue[Message] = queue.Queue()
        self._count = 0
        threading.Thread(target=self._listen, daemon=True).start()
        self.server = self.ask(
            "initialize", processId=None, rootUri=None, capabilities=capabilities
        )
        self.tell("initialized")

    def _listen(self) -> None:
        stream = self._process.stdout
        assert stream is not None
        while header := stream.readline():
            while stream.readline().strip():
                continue
            self._messages.put(json.loads(stream.read(int(header.partition(b":")[2]))))

    def _send(self, message: Message) -> None:
        stream = self._process.stdin
        assert stream is not None
        body = json.dumps(message | {"jsonrpc": "2.0"}).encode()
        stream.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        stream.flush()

    def tell(self, method: str, **params: object) -> None:
        self._send({"method": method, "params": params})

    def ask(self, method: str, **params: object) -> Any:
        self._count += 1
        self._send({"id": self._count, "method": method, "params": params or None})
        return self.until(lambda message: message.get("id") == self._count)["result"]

    def until(self, is_wanted: Callable[[Message], bool]) -> Message:
        while not is_wanted(message := self._messages.get(timeout=_PATIENCE_SECONDS)):
            continue
        return message

    def type(self, path: Path, text: str, version: int) -> list[Message]:
        """Version 1 opens the file. Gives the first diagnostics for this text."""
        document = {"uri": path.as_uri(), "version": version}
        if version == 1:
            self.tell(
                "textDocument/didOpen", textDocument=document | {"text": text, "languageId": ""}
            )
        else:
            self.tell(
                "textDocument/didChange", textDocument=document, contentChanges=[{"text": text}]
            )
        message = self.until(lambda one: document.items() <= one.get("params", {}).items())
        diagnostics: list[Message] = message["params"]["diagnostics"]
        return diagnostics

    def close(self) -> None:
        with self._process:
            try:
                self.ask("shutdown")
                self._send({"method": "exit"})
                if status := self._process.wait(_PATIENCE_SECONDS):
                    raise ChildProcessError(f"the server exited with {status}")
            finally:
                self._process.kill()


def keystrokes(editor: Editor, root: Path, count: int) -> Iterator[float]:
    chooser = random.Random(0)
    functions = {
        file: found
        for file in parsed_files(root)
        if (found := [d for d in file.definitions if d.kind in (Kind.FUNCTION, Kind.METHOD)])
    }
    for number, file in enumerate(chooser.sample([*functions], count)):
        path, row = root / file.path, chooser.choice(functions[file]).last_row - 1
        lines, mark = path.read_text().split("\n"), "#" if file.language == PYTHON else "//"
        editor.type(path, "\n".join(lines), 1)
        time.sleep(1 if number else 30)  # The server warms up meanwhile.
        for length in range(len(_TYPED)):
            text = "\n".join([*lines[:row], f"    {mark} {_TYPED[:length]}", *lines[row:]])
            start = time.perf_counter()
            editor.type(path, text, length + 2)
            yield time.perf_counter() - start
            time.sleep(0.05)
        editor.tell("textDocument/didClose", textDocument={"uri": path.as_uri()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--files", type=int, default=20)
    arguments = parser.parse_args()
    print("| project | median | 95th percentile |\n|---|--:|--:|")
    for project in arguments.projects:
        with tempfile.TemporaryDirectory() as home:
            variables = {"PATH": os.environ["PATH"], "HOME": home}
            with closing(Editor({}, variables)) as editor:
                seconds = [*keystrokes(editor, project.resolve(), arguments.files)]
        cuts = statistics.quantiles(seconds, n=20)
        print(
            f"| {project.name} | {cuts[9] * 1000:.0f} ms | {cuts[18] * 1000:.0f} ms |", flush=True
        )


if __name__ == "__main__":
    main()
