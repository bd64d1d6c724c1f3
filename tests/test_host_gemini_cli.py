"""Gemini CLI's payloads and files, without the host."""
import itertools
import json
import os
import tomllib
from pathlib import Path

import pytest
from harness import REF

PROGRAMS = {"SessionStart": "ctx-brief", "BeforeTool": "ctx-guard"}
LOG = "\n".join(f"ok {number} - one of the checks that pass" for number in range(3000))
REBUILT = {"$set": {"sessionId": "s1"}}


class Gemini:
    def __init__(self, world):
        self.world, self.ticks = world, itertools.count()
        self.transcript = world.home / ".gemini/tmp/project/chats/session-s1.jsonl"
        self.transcript.parent.mkdir(parents=True)
        self.transcript.touch()

    def send(self, event, env=None, **fields):
        payload = self.world.payload(event, **{
            "transcript_path": str(self.transcript),
            "timestamp": f"2027-01-02T04:55:05.{next(self.ticks):03}Z", **fields})
        done = self.world.run(PROGRAMS.get(event, "ctx-capture"), "gemini-cli", env=env,
                              input=json.dumps(payload))
        assert self.world.errors() == ""
        return json.loads(done.out or "{}")

    def tool(self, name, arguments, content="", display="", error=None, **fields):
        response = {"llmContent": content, "returnDisplay": display, "error": error}
        return self.send("AfterTool", tool_name=name, tool_input=arguments, tool_response=response,
                         **fields).get("hookSpecificOutput", {})

    def shell(self, command, output, status="", **fields):
        content = (f"<untrusted_context>\nOutput: {output or '(empty)'}{status}\n"
                   "Process Group PGID: 21941\n</untrusted_context>")
        return self.tool("run_shell_command", {"command": command}, content, output, **fields)

    def record(self, *records):
        with self.transcript.open("a") as file:
            file.writelines(json.dumps(record, separators=",:") + "\n" for record in records)

    def compact(self, name):
        self.record(REBUILT, {"id": name, "type": "gemini",
                              "content": [{"text": "Got it. Thanks for the additional context!"}]})


@pytest.fixture
def gemini(world):
    return Gemini(world)


def relayed(reply):
    return Path(reply["tailToolCallRequest"]["args"]["file_path"])


@pytest.mark.parametrize("output, status, failed, code", [
    ("out\nerr", "", False, 0), ("out\nerr", "\nExit Code: 3", True, 3),
    ("out\nExit Code: 3", "", False, 0), ("out", "\nSignal: 9", True, None),
    ("out", "\nExit Code: 1\nBackground PIDs: 7, 8", True, 1)])
def test_a_command_has_its_own_output_and_outcome(gemini, world, output, status, failed, code):
    assert gemini.shell("./job", output, status) == {}
    event, = world.log()
    assert (event["failed"], event.get("exit_code")) == (failed, code)
    shown = world.show(event["output"])
    assert output in shown and "PGID" not in shown and "untrusted" not in shown


def test_a_tools_error_is_a_failure(gemini, world):
    gemini.tool("read_file", {"file_path": "none.txt"}, "Could not read file",
                error={"message": "File not found", "type": "file_not_found"})
    assert [(event["kind"], event["failed"]) for event in world.log()] == [("read", True)]


def test_a_prompt_is_only_what_was_typed(gemini, world):
    gemini.send("BeforeAgent", prompt="<hook_context>guidance</hook_context>\n\nRead @a.txt"
                                      "\n--- Content from referenced files ---\nalpha")
    assert [event["text"] for event in world.log()] == ["Read @a.txt"]


def test_an_edit_keeps_its_hunks(gemini, world):
    diff = "Index: a.txt\n--- a.txt\tCurrent\n+++ a.txt\tProposed\n@@ -1 +1 @@\n-beta\n+gamma\n"
    gemini.tool("replace", {"file_path": "a.txt"}, "Successfully modified", {"fileDiff": diff})
    assert "@@ -1 +1 @@\n-beta\n+gamma" in world.show(world.log()[0]["ref"])


