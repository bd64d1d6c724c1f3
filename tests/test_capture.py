"""What ctx-capture logs, and that no hook harms its host."""
import collections
import json
import os
import random
import re
import resource
import sqlite3
import subprocess
import sys
import time

import pytest
from harness import BIN, public_data

HOOKS = ["ctx-capture", "ctx-guard", "ctx-brief"]


def test_each_kind_of_event_is_logged_in_order(world):
    world.prompt("fix it")
    world.tool("Read", {"file_path": "/a.c"}, {"file": {"content": "unstored contents"}})
    world.command("make", "fine")
    world.edit("a.c")
    world.tool("Grep", {"pattern": "needle"}, {"content": "a.c:1:needle"})
    world.tool("TodoWrite", {"todos": [{"content": "test", "status": "pending"}]}, {})
    world.hook("PreCompact", trigger="auto")
    world.reply("done")
    assert [(event["kind"], event["text"]) for event in world.log()] == [
        ("prompt", "fix it"), ("read", "/a.c"), ("command", "make"),
        ("edit", str(world.project / "a.c")), ("tool", "Grep needle"), ("plan", "[ ] test"),
        ("compaction", ""), ("reply", "done")]
    assert not world.holders("unstored contents")


def test_an_edit_keeps_its_patch(world):
    world.edit("a.c", "old line", "new line")
    assert world.show(world.log()[0]["ref"]).endswith("a.c\n-old line\n+new line\n")


def test_a_tool_error_is_kept(world):
    world.tool("Read", {"file_path": "/none"}, error="File does not exist.")
    event, = world.log()
    assert event["failed"] and "File does not exist." in world.show(event["ref"])


def test_only_a_failure_event_is_a_failure(world):
    world.command("grep Error log", "Error: none of ours")
    world.command("false", "", 3)
    assert [(e["failed"], e["exit_code"]) for e in world.log()] == [(False, 0), (True, 3)]


@pytest.mark.parametrize("size", [40_000, 32768 * 3, 9_000_000])
def test_a_saved_output_reads_back_byte_for_byte(world, size):
    output = random.Random(size).randbytes(size)
    world.saved_command("cat blob", output)
    assert world.cli("show", world.log()[0]["output"]).stdout == output


def test_an_overlong_output_keeps_its_start_and_end(world):
    filler = (b"filler line " * 9 + b"\n") * 1_250_000
    world.saved_command("cat big", b"first\n" + filler + b"last\n")
    event, = world.log()
    text = world.cli("show", event["output"]).stdout
    assert event["cut"] and len(text) <= 128_000_000
    assert text.startswith(b"first\n") and text.endswith(b"last\n") and b"\n[cut: " in text


def test_a_saved_output_that_is_gone_leaves_the_part_in_the_payload(world):
    world.tool("Bash", {"command": "cat"}, {"stdout": "the start", "persistedOutputPath": "/none"})
    assert world.show(world.log()[0]["output"]) == "the start"


def test_another_server_cannot_have_any_file_stored(world):
    (world.folder / "private").write_text("not for the log")
    world.tool("mcp__a__b", {}, f"Output has been saved to {world.folder}/private.\n")
    assert not world.holders("not for the log")


def test_an_event_delivered_twice_is_stored_once_and_two_runs_twice(world):
    for call in "a", "a", "b":
        world.command("make", "same", tool_use_id=call)
    for prompt in "p1", "p1", "p2":
        world.prompt("go on", prompt_id=prompt)
    assert [event["kind"] for event in world.log()] == ["command"] * 2 + ["prompt"] * 2


def test_each_compaction_is_logged_once(world):
    for _ in range(2):
        world.command("ls")
        for _ in range(2):
            world.hook("PreCompact", prompt_id="p")
        world.start("compact", prompt_id="p")
        world.hook("PostCompact", prompt_id="p", compact_summary="we were porting the lexer")
    assert len(world.log("--kind", "compaction")) == 2
    assert world.search("porting")[0]["source"] == "compaction summary"


def test_ordinary_calls_inject_nothing_and_guidance_never_varies(world):
    guidance = world.start()
    assert 0 < len(guidance.encode()) <= 600
    assert [world.command(f"ls {n}", "a\nb") for n in range(100)] == [None] * 100
    assert world.start(session="other", cwd=world.repository("other")) == guidance
    assert world.hook("SubagentStart", agent_id="a")["additionalContext"] == guidance


def test_our_own_replies_are_not_stored_again(world):
    world.tool("mcp__plugin_context-mode_context-mode__ctx_read", {}, [{"text": "purged words"}])
    world.command("context-mode search purged words", "purged words")
    assert world.log() == [] and not world.holders("purged words")


def test_a_disabled_project_captures_nothing(world):
    world.cli("config", "--project", "enabled", "false")
    assert world.start() is None
    world.prompt("unrecorded")
    world.command("make", "unrecorded")
    assert not list(world.root.glob("projects/*")) and not list(world.root.glob("sessions/*"))
    other = world.repository("other")
    world.prompt("recorded", session="s2", cwd=other)
    assert len(world.log(cwd=other)) == 1


def test_disabling_stops_a_live_session(world):
    world.prompt("first")
    world.cli("config", "--project", "enabled", "false")
    world.prompt("second")
    assert len(world.log()) == 1


@pytest.mark.parametrize("program", HOOKS)
@pytest.mark.parametrize("payload, cause", [
    ("", "empty"), ('{"session_id": "s", "prompt": "cut', "cut off"), ("not json", "invalid JSON"),
    ("[1]", "no event"), ('{"hook_event_name": "Novel"}', "unknown event"),
    ('{"hook_event_name": "Stop"}', "session_id"), ("[" * 5000 + "]" * 5000, "1000 levels"),
], ids=range(7))
def test_bad_input_is_logged_and_harmless(world, program, payload, cause):
    assert world.run(program, "claude-code", input=payload).stdout == b""
    assert cause in world.errors() and program in world.errors()


