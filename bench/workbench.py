"""What the benchmarks share: a scratch HOME, real text, and the timing of whole processes."""
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Iterator, NamedTuple, Sequence

BUILD = Path(os.environ.get("BUILD", "build")).resolve()
BIN = BUILD / "bin"
MB = 1_000_000


class Timing(NamedTuple):
    ms: float
    kb: int


class Subject(NamedTuple):
    argv: Sequence[str | Path]
    stdin: bytes = b""


EMPTY = Subject([BUILD / "bench/empty"])


def real_text(size: int) -> Iterator[bytes]:
    """The system's headers. Once they are used up, they come again with their lines numbered."""
    files = sorted(path for path in Path("/usr/include").rglob("*.h") if path.is_file())
    for lap in range(size):
        for path in files:
            text = path.read_bytes()
            text = (text.replace(b"\n", b" %d\n" % lap) if lap else text)[:size]
            size -= len(text)
            yield text
            if not size:
                return


class Workbench:
    """One user's machine, with one repository."""

    def __init__(self) -> None:
        self.scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.home = Path(self.scratch.name)
        self.project = self.home / "project"
        self.env = {"HOME": str(self.home), "PATH": f"{BIN}:{os.environ['PATH']}"}
        subprocess.run(["git", "init", "-q", self.project], env=self.env, check=True)

    def run(self, program: str, *args: str | Path, stdin: bytes = b"") -> bytes:
        return subprocess.run([BIN / program, *args], input=stdin, env=self.env, cwd=self.project,
                              check=True, stdout=subprocess.PIPE).stdout

    def payload(self, event: str, **fields: Any) -> bytes:
        return json.dumps({"session_id": "bench", "cwd": str(self.project),
                           "tool_use_id": "@ROUND@", "hook_event_name": event, **fields}).encode()

    def command(self, command: str, output: bytes, **more: str) -> bytes:
        response = {"stdout": output.decode(errors="replace"), "stderr": "", **more}
        return self.payload("PostToolUse", tool_name="Bash", tool_input={"command": command},
                            tool_response=response)

    def fill(self, size: int) -> None:
        """Captures this much real text, as outputs of 5 MB, and has it indexed."""
        saved = self.home / "saved"
        text = b"".join(real_text(size))
        for start in range(0, size, 5 * MB):
            saved.write_bytes(text[start:start + 5 * MB])
            self.run("ctx-capture", "claude-code",
                     stdin=self.command(f"cat part{start}", b"", persistedOutputPath=str(saved)))
        self.run("context-mode", "search", "int")
        self.settle()

    def settle(self) -> None:
        """Waits for the background programs that work here."""
        root = bytes(self.home / ".context-mode")
        while root in subprocess.check_output(["ps", "-Awwo", "args"]):
            time.sleep(0.05)

    def time(self, rounds: int, *subjects: Subject) -> list[Timing]:
        words: list[str | Path] = []
        for number, subject in enumerate(subjects):
            (self.home / f"input{number}").write_bytes(subject.stdin)
            words += [self.home / f"input{number}", *subject.argv, "--"]
        lines = subprocess.check_output([BUILD / "bench/spawn", str(rounds), *words[:-1]],
                                        env=self.env, cwd=self.project).splitlines()
        return [Timing(float(line.split()[0]), int(line.split()[1])) for line in lines]
