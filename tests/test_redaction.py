"""Secrets never reach the disk, and all other text reads back as it was."""

import json
import random
import subprocess
from pathlib import Path

import pytest
from secrets_made_up import ALNUM, ORDINARY, draw, samples

BIN = Path(__file__).resolve().parent.parent / "build" / "bin"
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
SAMPLES = samples(random.Random(1))
TEXT = "\n".join(text for text, _, _ in SAMPLES)
REDACTED = "\n".join(redacted for _, redacted, _ in SAMPLES)


class Session:
    def __init__(self, folder):
        self.folder = folder
        self.root = folder / "home" / ".context-mode"
        self.project = folder / "project"
        self.project.mkdir()
        self.root.parent.mkdir()

    def run(self, program, *args, stdin=""):
        env = {"HOME": str(self.root.parent), "PATH": "/usr/bin:/bin"}
        done = subprocess.run([BIN / program, *args], input=stdin.encode(), env=env,
                              cwd=self.project, capture_output=True, check=True, timeout=60)
        return done.stdout.decode()

    def capture(self, event, **fields):
        payload = dict(fields, hook_event_name=event, session_id="s1", cwd=str(self.project))
        self.run("ctx-capture", "claude-code", stdin=json.dumps(payload))

    def tool(self, name, given, response):
        self.capture("PostToolUse", tool_name=name, tool_input=given, tool_response=response,
                     tool_use_id="t1")

    def prompt(self, text):
        self.capture("UserPromptSubmit", prompt=text)

    def command(self, text):
        self.tool("Bash", {"command": text}, {"stdout": "", "stderr": ""})

    def output(self, text):
        self.tool("Bash", {"command": "cat notes"}, {"stdout": text, "stderr": ""})

    def saved_output(self, text):
        path = self.folder / "output.txt"
        path.write_bytes(text.encode())
        response = {"stdout": text[:30000], "stderr": "", "persistedOutputPath": str(path),
                    "persistedOutputSize": len(text)}
        self.tool("Bash", {"command": "cat notes"}, response)

    def patch(self, text):
        path = str(self.project / "notes")
        lines = ["+" + line for line in text.split("\n")]
        hunk = {"oldStart": 1, "oldLines": 1, "newStart": 1, "newLines": len(lines),
                "lines": ["-old", *lines]}
        self.tool("Edit", {"file_path": path, "old_string": "old", "new_string": text},
                  {"filePath": path, "structuredPatch": [hunk]})

    def error(self, text):
        self.capture("PostToolUseFailure", tool_name="Bash", tool_input={"command": "make"},
                     tool_use_id="t1", error="Exit code 1\n" + text)

    def last_event(self):
        return json.loads(self.run("context-mode", "log", "--json").splitlines()[-1])

    def last_output(self):
        return self.run("context-mode", "show", self.last_event()["output"])

    def stored_bytes(self):
        """Every file under the storage root, and every zstd frame in one, decompressed."""
        parts = []
        for path in filter(Path.is_file, self.root.rglob("*")):
            raw = path.read_bytes()
            parts.append(raw)
            for frame in raw.split(ZSTD_MAGIC)[1:]:
                unpacked = subprocess.run(["zstd", "-dc"], input=ZSTD_MAGIC + frame,
                                          capture_output=True)
                parts.append(unpacked.stdout)
        return b"\n".join(parts)


@pytest.fixture
def session(tmp_path):
    return Session(tmp_path)


@pytest.mark.parametrize("field", ["prompt", "command", "output", "saved_output", "patch", "error"])
def test_no_secret_reaches_the_disk(session, field):
    getattr(session, field)(TEXT)
    journal = session.stored_bytes()
    assert b"[redacted:" in journal
    session.last_event()
    stored = (journal + session.stored_bytes()).lower()
    assert [text for text, _, secret in SAMPLES if secret.lower().encode() in stored] == []


def test_only_the_values_are_replaced(session):
    session.output(TEXT)
    assert session.last_output() == REDACTED


def test_short_passwords_are_caught(session):
    session.output("DB_PASSWORD=hunter2\npassword: correct-horse\nrun --password s3cret\n")
    assert session.last_output() == (
        "DB_PASSWORD={0}\npassword: {0}\nrun --password {0}\n".format("[redacted:password]"))


def test_ordinary_text_is_left_alone(session):
    session.output(ORDINARY)
    assert session.last_output() == ORDINARY


def test_redacted_text_is_left_alone(session):
    session.output(REDACTED)
    assert session.last_output() == REDACTED


def test_a_secret_longer_than_any_buffer_is_dropped_whole(session):
    session.saved_output("API_TOKEN=" + draw(random.Random(2), ALNUM, 400_000) + " next\n")
    assert session.last_output() == "API_TOKEN=[redacted:token] next\n"


@pytest.mark.parametrize("seed", range(4))
def test_secrets_are_caught_across_buffer_boundaries(session, seed):
    """The text is nearly all secrets, so most boundaries fall within one."""
    rng = random.Random(seed)
    chosen = rng.choices(samples(rng), k=20_000)
    session.saved_output("".join(text + "\n" for text, _, _ in chosen))
    expected = "".join(redacted + "\n" for _, redacted, _ in chosen)
    assert session.last_output().split("\n") == expected.split("\n")
