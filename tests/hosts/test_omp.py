"""The whole product inside the real OMP."""
import json

import pytest
from harness import REF
from mock_model import Call
from pi_scenes import PruningScenes, models, shell
from rig import ERROR, MODEL_URL, Host
from scenes import Scenes, write_makefile


def device(tool, arguments):
    return Call("write", {"path": f"xd://mcp__{tool}", "content": json.dumps(arguments)})


def ours(tool, **arguments):
    return device(f"context_mode_{tool}", arguments)


HOST = Host("omp", "@oh-my-pi/pi-coding-agent", "18.2.3", "omp", shell, ours,
            args=["--model", "mock/m", "-p"], runtime=("bun", "1.5.0", "bun"),
            files={".omp/agent/models.yml": models(),
                   ".omp/agent/config.yml": {"compaction": {"keepRecentTokens": 1,
                                                            "methodOrder": ["soft"]}}})


class TestScenes(Scenes):
    folder, variable = ".omp/agent", "PI_CODING_AGENT_DIR"
    odd_name = """my "own" bin's"""  # it expands variables in a server's command

    def add_server(self, rig, command, args):
        server = {"command": command, "args": args}
        rig.write(".omp/agent/mcp.json", {"mcpServers": {"bulky": server}})
        return device("bulky_dump", {})


class TestPruning(PruningScenes):
    models_file = ".omp/agent/models.yml"


def execute(code, **more):
    return ours("ctx_execute", language="shell", code=code, **more)


def configure(rig, **more):
    rig.write(".omp/agent/config.yml", more)


def deny(rig, *rules):
    rig.write(".claude/settings.json", {"permissions": {"deny": rules}})


def test_a_call_of_our_tools_is_no_edit_and_its_reply_is_not_stored(ready):
    script = "print(await tool.mcp__context_mode_ctx_search({queries: ['marmot']}))"
    run = ready.prompt("The marmot is purple", ours("ctx_search", queries=["marmot"]),
                       ours("ctx_search", queries=7, scope="marmot"),
                       Call("eval", {"language": "js", "code": script}))
    assert "purple" in run.turns[-1].results[0] and "purple" in run.result
    events = ready.log()
    assert [event["kind"] for event in events] == ["prompt", "tool", "reply"]
    assert not events[1].get("output")


def test_a_read_rule_holds_however_the_path_is_spelled(ready):
    deny(ready, "Read(.env)", "Read(keys/**)")
    secret = ready.write("project/.env", "wombat\n")
    ready.write("project/keys/deep/door.txt", "wombat\n")
    paths = [".env:1-5", ".env:raw", ".env:raw:1-2", secret.as_uri(), f"@{secret}",
             "build.sh:1-2;.env", "build.sh, .env", "deep/door.txt"]
    calls = [Call("read", {"path": path}) for path in paths]
    calls.append(Call("grep", {"pattern": "w", "path": "build.sh; .env:1-5"}))
    *refused, read = ready.prompt("Go", *calls, Call("read", {"path": "build.sh:1-2"})
                                  ).turns[-1].results
    assert [result for result in refused if "Read(" not in result or "wombat" in result] == []
    assert ERROR in read and ready.log("--kind", "read")[-1]["text"].endswith("build.sh")


def test_an_edit_rule_holds_for_a_new_file_and_for_each_file_of_an_edit(ready):
    deny(ready, "Edit(my notes/**)", "Edit(build.sh)")
    ready.write("project/a.c", "int a;\n")
    rewrite = {"ops": [{"pat": "exit 2", "out": "exit 0"}], "paths": ["a.c", "build.sh"]}
    run = ready.prompt("Go", Call("write", {"path": "my notes/new one.md", "content": "x"}),
                       Call("write", {"path": "xd://ast_edit", "content": json.dumps(rewrite)}))
    assert ["Edit(" in result for result in run.turns[-1].results] == [True] * 2


def test_a_fetch_rule_holds_for_a_url_that_is_read(ready):
    deny(ready, "WebFetch(domain:127.0.0.1)")
    calls = [Call("read", {"path": MODEL_URL + tail}) for tail in ("/page", "/page:raw", ":raw")]
    results = ready.prompt("Go", *calls).turns[-1].results
    assert ["WebFetch(" in result for result in results] == [True] * 3
    assert ready.log("--kind", "read") == []


def test_a_command_rule_holds_for_the_other_tools_that_run_commands(ready):
    deny(ready, "Bash(touch *)")
    run = ready.prompt(
        "Go", Call("hub", {"op": "start", "name": "t", "application": "touch", "args": ["ran"]}),
        Call("eval", {"language": "py", "code": "import os\nos.system('touch ran')"}))
    assert ["Bash(touch *)" in result for result in run.turns[-1].results] == [True] * 2
    assert not (ready.project / "ran").exists()


def test_a_call_outlasts_the_hosts_default_timeout(ready):
    assert "1001" in ready.prompt("Go", execute("sleep 32; expr 1000 + 1", timeout=60_000)).result


def test_an_output_that_the_host_summarised_is_stored_whole(ready):
    for number in range(300):
        ready.write(f"project/untracked-{number}.txt", "")
    assert "artifact://" in ready.prompt("Go", shell("git status")).result
    command, = ready.log("--kind", "command")
    assert ready.cli("show", command["output"]).count("untracked-") == 300


def test_an_output_that_the_host_cut_and_did_not_save_is_not_offered_as_whole(ready):
    write_makefile(ready, 25000)
    assert not REF.search(ready.prompt("Go", shell("make test"), flags=["--no-session"]).result)


def test_a_script_gets_a_commands_output_and_no_digest(ready):
    script = "const r = await tool.bash({command: 'seq 99999'}); print(JSON.stringify(r).length)"
    result = ready.prompt("Go", Call("eval", {"language": "js", "code": script})).result
    assert int(result.split()[-1]) > 20_000


@pytest.mark.parametrize("settings, words", [
    ({"tools": {"approvalMode": "write"}}, "approval"),
    ({"tools": {"approval": {"bash": "deny"}}}, "deny"),
    ({"bash": {"patterns": [{"match": "touch *", "approval": "deny"}]}}, "deny"),
    ({"tools": {"approvalMode": "write", "approval": {"bash": "allow"}}}, None)],
    ids=["mode", "tool", "pattern", "allowed"])
def test_running_code_is_approved_as_the_shell_is(ready, settings, words):
    configure(ready, **settings)
    run = ready.prompt("Marmot", execute("touch ran"), ours("ctx_search", queries=["marmot"]))
    ran, found = run.turns[-1].results
    assert (ready.project / "ran").exists() == (not words)
    assert (words or "") in ran and "Marmot" in found


def test_a_subagent_runs_code_unasked_as_it_does_its_shell(ready):
    configure(ready, tools={"approvalMode": "write", "approval": {"task": "allow"}},
              **{"async": {"enabled": False}})
    task = Call("task", {"context": "None.", "tasks": [{"agent": "task", "task": "Try it"}]})
    ready.prompt("Delegate", task, execute("touch ran"), Call("yield", {"data": "Tried."}))
    assert (ready.project / "ran").exists()
