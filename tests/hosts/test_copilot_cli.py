"""The whole product inside the real Copilot CLI."""
import shutil
import sys
from pathlib import Path

import pytest

from harness import REF
from mock_model import Call, Say
from rig import MODEL_URL, Host

HOST = Host("copilot-cli", "@github/copilot", "1.0.102", "copilot",
            args=["--allow-tool=shell", "--allow-tool=write"],
            env={"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false",
                 "COPILOT_PROVIDER_BASE_URL": f"{MODEL_URL}/v1",
                 "COPILOT_PROVIDER_API_KEY": "dummy", "COPILOT_MODEL": "claude-sonnet-4.5"})
BULKY_SERVER = str(Path(__file__).with_name("bulky_server.py"))
GUIDANCE = "context-mode keeps"


def ours(tool, **arguments):
    return Call(f"context-mode-{tool}", arguments)


def bash(command, tokens=100):
    return Call("bash", {"command": command, "description": "A step"}, tokens)


def prompt(rig, text, *steps, flags=()):
    return rig.run(*flags, "-p", text, steps=[*steps, Say("Done.")])


@pytest.fixture
def copilot(rig):
    rig.cli("install", HOST.name)
    yield rig
    errors = rig.home / ".context-mode/hook-errors.log"
    assert not errors.exists(), errors.read_text()


def test_a_session_with_a_subagent_is_captured_and_can_be_searched(copilot):
    source = str(copilot.write("project/lexer.c", "int alpha;\n"))
    copilot.write("project/build.sh", "echo 'error: unknown type quokka_t' >&2\nexit 2\n")
    task = {"name": "sub", "description": "Look", "prompt": "Look around", "mode": "sync",
            "agent_type": "general-purpose"}
    todo = "INSERT INTO todos (id, title) VALUES ('lex', 'Mend the lexer')"
    run = prompt(copilot, "Make the wombat build pass", Call("task", task), bash("sh build.sh"),
                 Say("It fails."), Call("edit", {"path": source, "old_str": "a;", "new_str": "b;"}),
                 Call("sql", {"description": "Plan", "query": todo}),
                 ours("ctx_search", queries=["unknown type"]), ours("ctx_purge", project=True))
    assert GUIDANCE in run.turns[0].text
    assert "quokka_t" in run.turns[-2].results[-1]
    assert "denied" in run.result
    events = copilot.log()
    assert len({event["session"] for event in events}) == 1
    assert {(event["kind"], event["text"], event["failed"]) for event in events} == {
        ("prompt", "Make the wombat build pass", False), ("command", "sh build.sh", True),
        ("tool", "task Look", False), ("edit", source, False), ("reply", "Done.", False),
        ("plan", "[ ] #lex Mend the lexer", False)}


def test_a_large_failure_arrives_as_a_digest_whose_ref_reads_back(copilot):
    def read_back(request):
        return ours("ctx_read", ref=REF.search(request.results[-1])[0], lines="9000:9002")

    checks = "\t@seq -f 'ok %g - one of the many checks that pass' 9000\n"
    copilot.write("project/Makefile",
                  f"test:\n{checks}\t@echo 'ledger.c:41: error: off by one'\n{checks}\t@exit 1\n")
    digest, lines = prompt(copilot, "Test", bash("make test"), read_back).turns[-1].results
    assert "exit 2" in digest.split("\n")[0] and "off by one" in digest and len(digest) <= 4096
    assert "pass\nledger.c:41: error: off by one\nok 1 " in lines


def test_another_servers_bulky_result_arrives_as_a_digest(rig):
    server = {"type": "local", "command": sys.executable, "args": [BULKY_SERVER], "tools": ["*"]}
    rig.write(".copilot/mcp-config.json", {"mcpServers": {"ledger": server}})
    rig.cli("install", HOST.name)
    digest = prompt(rig, "Dump", Call("ledger-dump", {})).result
    ref = rig.log("--kind", "tool")[0]["output"]
    assert ref in digest and len(digest) < 4200
    assert "row 2500 " in rig.cli("show", ref, "--lines", "2501:2501")


def test_the_brief_comes_once_after_a_compaction(copilot):
    # The host compacts in the background, so any of the later results may carry the brief.
    copilot.write("project/Makefile", "test:\n\t@sleep 1; seq -f 'ok %g - a check passes' 600\n")
    run = prompt(copilot, "Make the wombat build pass", bash("seq 2000"),
                 bash("echo full", tokens=150_000), *[bash("make test")] * 4)
    last = run.turns[-1]
    assert copilot.model.side_text in last.text and "1999\n2000" not in last.text
    briefs = [result for result in last.results if GUIDANCE in result]
    assert len(briefs) == 1 and "Make the wombat build pass" in briefs[0]
    assert "ok 300 " not in briefs[0], "and the digest beside it took effect"
    assert len(copilot.log("--kind", "compaction")) == 1
    resumed = prompt(copilot, "Again", flags=["--continue"]).turns[0]
    assert resumed.text.count(GUIDANCE) - last.text.count(GUIDANCE) == 1


def test_a_deny_rule_stops_a_command_and_the_hosts_own_rules_stand(copilot):
    copilot.write(".claude/settings.json", {"permissions": {"deny": ["Bash(touch *)"]}})
    run = prompt(copilot, "Touch", bash("touch ran"), bash("mkdir ran"),
                 flags=["--deny-tool=shell(mkdir)"])
    assert "Bash(touch *)" in run.turns[-1].results[0]
    assert not (copilot.project / "ran").exists()


def test_hooks_and_server_share_a_root_and_a_session(rig):
    rig.bin = shutil.copytree(rig.bin, rig.home / """my "own" bin's""")
    rig.env["COPILOT_HOME"] = str(rig.home / "other config")
    rig.cli("install", HOST.name)
    rig.env["CONTEXT_MODE_DIR"] = str(rig.home / "my root")
    prompt(rig, "The marmot is purple")
    hits = prompt(rig, "The marmot is green",
                  ours("ctx_search", queries=["marmot"], scope="session")).result
    assert ("green" in hits, "purple" in hits) == (True, False)
    assert len(rig.log("--kind", "prompt")) == 2


def test_deleting_our_programs_blocks_nothing(rig):
    rig.bin = shutil.copytree(rig.bin, rig.home / "bin")
    rig.cli("install", HOST.name)
    shutil.rmtree(rig.bin)
    assert prompt(rig, "Greet", bash("echo hello")).result.startswith("hello\n")
