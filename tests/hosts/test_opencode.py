"""The whole product inside the real OpenCode."""
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from harness import REF
from mock_model import Call, Say
from rig import MODEL_URL, Host
from scenes import BUILD_SCRIPT, BULKY_SERVER, DONE, ERROR, GUIDANCE, MAKEFILE

CONFIG = ".config/opencode/opencode.json"
SETTINGS = {"model": "mock/m", "share": "disabled", "provider": {"mock": {
    "npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{MODEL_URL}/v1", "apiKey": "x"},
    "models": {"m": {"limit": {"context": 200000, "output": 8000}}}}}}
HOST = Host("opencode", "opencode-ai", "1.19.5", "opencode", args=["run"], files={CONFIG: SETTINGS},
            env={"OPENCODE_DISABLE_AUTOUPDATE": "1", "OPENCODE_DISABLE_MODELS_FETCH": "1",
                 "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1", "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
                 "npm_config_offline": "true"})


def bash(command, **more):
    return Call("bash", {"command": command, "description": "A command"}, **more)


def execute(code):
    return Call("ctx_execute", {"language": "shell", "code": code})


def search(query, **more):
    return Call("ctx_search", {"queries": [query], **more})


@pytest.fixture
def opencode(rig):
    rig.cli("install", HOST.name)
    rig.write("project/build.sh", BUILD_SCRIPT)
    yield rig
    errors = rig.home / ".context-mode/hook-errors.log"
    assert not errors.exists(), errors.read_text()


def test_a_session_is_logged_with_its_failures(opencode):
    source = str(opencode.write("project/lexer.c", "int alpha;\n"))
    todo = {"content": "Mend the lexer", "status": "in_progress", "priority": "high"}
    run = opencode.run("Build", steps=[
        bash("sh build.sh"), Call("read", {"filePath": source}),
        Call("edit", {"filePath": source, "oldString": "alpha", "newString": "beta"}),
        Call("read", {"filePath": source + ".gone"}), Call("todowrite", {"todos": [todo]}),
        search("quokka_t"), DONE])
    assert ERROR in run.result
    events = opencode.log()
    assert [(event["kind"], event["failed"]) for event in events] == [
        ("prompt", False), ("command", True), ("read", False), ("edit", False), ("read", True),
        ("plan", False), ("reply", False)]
    assert [events[i]["text"] for i in (0, -2, -1)] == ["Build", "[>] Mend the lexer", "Done."]

    first, last = run.turns[0], run.turns[-1]
    assert last.text.count(GUIDANCE) == 1
    assert first.body["messages"] == last.body["messages"][:len(first.body["messages"])]
    schemas = {tool["function"]["name"]: tool["function"] for tool in first.body["tools"]}
    assert schemas["ctx_search"]["parameters"]["required"] == ["queries"]


def test_the_brief_comes_once_after_a_compaction(opencode):
    run = opencode.run("Wombat", steps=[bash("sh build.sh"), bash("true", tokens=199_000),
                                        bash("echo one"), DONE])
    before, after, later = (turn.text for turn in run.turns[1:])
    assert (before.count(GUIDANCE), after.count(GUIDANCE), later.count(GUIDANCE)) == (1, 1, 1)
    assert "sh build.sh" in after.partition(GUIDANCE)[2]
    assert run.turns[2].body["messages"] == run.turns[3].body["messages"][:-2]
    kinds = [event["kind"] for event in opencode.log()]
    assert (kinds.count("compaction"), kinds.count("reply")) == (1, 1)


def test_a_continued_session_gets_its_brief_and_its_own_hits(opencode):
    opencode.run("The marmot is purple", steps=[DONE])
    opencode.run("The marmot is orange", steps=[bash("sh build.sh"), DONE])
    run = opencode.run("-c", "Go on", steps=[search("marmot", scope="session"), DONE])
    assert "sh build.sh" in json.dumps(run.turns[0].body["messages"][-1])
    assert ("orange" in run.result, "purple" in run.result) == (True, False)


def test_a_subagent_works_in_its_parents_session(opencode):
    task = Call("task", {"description": "Look", "prompt": "Try it", "subagent_type": "general"})
    run = opencode.run("Delegate", steps=[task, bash("sh build.sh"),
                                          search("quokka_t", scope="session"), Say("Tried."), DONE])
    assert GUIDANCE in run.turns[1].text and ERROR in run.turns[3].results[-1]
    events = opencode.log()
    assert [event["kind"] for event in events] == ["prompt", "command", "tool", "reply"]
    assert len({event["session"] for event in events}) == 1


