"""One user's machine: a scratch HOME with a repository, in which the real programs run."""
import json
import os
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any, Sequence

BUILD = Path(os.environ.get("BUILD", "build")).resolve()
BIN = BUILD / "bin"
MB = 1_000_000
# In a timed payload this becomes a number, so that no two are the same.
ROUND = "@ROUND@"
HOOKS = {"PreToolUse": "ctx-guard", "SessionStart": "ctx-brief"}

Argv = Sequence[str | Path]
Payload = dict[str, Any]


def event(name: str, **fields: Any) -> Payload:
    """A hook's payload, as Claude Code writes it."""
    return {"session_id": "bench", "tool_use_id": f"call{ROUND}", "hook_event_name": name, **fields}


def command(line: str, output: str, **fields: Any) -> Payload:
    return event("PostToolUse", tool_name="Bash", tool_input={"command": line},
                 tool_response={"stdout": output, "stderr": ""}, **fields)


def failure(line: str, output: str, **fields: Any) -> Payload:
    return event("PostToolUseFailure", tool_name="Bash", tool_input={"command": line},
                 error=f"Exit code 2\n{output}", **fields)


def edit(path: Path) -> Payload:
    return event("PostToolUse", tool_name="Edit", tool_response={},
                 tool_input={"file_path": str(path), "old_string": "a", "new_string": "b"})


class Workbench:
    # Set for the npm tool, which has more than one.
    runtime = ""
    databases = ".context-mode/projects/*/context.db"

    def __init__(self) -> None:
        self.scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.home = Path(self.scratch.name)
        self.project = self.home / "project"
        # Without other protocols, doctor's version check stays on this machine.
        self.env = {"HOME": str(self.home), "PATH": f"{BIN}:{os.environ['PATH']}",
                    "GIT_ALLOW_PROTOCOL": "file"}
        subprocess.run(["git", "init", "-q", self.project], env=self.env, check=True)

    def hook_argv(self, payload: Payload) -> Argv:
        return [BIN / HOOKS.get(payload["hook_event_name"], "ctx-capture"), "claude-code"]

    def server_argv(self) -> Argv:
        return [BIN / "context-mode", "server"]

    def index_arguments(self, path: Path) -> dict[str, Any]:
        return {"path": str(path)}

    def run(self, program: str | Path, *args: str | Path, stdin: bytes = b"") -> bytes:
        return subprocess.run([BIN / program, *args], input=stdin, env=self.env, cwd=self.project,
                              check=True, stdout=subprocess.PIPE).stdout

    def records(self, *args: str) -> list[Any]:
        return [json.loads(line) for line in self.run("context-mode", *args, "--json").splitlines()]

    def encode(self, payload: Payload) -> bytes:
        return json.dumps({**payload, "cwd": str(self.project)}).encode()

    def send(self, payload: Payload) -> str:
        """Gives a payload to its hook, and returns the reply."""
        return self.run(*self.hook_argv(payload), stdin=self.encode(payload)).decode()

    def totals(self) -> dict[str, int]:
        """What the project holds: `events`, `items`, `item_bytes` and more."""
        return dict(self.records("stats")[0]["store"])

    def database(self) -> sqlite3.Connection:
        return sqlite3.connect(next(self.home.glob(self.databases)))

    def disk(self) -> int:
        """The size of the database, once its WAL has been folded in."""
        with closing(self.database()) as database:
            return int(database.execute("SELECT page_count * page_size "
                                        "FROM pragma_page_count, pragma_page_size").fetchone()[0])

    def settle(self) -> None:
        """Waits for the background programs that work here. A hook hides its faults: we do not."""
        root = self.home / ".context-mode"
        while bytes(root) in subprocess.check_output(["ps", "-Awwo", "args"]):
            time.sleep(0.05)
        for log in root.glob("hook-errors.log"):
            assert not log.read_text(), log.read_text()
