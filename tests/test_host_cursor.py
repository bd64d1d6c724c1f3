"""Cursor, with payloads as its documentation gives them, sent to the hooks that we install."""
import json
import shutil

import pytest

from harness import BIN
from host_user import deny, run_line, tree

LOG = "".join(f"ok {n} - a check that passes\n" for n in range(2000))


@pytest.fixture
def cursor(world):
    world.cli("install", "cursor")
    yield world
    assert not world.errors()


def send(world, event, **fields):
    entry, = json.loads((world.home / ".cursor/hooks.json").read_text())["hooks"][event]
    return run_line(world, entry["command"], {
        "conversation_id": "c1", "generation_id": "g1", "hook_event_name": event,
        "workspace_roots": [str(world.project)], **fields})


def hook(world, event, **fields):
    return json.loads(send(world, event, **fields).stdout or "{}")


def tool(world, name, arguments, result):
    return hook(world, "postToolUse", tool_name=name, tool_input=arguments,
                tool_output=json.dumps(result), tool_use_id=f"call{next(world.ids)}")


def before_command(world, command):
    return send(world, "preToolUse", tool_name="Shell", tool_input={"command": command})


def test_a_session_is_captured_in_the_project_of_its_workspace(cursor):
    path = str(cursor.project / "a.c")
    assert "ctx_search" in hook(cursor, "sessionStart")["additional_context"]
    hook(cursor, "beforeSubmitPrompt", prompt="Feed the wombat")
    tool(cursor, "Shell", {"command": "make"}, {"exitCode": 2, "stdout": "", "stderr": "no quokka"})
    hook(cursor, "postToolUseFailure", tool_name="Shell", tool_input={"command": "sleep 99"},
         error_message="Command timed out after 30s", failure_type="timeout")
    hook(cursor, "afterFileEdit", file_path=path, edits=[{"old_string": "a", "new_string": "b"}])
    tool(cursor, "Write", {"file_path": path}, {})
    hook(cursor, "afterAgentResponse", text="Done.")
    events = cursor.log()
    assert [(event["kind"], event["failed"]) for event in events] == [
        ("prompt", False), ("command", True), ("command", True), ("edit", False), ("reply", False)]
    assert "no quokka" in cursor.show(events[1]["output"])
    assert "-a\n+b" in cursor.show(events[3]["ref"])


def test_the_brief_comes_once_with_the_first_event_that_can_carry_it(cursor):
    hook(cursor, "beforeSubmitPrompt", prompt="Feed the wombat")
    hook(cursor, "preCompact", trigger="manual")
    assert hook(cursor, "beforeSubmitPrompt", prompt="Go on", generation_id="g2") == {}
    first, second = (tool(cursor, "Shell", {"command": "ls"}, {"exitCode": 0}) for _ in range(2))
    assert "Feed the wombat" in first["additional_context"] and second == {}


def test_a_large_command_gets_guidance_in_place_of_a_digest(cursor):
    reply = tool(cursor, "Shell", {"command": "make test"}, {"exitCode": 0, "stdout": LOG})
    assert list(reply) == ["additional_context"]


def test_an_mcp_result_that_the_user_wants_folded_is_replaced(cursor):
    (cursor.root / "config.json").write_text(json.dumps({"fold_always": ["MCP:dump"]}))
    reply = tool(cursor, "MCP:dump", {}, {"content": [{"type": "text", "text": LOG}]})
    assert "2000 lines" in reply["updated_mcp_tool_output"]["content"][0]["text"]


def test_the_guard_denies_or_steps_aside(cursor):
    deny(cursor, "Bash(rm *)")
    denied, passed = before_command(cursor, "rm a"), before_command(cursor, "ls")
    assert (denied.returncode, json.loads(denied.stdout)["permission"]) == (0, "deny")
    assert (passed.returncode, passed.stdout) == (1, "")


def test_with_our_programs_deleted_the_guard_steps_aside(world):
    folder = shutil.copytree(BIN, world.folder / "bin")
    world.run(folder / "context-mode", "install", "cursor")
    world.settle()
    shutil.rmtree(folder)
    done = before_command(world, "ls")
    assert (done.returncode, done.stdout, done.stderr) == (1, "", "")


@pytest.mark.parametrize("theirs", [None, '{"version": 1, "hooks": {"stop": [{"command": "x"}]}}'])
def test_uninstall_gives_back_what_was_there(world, theirs):
    hooks = world.home / ".cursor/hooks.json"
    if theirs:
        hooks.parent.mkdir()
        hooks.write_text(theirs)
    before = tree(world.home)
    world.cli("install", "cursor")
    server = json.loads(hooks.with_name("mcp.json").read_text())["mcpServers"]["context-mode"]
    assert server["env"]["CONTEXT_MODE_DIR"] == "${env:CONTEXT_MODE_DIR}"
    assert json.loads(hooks.read_text())["version"] == 1
    world.cli("uninstall")
    assert tree(world.home) == before
