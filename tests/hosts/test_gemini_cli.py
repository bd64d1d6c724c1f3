"""The whole product inside the real Gemini CLI."""
import shutil
import sys
from pathlib import Path

import pytest

from harness import REF
from mock_model import Call, Say, tool_results
from rig import MODEL_URL, Host

SETTINGS = {"security": {"auth": {"selectedType": "gemini-api-key"},
                         "folderTrust": {"enabled": False}},
            "privacy": {"usageStatisticsEnabled": False}, "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False}}
# Our read-only tools, and the read that relays a digest, get no approval from here.
POLICY = """[[rule]]
toolName = ["run_shell_command", "replace", "write_todos"]
decision = "allow"
priority = 9
"""
HOST = Host("gemini-cli", "@google/gemini-cli", "0.72.0", "gemini", args=["-m", "gemini-2.5-pro"],
            env={"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": MODEL_URL},
            files={".gemini/settings.json": SETTINGS, ".gemini/policies/mine.toml": POLICY})
BULKY_SERVER = str(Path(__file__).with_name("bulky_server.py"))
GUIDANCE = "context-mode keeps"
DONE = Say("Done.")
RESUME = ["-r", "latest"]


def ours(tool, **arguments):
    return Call(f"mcp_context-mode_{tool}", arguments)


def shell(command, tokens=100):
    return Call("run_shell_command", {"command": command}, tokens)


def prompt(rig, text, *steps, flags=()):
    return rig.run("-p", text, *flags, steps=[*steps, DONE])


@pytest.fixture
def gemini(rig):
    rig.cli("install", HOST.name)
    yield rig
    errors = rig.home / ".context-mode/hook-errors.log"
    assert not errors.exists(), errors.read_text()


def test_a_session_is_captured_and_can_be_searched(gemini):
    gemini.write("project/lexer.c", "int alpha;\n")
    gemini.write("project/build.sh", "echo 'error: unknown type quokka_t' >&2\nexit 2\n")
    edit = Call("replace", {"file_path": "lexer.c", "old_string": "alpha", "new_string": "beta",
                            "instruction": "Rename it"})
    todos = Call("write_todos", {"todos": [{"description": "Build", "status": "in_progress"}]})
    run = prompt(gemini, "Make the wombat build pass", todos, shell("sh build.sh"), edit,
                 shell("echo Exit Code: 1"), ours("ctx_search", queries=["unknown type"]),
                 ours("ctx_purge", project=True))
    assert GUIDANCE in run.turns[0].text
    assert "quokka_t" in run.turns[-2].results[-1]
    events = gemini.log()
    assert {(event["kind"], event["text"], event["failed"]) for event in events} == {
        ("prompt", "Make the wombat build pass", False), ("command", "sh build.sh", True),
        ("edit", "lexer.c", False), ("command", "echo Exit Code: 1", False),
        ("plan", "[>] Build", False),
        ("reply", "Done.", False)}, "and the purge, which nobody approved, did not run"


def test_digests_arrive_as_ordinary_results_and_read_back(gemini):
    def read_back(request):
        return ours("ctx_read", ref=REF.search(request.results[-1])[0], lines="9000:9002")

    checks = "\t@seq -f 'ok %g - one of the many checks that pass' 9000\n"
    gemini.write("project/Makefile", f"good:\n{checks}test:\n{checks}"
                 f"\t@echo 'ledger.c:41: error: off by one'\n{checks}\t@exit 1\n")
    run = prompt(gemini, "Test", shell("make good"), shell("make test"), read_back)
    good, bad, _ = tool_results(run.turns[-1].body)
    assert list(good) == list(bad) == ["output"]
    assert REF.search(good["output"]) and len(good["output"]) < 4200
    assert "off by one" in bad["output"] and len(bad["output"]) < 4200
    assert "pass\nledger.c:41: error: off by one\nok 1 " in run.result
    assert not gemini.log("--kind", "read")
    assert not list(gemini.home.rglob("context-mode-digest-*"))


def test_another_servers_bulky_result_arrives_as_a_digest(rig):
    server = {"command": sys.executable, "args": [BULKY_SERVER], "trust": True}
    rig.write(".gemini/settings.json", {**SETTINGS, "mcpServers": {"ledger": server}})
    rig.cli("install", HOST.name)
    digest = prompt(rig, "Dump", Call("mcp_ledger_dump", {})).result
    ref = rig.log("--kind", "tool")[0]["output"]
    assert ref in digest and len(digest) < 4200
    assert "row 2500 " in rig.cli("show", ref, "--lines", "2501:2501")


def test_the_brief_comes_once_after_a_compaction(gemini):
    prompt(gemini, "Make the wombat build pass", shell("seq 600"))
    run = prompt(gemini, "Go on", shell("echo full", tokens=900_000), shell("echo next"),
                 shell("echo last"), flags=RESUME)
    assert gemini.model.side_text in run.turns[1].text
    full, following, last = run.turns[-1].results
    assert "wombat" not in full + last
    assert GUIDANCE in following and "Make the wombat build pass" in following
    assert len(gemini.log("--kind", "compaction")) == 1
    resumed = prompt(gemini, "Again", flags=RESUME).turns[0].body["contents"][-1]
    assert str(resumed).count(GUIDANCE) == 1


def test_a_subagent_is_told_from_its_parent_and_gets_no_digest(gemini):
    gemini.write("project/Makefile", "test:\n\t@seq -f 'ok %g - a check that passes' 900\n")
    run = prompt(gemini, "Delegate",
                 Call("invoke_agent", {"agent_name": "generalist", "prompt": "Go"}),
                 shell("make test"), Call("complete_task", {"result": {"response": "ok"}}),
                 shell("make test"), flags=["--yolo"])
    assert "ok 450 " in run.turns[2].results[-1] and "ok 450 " not in run.result


def test_a_deny_rule_stops_a_command(gemini):
    gemini.write(".claude/settings.json", {"permissions": {"deny": ["Bash(touch *)"]}})
    assert "Bash(touch *)" in prompt(gemini, "Touch", shell("touch ran")).result
    assert not (gemini.project / "ran").exists()


@pytest.mark.parametrize("strict", [False, True])
def test_hooks_and_server_share_a_root_and_a_session(rig, strict):
    elsewhere = rig.home / "other home"
    shutil.copytree(rig.home / ".gemini", elsewhere / ".gemini")
    rig.bin = shutil.copytree(rig.bin, rig.home / """my "own" bin's""")
    rig.env["GEMINI_CLI_HOME"] = str(elsewhere)
    rig.cli("install", HOST.name)
    # With GITHUB_SHA, the host passes on only the variables that it knows.
    rig.env.update(CONTEXT_MODE_DIR=str(rig.home / "my root"), GITHUB_SHA="0" * strict)
    prompt(rig, "The marmot is purple")
    hits = prompt(rig, "The marmot is green",
                  ours("ctx_search", queries=["marmot"], scope="session")).result
    assert ("green" in hits, "purple" in hits) == (True, False)
    assert (rig.home / "my root").exists() != strict


def test_deleting_our_programs_blocks_nothing(rig):
    rig.bin = shutil.copytree(rig.bin, rig.home / "bin")
    rig.cli("install", HOST.name)
    shutil.rmtree(rig.bin)
    assert "Output: hello" in prompt(rig, "Greet", shell("echo hello")).result
