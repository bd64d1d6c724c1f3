"""The npm tool `context-mode`, run as its users run it but shut off from this machine."""
import ctypes
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Iterable

from client import Server
from corpus import SUFFIXES
from workbench import BUILD, Argv, Payload, Workbench, event

CLONE_NEWNS, CLONE_NEWUSER, CLONE_NEWNET = 0x20000, 0x10000000, 0x40000000
NO_LIMIT = 100_000


class Peer(Workbench):
    databases = ".claude/context-mode/content/*.db"

    def __init__(self, package: Path, program: Path) -> None:
        super().__init__()
        self.package = package
        self.program = program
        version = subprocess.check_output([program, "--version"], text=True).strip("v\n")
        self.runtime = f"{'Bun' if 'bun' in program.name else 'Node'} {version}"
        for folder in "bin", "tmp":
            (self.home / folder).mkdir()
        (self.home / "bin" / self.runtime.split()[0].lower()).symlink_to(program)
        self.env = {"HOME": str(self.home), "TMPDIR": str(self.home / "tmp"),
                    "PATH": f"{self.home}/bin:/usr/bin:/bin",
                    "CLAUDE_PROJECT_DIR": str(self.project), "CLAUDE_PLUGIN_ROOT": str(package),
                    "CONTEXT_MODE_SEARCH_MAX_RESULTS_AFTER": str(NO_LIMIT),
                    "CONTEXT_MODE_SEARCH_BLOCK_AFTER": str(NO_LIMIT)}

    def hook_argv(self, payload: Payload) -> Argv:
        return [self.program, self.package / f"hooks/{payload['hook_event_name'].lower()}.mjs"]

    def server_argv(self) -> Argv:
        return [self.program, self.package / "start.mjs"]

    def index_arguments(self, path: Path) -> dict[str, Any]:
        return {"path": str(path), "maxFiles": NO_LIMIT, "extensions": SUFFIXES}

    def fault(self) -> str:
        """Why it does not work on this runtime. Its hooks exit with 0 whatever happens."""
        server = Server(self)
        try:
            server.call("ctx_index", content="otters hold hands", source="check")
            assert "hold hands" in server.search("otters"), "it does not find what it indexed"
            self.send(event("UserPromptSubmit", prompt="walrus"))
            stored = self.home.glob(".claude/context-mode/sessions/*.db*")
            assert any(b"walrus" in path.read_bytes() for path in stored), "its hooks store nothing"
            return ""
        except AssertionError as error:
            return str(error)
        finally:
            server.close()


def version(package: Path) -> str:
    return str(json.loads((package / "package.json").read_text())["version"])


def isolate(needed: Iterable[Path]) -> None:
    """Leaves this process only loopback, and a /tmp that has only the needed paths.

    The npm tool's server asks the registry for a newer version, and writes to /tmp whatever
    TMPDIR says.
    """
    maps = {"setgroups": "deny", "uid_map": f"0 {os.getuid()} 1", "gid_map": f"0 {os.getgid()} 1"}
    if ctypes.CDLL(None, use_errno=True).unshare(CLONE_NEWUSER | CLONE_NEWNET | CLONE_NEWNS):
        raise OSError(ctypes.get_errno(), "timing the npm tool needs user namespaces")
    for name, text in maps.items():
        Path("/proc/self", name).write_text(text)
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True,
                   env={"PATH": f"{os.environ['PATH']}:/usr/sbin:/sbin"})
    private = BUILD / "bench/tmp"
    private.mkdir(exist_ok=True)
    subprocess.run(["mount", "-t", "tmpfs", "private", private], check=True)
    for path in sorted(path for path in needed if Path("/tmp") in path.parents):
        inside = private / path.relative_to("/tmp")
        inside.mkdir(parents=True, exist_ok=True)
        subprocess.run(["mount", "--bind", path, inside], check=True)
    subprocess.run(["mount", "--rbind", private, "/tmp"], check=True)
    # Stores stay on a disk.
    tempfile.tempdir = "/var/tmp"
