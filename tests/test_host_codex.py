"""Codex's payloads, replies and settings. tests/hosts has the real program."""
import json
import tomllib

import pytest

from harness import PROGRAMS, REF
from host_user import deny, run_line, tree

LOG = "".join(f"ok {n} - a check that passes\n" for n in range(900)) + "a.c:1: error: no quokka\n"
THEIRS = b'# mine\r\nmodel = "gpt-5.5"\r\n\r\n[mcp_servers.other]\r\ncommand = "other"\r\n'
THEIR_HOOKS = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "notify"}]}]}}


def hook(world, event, **fields):
    payload = world.payload(event, model="gpt-5.5", **{"permission_mode": "default", **fields})
    done = world.run(PROGRAMS.get(event, "ctx-capture"), "codex", input=json.dumps(payload))
    assert not world.errors()
    return json.loads(done.out or "{}")


def tool(world, name, arguments, response, call="call_1", **fields):
    return hook(world, "PostToolUse", tool_name=name, tool_input=arguments, tool_response=response,
                tool_use_id=call, turn_id="t1", **fields)


def record(call, exit_code, output=""):
    item = {"type": "CommandExecution", "id": call, "aggregated_output": output,
            "exit_code": exit_code}
    line = {"type": "event_msg", "payload": {"type": "item_completed", "item": item}}
    return json.dumps(line, separators=(",", ":")) + "\n"


def command(world, output, transcript, call="call_1"):
    path = world.folder / "rollout.jsonl"
    path.write_text(transcript)
    return tool(world, "Bash", {"command": "make test"}, output, call, transcript_path=str(path))


@pytest.mark.parametrize("exit_code", [0, 3])
def test_the_exit_code_is_that_of_this_call_in_the_transcript(world, exit_code):
    others = record("call_10", 7, record("call_1", 9)) + record("call_2", 8, "x" * 60000)
    command(world, "out\n", record("call_1", exit_code) + others + '{"type":"event_')
    event, = world.log()
    assert (event["exit_code"], event["failed"]) == (exit_code, bool(exit_code))


def test_with_no_record_the_output_is_stored_and_left_alone(world):
    assert "stopReason" not in command(world, LOG, record("call_2", 0))
    event, = world.log()
    assert "exit_code" not in event and "no quokka" in world.show(event["output"], "--lines", "901")


def test_a_failure_is_replaced_by_a_digest_with_its_exit_code(world):
    reply = command(world, LOG, record("call_1", 2, LOG))
    assert reply["continue"] is False
    assert "exit 2" in reply["stopReason"] and "no quokka" in reply["stopReason"]


def test_what_the_payload_lacks_of_an_output_comes_from_the_transcript(world):
    reply = command(world, LOG[:9000], record("call_1", 2, LOG))
    assert "no quokka" in world.show(REF.search(reply["stopReason"])[0], "--lines", "901")


def test_code_mode_gets_guidance_in_place_of_a_digest(world):
    reply = command(world, LOG, record("exec-1", 2, LOG), call="exec-1")
    assert list(reply) == ["hookSpecificOutput"]
    assert "ctx_search" in reply["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize("more", [[], [{"type": "image", "data": "AA=="}]], ids=["text", "image"])
def test_a_large_mcp_result_is_replaced_unless_it_has_an_image(world, more):
    response = {"content": [{"type": "text", "text": LOG * 3}, *more], "isError": False}
    assert ("stopReason" in tool(world, "mcp__probe__echo", {}, response)) == (not more)


def test_a_patch_is_an_edit_of_each_file_however_often_it_is_delivered(world):
    patch = ("*** Begin Patch\n*** Update File: a.txt\n*** Move to: src/c.txt\n@@\n-beta\n+gamma\n"
             "*** Add File: b.txt\n+*** Add File: no.txt\n*** Delete File: d.txt\n*** End Patch\n")
    for _ in range(2):
        tool(world, "apply_patch", {"command": patch}, "Exit code: 0\nOutput:\nSuccess.\n")
    events = world.log("--kind", "edit")
    assert [event["text"].removeprefix(f"{world.project}/") for event in events] == [
        "src/c.txt", "b.txt", "d.txt"]
    first = world.show(events[0]["ref"])
    assert "-beta\n+gamma" in first and "no.txt" not in first


def test_a_compaction_counts_once_and_the_brief_has_the_plan(world):
    hook(world, "UserPromptSubmit", prompt="Feed the wombat", turn_id="t1")
    tool(world, "update_plan", {"plan": [{"step": "Find hay", "status": "in_progress"}]}, "")
    hook(world, "PreCompact", turn_id="t1", trigger="auto")
    brief = hook(world, "SessionStart", source="compact")["hookSpecificOutput"]["additionalContext"]
    assert "Feed the wombat" in brief and "Find hay" in brief
    assert len(world.log("--kind", "compaction")) == 1


def test_a_prompt_counts_once_in_each_turn(world):
    for turn in "t1", "t1", "t2":
        hook(world, "UserPromptSubmit", prompt="Go on", turn_id=turn)
    assert len(world.log()) == 2


def test_the_guard_denies_or_says_nothing(world):
    deny(world, "Bash(rm *)")
    denied, passed = (hook(world, "PreToolUse", tool_name="Bash", tool_input={"command": line})
                      for line in ("ls && rm a", "make test"))
    assert (denied["hookSpecificOutput"]["permissionDecision"], passed) == ("deny", {})


@pytest.fixture
def folder(world):
    path = world.home / "codex home"
    world.env["CODEX_HOME"] = str(path)
    path.mkdir()
    (path / "config.toml").write_bytes(THEIRS)
    (path / "hooks.json").write_text(json.dumps(THEIR_HOOKS))
    return path


def test_uninstall_gives_back_what_was_there(world, folder):
    before = tree(world.home)
    world.cli("install", "codex")
    assert tree(world.home) != before
    world.cli("uninstall")
    assert tree(world.home) == before


def test_the_installed_hook_runs_and_the_server_gets_our_variables(world, folder):
    world.cli("install", "codex")
    theirs, ours = json.loads((folder / "hooks.json").read_text())["hooks"]["Stop"]
    run_line(world, ours["hooks"][0]["command"], world.payload("Stop", last_assistant_message="Hi"))
    assert [(event["host"], event["text"]) for event in world.log()] == [("codex", "Hi")]
    config = tomllib.loads((folder / "config.toml").read_text())
    server = config["mcp_servers"]["context-mode"]
    assert "CONTEXT_MODE_DIR" in server["env_vars"]
    assert set(server) == {"command", "args", "env_vars"} and "hooks" not in config


def test_install_tells_of_hooks_that_are_not_trusted(world, folder):
    def trust(*keys, more=""):
        with (folder / "config.toml").open("a") as config:
            for key in keys:
                config.write(f'[hooks.state."{folder}/hooks.json:{key}:0"]\n'
                             f'{more}trusted_hash = "sha256:0"\n')
        return world.cli("install", "codex").out

    assert "/hooks" in world.cli("install", "codex").out
    assert "skips 8 of" in trust("stop:0")  # that is the user's own
    assert "skips 1 of" in trust("stop:1", "session_start:0", "subagent_start:0", "pre_tool_use:0",
                                 "user_prompt_submit:0", "post_tool_use:0", "pre_compact:0")
    assert "skips 1 of" in trust("session_end:0", more="enabled = false\n")
    config = folder / "config.toml"
    config.write_bytes(config.read_bytes().replace(b"enabled = false\n", b""))
    assert "skips" not in trust()
