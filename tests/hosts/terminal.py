"""Runs a host as a person does: on a terminal, which tmux provides, inside the rig's namespace."""
import os
import shlex
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import mock_model
from rig import DONE, PATIENCE, Run


class Terminal:
    def __init__(self, rig):
        self.rig = rig
        self.socket = Path(rig.tmp.name, "tmux")

    def tmux(self, *args):
        return subprocess.run(["tmux", "-u", "-S", self.socket, *args], env=self.rig.env,
                              capture_output=True, text=True).stdout

    @property
    def screen(self):
        return self.tmux("capture-pane", "-p", "-J", "-S", "-")

    def wait(self, condition):
        """Waits for a text on the screen, or for a function to hold."""
        deadline = time.monotonic() + PATIENCE
        while not (condition() if callable(condition) else condition in self.screen):
            if self.rig.model.failure:
                raise self.rig.model.failure
            assert time.monotonic() < deadline, self.screen
            time.sleep(0.1)

    def type(self, text):
        self.tmux("send-keys", "-l", text)
        self.wait(text)
        self.tmux("send-keys", "Enter")

    def prompt(self, text, *steps):
        """One turn, to the end of its reply."""
        model = self.rig.model
        seen = len(model.requests)
        done = replace(DONE, text=f"Done with turn {seen}.")
        model.steps = [*steps, done]
        self.type(text)
        self.wait(done.text)
        return Run(self.screen, model.requests[seen:])


@contextmanager
def on_terminal(rig, *args):
    """Starts the host. It is killed at the end of the block, unless it has exited."""
    terminal, program = Terminal(rig), rig.program
    ours, theirs = socket.socketpair()
    rig.program = "/usr/bin/env"
    try:
        with theirs:
            server = rig.start(["tmux", "-u", "-D", "-S", terminal.socket], theirs,
                               subprocess.DEVNULL, subprocess.DEVNULL)
    finally:
        rig.program = program
    try:
        with ours:
            listener = socket.socket(fileno=socket.recv_fds(ours, 1, 1)[1][0])
        with mock_model.Server(rig.model, listener):
            terminal.wait(lambda: terminal.tmux("-N", "display-message", "-p", "up"))
            pid = terminal.tmux("-N", "new-session", "-dP", "-F", "#{pane_pid}", "-x", "160", "-y",
                                "200", "-c", rig.project, shlex.join([str(program), *args]))
            try:
                yield terminal
            finally:
                if terminal.screen:
                    os.killpg(int(pid), signal.SIGKILL)
    finally:
        server.terminate()
        server.wait()
        terminal.socket.unlink(missing_ok=True)
