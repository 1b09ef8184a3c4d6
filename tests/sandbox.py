"""A throwaway project, and the `vglint` command run inside it."""

import io
import json
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from vglint.cli.main import main

CHECKOUT = Path(__file__).parent.parent


@dataclass
class Result:
    status: int
    out: str
    err: str


@dataclass
class Sandbox:
    root: Path
    home: Path

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def become(self, files):
        """Make `files` the whole working tree, leaving unchanged ones untouched."""
        for path in [path for path in self.root.rglob("*") if ".git" not in path.parts]:
            if path.is_file() and path.read_text() != files.get(str(path.relative_to(self.root))):
                path.unlink()
        self.write({name: text for name, text in files.items() if not (self.root / name).exists()})

    def lay_out(self, files):
        """Write a project, or a change if its paths begin `base/` and `head/`. Gives the flags."""
        if not all(name.startswith(("base/", "head/")) for name in files):
            self.write(files)
            return []
        for side in ("base/", "head/"):
            self.become({n[len(side) :]: text for n, text in files.items() if n.startswith(side)})
            self.commit()
        return ["--base", "HEAD~1"]

    def git(self, *arguments):
        done = subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def attempt(self, *command):
        """Run a command that may fail, in the project."""
        done = subprocess.run(command, cwd=self.root, input="", capture_output=True, text=True)
        return Result(done.returncode, done.stdout, done.stderr)

    def script(self, path, text):
        self.write({path: text})
        path.chmod(0o755)

    def commit(self, files=None):
        """Commit the working tree, after writing `files` into it."""
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "change")

    def vglint(self, *arguments):
        """Run the command in this process, which is far quicker than starting one."""
        out, err = io.StringIO(), io.StringIO()
        with redirect_stdout(out), redirect_stderr(err):
            status = main(arguments)
        return Result(status, out.getvalue(), err.getvalue())

    def spawn(self, *arguments, stdin=""):
        """Run the command as a process of its own."""
        command = [sys.executable, "-m", "vglint", *arguments]
        done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=120)
        return Result(done.returncode, done.stdout, done.stderr)

    def findings(self, *arguments):
        result = self.vglint("check", "--output-format", "json", *arguments)
        assert result.status in (0, 1), result.err
        return json.loads(result.out)

    def places(self, rule, *arguments):
        """Where one rule reports, as `path:row`."""
        found = self.findings("--select", rule, *arguments)
        return [f"{f['filename']}:{f['location']['row']}" for f in found if f["rule"] == rule]