def test_todos_and_a_plans_file_are_plans(gemini, world):
    (world.tmp / "plan.md").write_text("Rewrite the lexer")
    gemini.tool("write_todos", {"todos": [{"description": "Parse", "status": "in_progress"}]})
    gemini.tool("exit_plan_mode", {"plan_filename": "plan.md"},
                env={"GEMINI_PLANS_DIR": str(world.tmp)})
    plans = {event["text"] for event in world.log("--kind", "plan")}
    assert plans == {"[>] Parse", "Rewrite the lexer"}


def test_one_event_twice_is_one_and_two_runs_are_two(gemini, world):
    for second in "05", "05", "06":
        gemini.shell("ls", "a.txt", timestamp=f"2027-01-02T04:55:{second}.000Z")
    assert len(world.log()) == 2


def test_a_digest_is_relayed_by_a_file_that_goes_once_it_is_read(gemini, world):
    file = relayed(gemini.shell("make test", LOG))
    digest = file.read_text()
    assert digest.startswith("<untrusted_context>") and REF.search(digest)
    gemini.tool("read_file", {"file_path": str(file)}, digest,
                original_request_name="run_shell_command")
    assert not file.exists()
    assert [event["kind"] for event in world.log()] == ["command"]


def test_a_subagent_gets_its_output_as_it_was(gemini):
    (gemini.transcript.parent / "s1").mkdir()
    (gemini.transcript.parent / "s1/agent.jsonl").touch()
    os.utime(gemini.transcript, (1, 1))
    assert "tailToolCallRequest" not in gemini.shell("make test", LOG)


def test_each_compaction_gets_one_brief_even_beside_a_digest(gemini):
    gemini.send("BeforeAgent", prompt="Mend the wombat")
    gemini.send("PreCompress", trigger="auto")
    assert gemini.shell("ls", "a") == {}
    gemini.compact("first")
    assert "Mend the wombat" in gemini.shell("ls", "a")["additionalContext"]
    assert gemini.shell("ls", "a") == {}
    gemini.compact("second")
    assert "Mend the wombat" in relayed(gemini.shell("make test", LOG)).read_text()


def test_a_compaction_before_a_resume_is_not_news(gemini):
    gemini.compact("old")
    gemini.record(REBUILT)
    assert gemini.send("BeforeAgent", prompt="Go on") == {}


@pytest.mark.parametrize("tool, key, denied, other", [
    ("run_shell_command", "command", "sudo ls", "ls"), ("read_file", "file_path", ".env", "a.c"),
    ("web_fetch", "prompt", "Sum up https://example.com/a now", "Sum up https://example.org/")])
def test_the_guard_denies_or_says_nothing(gemini, world, tool, key, denied, other):
    (world.home / ".claude").mkdir()
    rules = ["Bash(sudo *)", "Read(.env)", "WebFetch(domain:example.com)"]
    (world.home / ".claude/settings.json").write_text(json.dumps({"permissions": {"deny": rules}}))
    assert gemini.send("BeforeTool", tool_name=tool, tool_input={key: denied})["decision"] == "deny"
    assert gemini.send("BeforeTool", tool_name=tool, tool_input={key: other}) == {}


def test_install_adds_only_files_of_our_own_and_uninstall_takes_them(world):
    folder = world.home / "other/.gemini"
    folder.mkdir(parents=True)
    (folder / "settings.json").write_text("// mine\n{}")
    env = {"GEMINI_CLI_HOME": str(folder.parent), "PATH": ""}
    world.cli("install", "gemini-cli", env=env)
    assert (folder / "extensions/context-mode/hooks/hooks.json").exists()
    rule, = tomllib.loads((folder / "policies/context-mode.toml").read_text())["rule"]
    assert rule["toolName"] == ["ctx_search", "ctx_read", "ctx_resume", "ctx_stats"]
    world.cli("uninstall", env=env)
    assert [path.read_text() for path in folder.iterdir()] == ["// mine\n{}"]