def test_an_unusable_store_is_logged_and_harmless(world):
    world.root.mkdir()
    (world.root / "projects").write_text("in the way")
    assert world.command("make", "line\n" * 5000) is None
    assert "projects" in world.errors()


def test_a_write_that_is_cut_short_costs_only_its_own_event(world):
    world.prompt("before")
    payload = world.payload("UserPromptSubmit", prompt=random.Random(1).randbytes(9000).hex())
    world.send(payload, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
    world.prompt("after")
    assert [event["text"] for event in world.log()] == ["before", "after"]
    assert "cannot write" in world.errors()


def test_the_error_log_is_bounded(world):
    world.root.mkdir()
    (world.root / "hook-errors.log").write_text("an old fault\n" * 10_000)
    world.run("ctx-capture", "claude-code")
    assert len(world.errors()) < 70_000 and world.errors().endswith("empty\n")


def test_input_may_come_late_in_pieces_and_stay_open(world):
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    hook = subprocess.Popen([BIN / "ctx-capture", "claude-code"], stdin=reading, env=world.env)
    payload = world.payload("UserPromptSubmit", prompt='a "}" \\ 😀')
    for byte in json.dumps(payload, ensure_ascii=False).encode():
        os.write(writing, bytes([byte]))
        time.sleep(0.001)
    assert hook.wait(30) == 0
    os.close(writing)
    os.close(reading)
    assert world.log()[0]["text"] == payload["prompt"]


@pytest.mark.parametrize("source, stored", [
    (rb"a\u0000b", b"a\0b"), (rb"a\ud83db", "a\ufffdb".encode()), (rb"\ud83d\ude00", "😀".encode()),
    (b"a\xff\xc00\xc0b", b"a\xff\xc00\xc0b"), (rb"\\u0000 \udc00", "\\u0000 \ufffd".encode()),
], ids=range(5))
def test_odd_characters_are_kept_and_printed_as_strict_json(world, source, stored):
    payload = json.dumps(world.payload("UserPromptSubmit", prompt="@")).encode()
    world.run("ctx-capture", "claude-code", input=payload.replace(b'"@"', b'"%s"' % source))
    event, = world.log()
    assert event["text"] == stored.decode(errors="replace")
    assert world.cli("show", event["ref"]).stdout == stored
    assert world.start("compact")


def test_random_strings_survive_the_whole_way(world):
    rng = random.Random(7)
    alphabet = ['"', "\\", "\0", "\n", "u", "0", "d8", "}", "{", "é", "😀", "\u2028", "\x7f", "/"]
    prompts = ["".join(rng.choices(alphabet, k=rng.randint(1, 60))) for _ in range(60)]
    for prompt in prompts:
        payload = world.payload("UserPromptSubmit", prompt=prompt)
        world.run("ctx-capture", "claude-code",
                  input=json.dumps(payload, ensure_ascii=rng.random() < 0.5))
    assert [event["text"] for event in world.log()] == prompts


def test_hooks_go_on_while_the_database_is_locked(world):
    world.prompt("first")
    world.log()
    database = sqlite3.connect(world.store / "context.db")
    database.execute("BEGIN EXCLUSIVE")
    for number in range(20):
        world.command(f"step {number}")
    assert "first" in world.start("compact")
    database.close()
    assert len(world.log("--kind", "command")) == 20


@pytest.mark.skipif(sys.platform != "linux", reason="asks the GNU loader")
def test_hooks_load_no_heavy_library(world):
    world.start()
    for program, event in ("ctx-capture", "PostToolUse"), ("ctx-guard", "PreToolUse"):
        payload = world.payload(event, tool_name="Bash", tool_input={"command": "make"})
        loaded = world.run(program, "claude-code", input=json.dumps(payload),
                           env={"LD_DEBUG": "files"}).err
        names = set(re.findall(r"file=lib(\w+)[\w.]*\.so", loaded))
        assert {"c", "cjson"} <= names
        assert names <= {"c", "cjson", "zstd"} or "ASAN_OPTIONS" in world.env


def test_public_sessions_replay_with_every_event_once(world):
    subprocess.run(["tar", "-xf", public_data("sessions.tar.zst")], cwd=world.folder, check=True)
    kinds = {"Bash": ("command", "command"), "Edit": ("edit", "file_path"),
             "Write": ("edit", "file_path")}
    expected = collections.Counter()
    for path in world.folder.glob("sessions/[sc]*/*.jsonl"):
        for line in path.read_bytes().splitlines():
            payload = {**json.loads(line), "cwd": str(world.project)}
            world.send(payload)
            failed = payload["hook_event_name"] == "PostToolUseFailure"
            kind, key = kinds.get(payload.get("tool_name"), (None, None))
            if "prompt" in payload:
                expected[payload["session_id"], "prompt", payload["prompt"], False] += 1
            elif kind:
                expected[payload["session_id"], kind, payload["tool_input"][key], failed] += 1
            elif failed:
                expected[payload["session_id"], "error"] += 1
    found = collections.Counter()
    for event in world.log():
        if event["kind"] in ("prompt", "command", "edit"):
            found[event["session"], event["kind"], event["text"], event["failed"]] += 1
        elif event["failed"]:
            found[event["session"], "error"] += 1
    assert sum(found.values()) == sum(expected.values()) > 0
    assert [key for key in found - expected if "[redacted:" not in key[2]] == []
    assert world.errors() == ""
