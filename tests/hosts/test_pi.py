"""The whole product inside the real pi."""
import json
import shutil
import sys

import pytest

from harness import REF
from mock_model import Call, Say
from rig import MODEL_URL, Host
from scenes import BUILD_SCRIPT, BULKY_SERVER, DONE, ERROR, GUIDANCE, MAKEFILE

MODELS = {"providers": {"mock": {"baseUrl": f"{MODEL_URL}/v1", "api": "openai-completions",
                                 "apiKey": "x", "models": [{"id": "m", "contextWindow": 200000}]}}}
HOST = Host("pi", "@earendil-works/pi-coding-agent", "1.11.0", "pi",
            args=["--provider", "mock", "--model", "m", "-p"],
            env={"PI_OFFLINE": "1", "PI_TELEMETRY": "0"},
            files={".pi/agent/models.json": MODELS,
                   ".pi/agent/settings.json": {"compaction": {"keepRecentTokens": 1}}})


def bash(command, **more):
    return Call("bash", {"command": command}, **more)


def ours(tool, **arguments):
    return Call(f"mcp__context_mode__{tool}", arguments)


@pytest.fixture
def pi(rig):
    rig.cli("install", HOST.name)
    rig.write("project/build.sh", BUILD_SCRIPT)
    yield rig
    errors = rig.home / ".context-mode/hook-errors.log"
    assert not errors.exists(), errors.read_text()


def test_a_session_is_logged_with_its_failures(pi):
    pi.write("project/lexer.c", "int alpha;\n")
    run = pi.run("Build", steps=[
        bash("sh build.sh"), Call("read", {"path": "lexer.c"}),
        Call("edit", {"path": "lexer.c", "edits": [{"oldText": "alpha", "newText": "beta"}]}),
        Call("read", {"path": "gone.c"}), Call("write", {"path": "no-content.c"}),
        ours("ctx_search", queries=["quokka_t"]), DONE])
    assert ERROR in run.result
    events = pi.log()
    assert [(event["kind"], event["failed"]) for event in events] == [
        ("prompt", False), ("command", True), ("read", False), ("edit", False), ("read", True),
        ("edit", True), ("reply", False)]
    assert (events[0]["text"], events[-1]["text"]) == ("Build", "Done.")
    first, last = run.turns[0], run.turns[-1]
    assert last.text.count(GUIDANCE) == 1
    assert first.body["messages"] == last.body["messages"][:len(first.body["messages"])]


def test_the_brief_comes_once_after_a_compaction_within_a_run(pi):
    run = pi.run("Wombat", steps=[bash("sh build.sh"), bash("true", tokens=199_000),
                                  bash("echo one"), DONE])
    after, later = run.turns[2:]
    assert (after.text.count(GUIDANCE), later.text.count(GUIDANCE)) == (1, 1)
    assert "sh build.sh" in after.text.partition(GUIDANCE)[2]
    assert after.body["messages"] == later.body["messages"][:-2]
    assert len(pi.log("--kind", "compaction")) == 1


def test_the_brief_comes_once_after_a_compaction_between_prompts(pi):
    run = pi.run("Wombat", "Next", "Last",
                 steps=[bash("sh build.sh"), Say("Full.", tokens=199_000), DONE, DONE])
    assert [turn.text.count(GUIDANCE) for turn in run.turns] == [1, 1, 1, 1]
    assert "sh build.sh" in run.turns[2].text.partition(GUIDANCE)[2]
    assert len(pi.log("--kind", "compaction")) == 1


def test_a_continued_session_gets_its_brief_and_its_own_hits(pi):
    pi.run("The marmot is purple", steps=[DONE])
    pi.run("The marmot is orange", steps=[bash("sh build.sh"), DONE])
    run = pi.run("Go on", "-c",
                 steps=[ours("ctx_search", queries=["marmot"], scope="session"), DONE])
    assert "sh build.sh" in json.dumps(run.turns[0].body["messages"][-1])
    assert ("orange" in run.result, "purple" in run.result) == (True, False)


def test_bulky_outputs_arrive_as_digests_whose_refs_read_back(pi):
    def read_around(request):
        return ours("ctx_read", ref=REF.search(request.results[-1])[0], lines="25000:25002")

    pi.write("project/Makefile", MAKEFILE)
    server = {"command": sys.executable, "args": [str(pi.write("bulky.py", BULKY_SERVER))]}
    pi.write(".pi/agent/mcp.json", {"mcpServers": {"bulky": {**server, "exposure": "direct"}}})
    run = pi.run("Test", steps=[bash("make test"), read_around, Call("mcp__bulky__dump", {}), DONE])
    digest, around, dump = run.turns[-1].results
    assert "failed" in digest.split("\n")[0] and "the balance is off by one" in digest
    assert "pass\nledger.c:41: error: the balance is off by one\nok 1 " in around
    assert len(digest.encode()) <= 4096 and len(dump.encode()) <= 4096
    assert pi.cli("show", REF.search(dump)[0]).count("row ") == 20000


def test_deny_rules_hold(pi):
    pi.write(".claude/settings.json", {"permissions": {"deny": ["Bash(touch *)"]}})
    assert "Bash(touch *)" in pi.run("Try", steps=[bash("touch ran"), DONE]).result
    assert not (pi.project / "ran").exists()


def test_programs_in_odd_folders_work_and_deleting_them_blocks_nothing(rig):
    rig.bin = shutil.copytree(rig.bin, rig.home / """my "own" bin's `${HOME}`""")
    rig.env["PI_CODING_AGENT_DIR"] = str(shutil.move(rig.home / ".pi/agent", rig.home / "an agent"))
    rig.env["CONTEXT_MODE_DIR"] = str(rig.home / "other store")
    rig.cli("install", HOST.name)
    run = rig.run("Marmot", steps=[ours("ctx_search", queries=["marmot"]), DONE])
    assert "Marmot" in run.result
    shutil.rmtree(rig.bin)
    assert rig.run("Greet", steps=[bash("echo hello"), DONE]).result == "hello\n"
