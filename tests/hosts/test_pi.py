"""The whole product inside the real pi."""
import json
import shutil
from pathlib import Path

import pytest
from mock_model import Call, Say, assert_appends
from pi_scenes import PruningScenes, models, shell
from rig import DONE, ERROR, Host
from scenes import GUIDANCE, Scenes


def ours(tool, **arguments):
    return Call(f"mcp__context_mode__{tool}", arguments)


HOST = Host("pi", "@earendil-works/pi-coding-agent", "1.11.0", "pi", shell, ours,
            args=["--provider", "mock", "--model", "m", "-p"],
            env={"PI_OFFLINE": "1", "PI_TELEMETRY": "0"},
            files={".pi/agent/models.json": models(),
                   ".pi/agent/settings.json": {"compaction": {"keepRecentTokens": 1}}})


class TestScenes(Scenes):
    folder, variable = ".pi/agent", "PI_CODING_AGENT_DIR"

    def add_server(self, rig, command, args):
        server = {"command": command, "args": args, "exposure": "direct"}
        rig.write(".pi/agent/mcp.json", {"mcpServers": {"bulky": server}})
        return Call("mcp__bulky__dump", {})


class TestPruning(PruningScenes):
    models_file = ".pi/agent/models.json"


def test_a_session_is_logged_with_its_failures(ready):
    ready.write("project/lexer.c", "int alpha;\n")
    run = ready.run("Build", steps=[
        shell("sh build.sh"), Call("read", {"path": "lexer.c"}),
        Call("edit", {"path": "lexer.c", "edits": [{"oldText": "alpha", "newText": "beta"}]}),
        Call("read", {"path": "gone.c"}), Call("write", {"path": "no-content.c"}),
        ours("ctx_search", queries=["quokka_t"]), DONE])
    assert ERROR in run.result
    events = ready.log()
    assert [(event["kind"], event["failed"]) for event in events] == [
        ("prompt", False), ("command", True), ("read", False), ("edit", False), ("read", True),
        ("edit", True), ("reply", False)]
    assert (events[0]["text"], events[-1]["text"]) == ("Build", "Done.")
    assert run.turns[-1].text.count(GUIDANCE) == 1
    assert_appends(*run.turns)


def test_the_brief_comes_once_after_a_compaction_within_a_run(ready):
    run = ready.run("Wombat", steps=[shell("sh build.sh"), shell("true", tokens=199_000),
                                     shell("echo one"), DONE])
    after, later = run.turns[2:]
    assert (after.text.count(GUIDANCE), later.text.count(GUIDANCE)) == (1, 1)
    assert "sh build.sh" in after.text.partition(GUIDANCE)[2]
    assert_appends(after, later)
    assert len(ready.log("--kind", "compaction")) == 1


def test_the_brief_comes_once_after_a_compaction_between_prompts(ready):
    run = ready.run("Wombat", "Next", "Last",
                    steps=[shell("sh build.sh"), Say("Full.", tokens=199_000), DONE, DONE])
    assert [turn.text.count(GUIDANCE) for turn in run.turns] == [1, 1, 1, 1]
    assert "sh build.sh" in run.turns[2].text.partition(GUIDANCE)[2]
    assert len(ready.log("--kind", "compaction")) == 1


def test_a_continued_session_gets_its_brief_and_its_own_hits(ready):
    ready.run("The marmot is purple", steps=[DONE])
    ready.run("The marmot is orange", steps=[shell("sh build.sh"), DONE])
    run = ready.run("Go on", "-c",
                    steps=[ours("ctx_search", queries=["marmot"], scope="session"), DONE])
    assert "sh build.sh" in json.dumps(run.turns[0].body["messages"][-1])
    assert ("orange" in run.result, "purple" in run.result) == (True, False)


def test_a_read_rule_holds_for_a_files_url(ready):
    ready.write(".claude/settings.json", {"permissions": {"deny": ["Read(.env)"]}})
    url = ready.write("project/.env", "wombat").as_uri()
    assert "Read(.env)" in ready.prompt("Go", Call("read", {"path": url})).result


def test_no_code_runs_beside_a_shell_that_an_extension_has_replaced(ready):
    ready.write(".pi/agent/extensions/vm.ts", """
        import { createBashTool } from "@earendil-works/pi-coding-agent";
        export default (pi) => pi.registerTool(createBashTool(process.cwd()));""")
    call = ours("ctx_execute", language="shell", code="touch ran")
    run = ready.prompt("Marmot", call, ours("ctx_search", queries=["marmot"]))
    assert "Marmot" in run.result and not (ready.project / "ran").exists()
    ready.cli("config", "outside_sandbox", "true")
    ready.prompt("Again", call)
    assert (ready.project / "ran").exists()


def before_each_capture(rig, line):
    """Installs us, with a line of shell that runs before ctx-capture takes a tool's result."""
    rig.bin = shutil.copytree(rig.bin, rig.home / "bin")
    rig.install()
    real = (rig.bin / "ctx-capture").rename(rig.bin / "real")
    script = f'#!/bin/sh\nif [ "$2" = tool_result ]; then {line}; fi\nexec {real} "$@"\n'
    rig.write("bin/ctx-capture", script).chmod(0o755)


def commands(rig):
    return [event["text"] for event in rig.log("--kind", "command")]


def test_the_hooks_of_all_calls_start_from_one_shell_that_ends_with_the_host(rig):
    before_each_capture(rig, "echo $PPID $(cat /proc/$PPID/comm) >>~/parents")
    rig.prompt("Go", shell("echo 1", beside=(shell("echo 2"), shell("echo 3"))), shell("echo 4"))
    (pid, name), = {tuple(line.split()) for line in (rig.home / "parents").open()}
    assert sorted(commands(rig)) == ["echo 1", "echo 2", "echo 3", "echo 4"] and name == "sh"
    status = Path(f"/proc/{pid}/stat")
    assert not status.exists() or status.read_text().split()[2] == "Z"


@pytest.mark.parametrize("fault, logged", [
    ("kill -9 $PPID", ["echo 1", "echo 2"]), ("exit 1", ["echo 1", "echo 2"]),
    ("exit 0", ["echo 2"]), ("sleep 99", ["echo 2"])])
def test_a_fault_in_that_shell_harms_no_later_call(rig, fault, logged):
    before_each_capture(rig, f"mkdir ~/once 2>/dev/null && {fault}")
    rig.write(".claude/settings.json", {"permissions": {"deny": ["Bash(touch *)"]}})
    run = rig.prompt("Go", shell("echo 1"), shell("touch ran"), shell("echo 2"))
    first, refused, last = run.turns[-1].results
    assert "1" in first and "Bash(touch *)" in refused and "2" in last
    assert [command for command in commands(rig) if "echo" in command] == logged
