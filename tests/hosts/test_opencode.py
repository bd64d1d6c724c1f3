"""The whole product inside the real OpenCode."""
import json
import subprocess
from pathlib import Path

import pytest

from mock_model import Call, Say
from rig import DONE, ERROR, MODEL_URL, Host
from scenes import GUIDANCE, Scenes

CONFIG = ".config/opencode/opencode.json"
SETTINGS = {"model": "mock/m", "share": "disabled", "provider": {"mock": {
    "npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{MODEL_URL}/v1", "apiKey": "x"},
    "models": {"m": {"limit": {"context": 200000, "output": 8000}}}}}}


def shell(command, **more):
    return Call("bash", {"command": command, "description": "A command"}, **more)


def ours(tool, **arguments):
    return Call(tool, arguments)


HOST = Host("opencode", "opencode-ai", "1.19.5", "opencode", shell, ours,
            args=["run"], files={CONFIG: SETTINGS},
            env={"OPENCODE_DISABLE_AUTOUPDATE": "1", "OPENCODE_DISABLE_MODELS_FETCH": "1",
                 "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1", "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
                 "npm_config_offline": "true"})


class TestScenes(Scenes):
    folder, variable = ".config/opencode", "OPENCODE_CONFIG_DIR"

    def add_server(self, rig, command, args):
        server = {"type": "local", "command": [command, *args]}
        rig.write(CONFIG, {**SETTINGS, "mcp": {"bulky": server}})
        return Call("bulky_dump", {})


def execute(code):
    return Call("ctx_execute", {"language": "shell", "code": code})


def search(query, **more):
    return Call("ctx_search", {"queries": [query], **more})


def test_a_session_is_logged_with_its_failures(ready):
    source = str(ready.write("project/lexer.c", "int alpha;\n"))
    todo = {"content": "Mend the lexer", "status": "in_progress", "priority": "high"}
    run = ready.run("Build", steps=[
        shell("sh build.sh"), Call("read", {"filePath": source}),
        Call("edit", {"filePath": source, "oldString": "alpha", "newString": "beta"}),
        Call("read", {"filePath": source + ".gone"}), Call("todowrite", {"todos": [todo]}),
        search("quokka_t"), DONE])
    assert ERROR in run.result
    events = ready.log()
    assert [(event["kind"], event["failed"]) for event in events] == [
        ("prompt", False), ("command", True), ("read", False), ("edit", False), ("read", True),
        ("plan", False), ("reply", False)]
    assert [events[i]["text"] for i in (0, -2, -1)] == ["Build", "[>] Mend the lexer", "Done."]

    first, last = run.turns[0], run.turns[-1]
    assert last.text.count(GUIDANCE) == 1
    assert first.body["messages"] == last.body["messages"][:len(first.body["messages"])]
    schemas = {tool["function"]["name"]: tool["function"] for tool in first.body["tools"]}
    assert schemas["ctx_search"]["parameters"]["required"] == ["queries"]


def test_the_brief_comes_once_after_a_compaction(ready):
    run = ready.run("Wombat", steps=[shell("sh build.sh"), shell("true", tokens=199_000),
                                     shell("echo one"), DONE])
    before, after, later = (turn.text for turn in run.turns[1:])
    assert (before.count(GUIDANCE), after.count(GUIDANCE), later.count(GUIDANCE)) == (1, 1, 1)
    assert "sh build.sh" in after.partition(GUIDANCE)[2]
    assert run.turns[2].body["messages"] == run.turns[3].body["messages"][:-2]
    kinds = [event["kind"] for event in ready.log()]
    assert (kinds.count("compaction"), kinds.count("reply")) == (1, 1)


def test_a_continued_session_gets_its_brief_and_its_own_hits(ready):
    ready.run("The marmot is purple", steps=[DONE])
    ready.run("The marmot is orange", steps=[shell("sh build.sh"), DONE])
    run = ready.run("-c", "Go on", steps=[search("marmot", scope="session"), DONE])
    assert "sh build.sh" in json.dumps(run.turns[0].body["messages"][-1])
    assert ("orange" in run.result, "purple" in run.result) == (True, False)


def test_a_subagent_works_in_its_parents_session(ready):
    task = Call("task", {"description": "Look", "prompt": "Try it", "subagent_type": "general"})
    run = ready.run("Delegate", steps=[task, shell("sh build.sh"),
                                       search("quokka_t", scope="session"), Say("Tried."), DONE])
    assert GUIDANCE in run.turns[1].text and ERROR in run.turns[3].results[-1]
    events = ready.log()
    assert [event["kind"] for event in events] == ["prompt", "command", "tool", "reply"]
    assert len({event["session"] for event in events}) == 1


def test_deny_rules_hold_for_the_shell_and_for_our_tools(ready):
    ready.write(".claude/settings.json", {"permissions": {"deny": ["Bash(touch *)"]}})
    rules = {"bash": {"*": "allow", "mkdir *": "deny"}, "read": {"*": "allow", "keys/*": "deny"}}
    ready.write(CONFIG, {**SETTINGS, "permission": rules})
    index = Call("ctx_index", {"path": str(ready.write("project/keys/a.txt", "wombat"))})
    run = ready.run("Try", steps=[shell("touch one"), execute("touch two"), index,
                                  execute("true; mkdir three"), execute("expr 6 + 7"), DONE])
    assert "Bash(touch *)" in run.turns[-1].results[0] and "13" in run.result
    assert "keys/*" in run.turns[-1].results[2]
    assert not any((ready.project / name).exists() for name in ("one", "two", "three"))


@pytest.mark.parametrize("permission", ["bash", "ctx_execute"])
def test_running_code_waits_for_approval(ready, permission):
    ready.write(CONFIG, {**SETTINGS, "permission": {permission: "ask"}})
    run = ready.run("Try", steps=[execute("touch ran")])
    assert "auto-rejecting" in run.output and not (ready.project / "ran").exists()


def test_plan_mode_lets_only_read_only_tools_run(ready):
    run = ready.run("--agent", "plan", "Marmot", steps=[
        execute("touch ran"), Call("ctx_purge", {"project": True}), search("marmot"), DONE])
    ran, purged, found = run.turns[-1].results
    assert "plan mode" in ran and "plan mode" in purged and "Marmot" in found
    assert not (ready.project / "ran").exists()


def test_a_separate_entry_can_leave_the_tools_to_the_plugin(ready):
    entry = {"type": "local", "command": [str(ready.bin / "context-mode"), "server"]}
    ready.write(CONFIG, {**SETTINGS, "mcp": {"memory": entry}})
    ready.env["CONTEXT_MODE_EMBEDDED_PLUGIN_TOOLS"] = "1"
    tools = ready.run("Hello", steps=[DONE]).turns[0].body["tools"]
    names = [tool["function"]["name"] for tool in tools]
    assert [name for name in names if name.endswith("ctx_search")] == ["ctx_search"]


def test_a_cancelled_call_ends_its_command_and_an_ended_server_starts_again(ready):
    driver = Path(__file__).with_name("plugin_host.mjs")
    plugin = ready.home / ".config/opencode/plugins/context-mode.ts"
    calls = json.loads(subprocess.check_output(["node", driver, plugin], cwd=ready.project,
                                               env=ready.env, timeout=60))
    assert calls["cancelled"] == "Error: cancelled"
    assert "gone" in calls["ended"] and "again" in calls["restarted"]