def test_bulky_outputs_arrive_as_digests_whose_refs_read_back(opencode):
    def read_around(request):
        return Call("ctx_read", {"ref": REF.search(request.results[-1])[0], "lines": "25000:25002"})

    opencode.write("project/Makefile", MAKEFILE)
    server = [sys.executable, str(opencode.write("bulky.py", BULKY_SERVER))]
    opencode.write(CONFIG, {**SETTINGS, "mcp": {"bulky": {"type": "local", "command": server}}})
    run = opencode.run("Test", steps=[bash("make test"), read_around, Call("bulky_dump", {}), DONE])
    digest, around, dump = run.turns[-1].results
    assert "failed" in digest.split("\n")[0] and "the balance is off by one" in digest
    assert "pass\nledger.c:41: error: the balance is off by one\nok 1 " in around
    assert len(digest.encode()) <= 4096 and len(dump.encode()) <= 4096
    assert opencode.cli("show", REF.search(dump)[0]).count("row ") == 20000


def test_deny_rules_hold_for_the_shell_and_for_our_tools(opencode):
    opencode.write(".claude/settings.json", {"permissions": {"deny": ["Bash(touch *)"]}})
    rules = {"bash": {"*": "allow", "mkdir *": "deny"}, "read": {"*": "allow", "keys/*": "deny"}}
    opencode.write(CONFIG, {**SETTINGS, "permission": rules})
    index = Call("ctx_index", {"path": str(opencode.write("project/keys/a.txt", "wombat"))})
    run = opencode.run("Try", steps=[bash("touch one"), execute("touch two"), index,
                                     execute("true; mkdir three"), execute("expr 6 + 7"), DONE])
    assert "Bash(touch *)" in run.turns[-1].results[0] and "13" in run.result
    assert "keys/*" in run.turns[-1].results[2]
    assert not any((opencode.project / name).exists() for name in ("one", "two", "three"))


@pytest.mark.parametrize("permission", ["bash", "ctx_execute"])
def test_running_code_waits_for_approval(opencode, permission):
    opencode.write(CONFIG, {**SETTINGS, "permission": {permission: "ask"}})
    run = opencode.run("Try", steps=[execute("touch ran")])
    assert "auto-rejecting" in run.output and not (opencode.project / "ran").exists()


def test_plan_mode_lets_only_read_only_tools_run(opencode):
    run = opencode.run("--agent", "plan", "Marmot", steps=[
        execute("touch ran"), Call("ctx_purge", {"project": True}), search("marmot"), DONE])
    ran, purged, found = run.turns[-1].results
    assert "plan mode" in ran and "plan mode" in purged and "Marmot" in found
    assert not (opencode.project / "ran").exists()


def test_a_separate_entry_can_leave_the_tools_to_the_plugin(opencode):
    entry = {"type": "local", "command": [str(opencode.bin / "context-mode"), "server"]}
    opencode.write(CONFIG, {**SETTINGS, "mcp": {"memory": entry}})
    opencode.env["CONTEXT_MODE_EMBEDDED_PLUGIN_TOOLS"] = "1"
    tools = opencode.run("Hello", steps=[DONE]).turns[0].body["tools"]
    names = [tool["function"]["name"] for tool in tools]
    assert [name for name in names if name.endswith("ctx_search")] == ["ctx_search"]


def test_programs_in_odd_folders_work_and_deleting_them_blocks_nothing(rig):
    rig.bin = shutil.copytree(rig.bin, rig.home / """my "own" bin's `${HOME}`""")
    rig.env["OPENCODE_CONFIG_DIR"] = str(rig.home / "other config")
    rig.cli("install", HOST.name)
    assert "Marmot" in rig.run("Marmot", steps=[search("marmot"), DONE]).result
    shutil.rmtree(rig.bin)
    assert rig.run("Greet", steps=[bash("echo hello"), DONE]).result == "hello\n"


def test_a_cancelled_call_ends_its_command_and_an_ended_server_starts_again(opencode):
    driver = Path(__file__).with_name("plugin_host.mjs")
    plugin = opencode.home / ".config/opencode/plugins/context-mode.ts"
    calls = json.loads(subprocess.check_output(["node", driver, plugin], cwd=opencode.project,
                                               env=opencode.env, timeout=60))
    assert calls["cancelled"] == "Error: cancelled"
    assert "gone" in calls["ended"] and "again" in calls["restarted"]
