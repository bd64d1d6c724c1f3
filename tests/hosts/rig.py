"""Runs a real host against a scripted model.

The host is a private copy from npm. It gets a scratch HOME, an environment made from nothing,
and a network namespace that holds only loopback and the model. To add a host, add a file
test_<host>.py that defines HOST, and a class of tests that inherits from scenes.Scenes.
"""
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable

import mock_model
import packages

PORT = 8400  # always free, in a namespace of its own
MODEL_URL = f"http://127.0.0.1:{PORT}"
PATIENCE = 120  # seconds for one run
DONE = mock_model.Say("Done.")

# Every project has this as build.sh. The error is in its output alone, so that nothing else can
# supply it. On a busy machine Qwen Code loses the output of a command that exits at once.
ERROR = "unknown type quokka_t"
BUILD_SCRIPT = f"echo 'parser.c:12: error: {ERROR}' >&2\nsleep 1\nexit 2\n"


@dataclass
class Host:
    name: str
    package: str
    version: str
    program: str
    shell: Callable  # makes the Call that runs a command
    ours: Callable  # makes the Call of one of our tools, from its name and arguments
    args: list = field(default_factory=list)  # before those of every run
    ask: list = field(default_factory=list)  # before a prompt
    env: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)  # below HOME: text, or a value to write as JSON
    runtime: tuple = ()  # what it runs on, if not Node: a package, its version and its program


@dataclass
class Run:
    output: str
    requests: list

    @property
    def turns(self):
        """The requests of the agent itself, without those for titles and the like."""
        return [request for request in self.requests if request.is_turn]

    @property
    def summaries(self):
        """The requests for a summary."""
        return [request for request in self.requests if request.asks_for_summary]

    @property
    def result(self):
        """The last tool result that the model saw."""
        return self.turns[-1].results[-1]


class Rig:
    """One user's machine: `home`, a repository `project` in it, and our programs in `bin`."""
    patience = PATIENCE

    def __init__(self, host, folder):
        self.host = host
        self.program = packages.program(self.host.package, self.host.version, self.host.program)
        self.model = mock_model.Model()
        self.bin = packages.BUILD / "bin"
        self.folder, self.home, self.project = folder, folder / "home", folder / "home/project"
        # Sockets go here, and their paths must fit in about 100 bytes however long `folder` is.
        self.tmp = tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True)
        self.env = {"HOME": str(self.home), "TMPDIR": self.tmp.name, "LANG": "C.UTF-8",
                    "PATH": f"{packages.node_folder()}:/usr/bin:/bin", "SHELL": "/bin/bash",
                    **self.host.env}
        if host.runtime:
            self.env["PATH"] += f":{packages.program(*host.runtime).parent}"
        self.project.mkdir(parents=True)
        subprocess.run(["git", "init", "-q"], cwd=self.project, env=self.env, check=True)
        self.write("project/build.sh", BUILD_SCRIPT)
        for path, content in self.host.files.items():
            self.write(path, content)

    def close(self):
        self.tmp.cleanup()

    def write(self, path, content):
        path = self.home / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
        return path

    def cli(self, *args):
        """Runs `context-mode` in the project, and gives its output."""
        return subprocess.check_output([self.bin / "context-mode", *args], cwd=self.project,
                                       env=self.env, stdin=subprocess.DEVNULL, text=True)

    def install(self):
        self.cli("install", self.host.name)

    def log(self, *args):
        return [json.loads(line) for line in self.cli("log", "--json", *args).splitlines()]

    def start(self, args, channel, output, stdin):
        isolate = [sys.executable, Path(__file__).with_name("isolate.py")]
        command = ["unshare", "-rn", *isolate, channel.fileno(), PORT,
                   self.program, *self.host.args, *args]
        return subprocess.Popen([str(word) for word in command], cwd=self.project, env=self.env,
                                stdin=stdin, stdout=output, stderr=output,
                                pass_fds=[channel.fileno()], start_new_session=True)

    def run(self, *args, steps=(), stdin="", status=0):
        """Runs the host to its end. It must take every step, and exit with `status`."""
        self.model.steps, seen = list(steps), len(self.model.requests)
        log, typed = self.folder / "host.log", self.folder / "host.input"
        typed.write_text(stdin)
        ours, theirs = socket.socketpair()
        with theirs, log.open("w") as output, typed.open() as source:
            process = self.start(args, theirs, output, source)
        try:
            with ours:
                listeners = socket.recv_fds(ours, 1, 1)[1]
            assert listeners, f"cannot make a network namespace: {log.read_text()}"
            with mock_model.Server(self.model, socket.socket(fileno=listeners[0])):
                process.wait(self.patience)
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        if self.model.failure:
            raise self.model.failure
        assert (process.returncode, self.model.steps) == (status, []), log.read_text()
        return Run(log.read_text(), self.model.requests[seen:])

    def prompt(self, text, *steps, flags=()):
        """One turn, which ends in DONE."""
        return self.run(*flags, *self.host.ask, text, steps=[*steps, DONE])
