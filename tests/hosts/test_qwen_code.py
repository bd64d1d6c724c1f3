"""The whole product inside the real Qwen Code."""
import shutil
import sys

import pytest

from harness import REF
from mock_model import Call
from rig import MODEL_URL, Host
from scenes import BUILD_SCRIPT, BULKY_SERVER, DONE, ERROR, GUIDANCE

SETTINGS = {"security": {"auth": {"selectedType": "openai"}},
            "privacy": {"usageStatisticsEnabled": False}, "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False}, "memory": {"enableManagedAutoMemory": False}}
HOST = Host("qwen-code", "@qwen-code/qwen-code", "0.24.4", "qwen",
            env={"OPENAI_API_KEY": "dummy", "OPENAI_BASE_URL": f"{MODEL_URL}/v1",
                 "OPENAI_MODEL": "qwen3-coder-plus"},
            files={".qwen/settings.json": SETTINGS})
# Only these are allowed by flag: our read-only tools rely on what `install` approved.
FLAGS = ["--approval-mode", "default", "--allowed-tools", "run_shell_command,edit"]
MAKEFILE = """test:
\t@seq -f 'ok %g - one of the many checks that pass' 5000
\t@echo 'ledger.c:41: warning: the balance is off by one'
\t@seq -f 'ok %g - one of the later checks that pass' 5000
fail: test
\t@exit 1
"""


def shell(command):
    return Call("run_shell_command", {"command": command})


def ours(tool, **arguments):
    return Call(f"mcp__context-mode__{tool}", arguments)


def deferred(call):
    """The same call through the tool that a model uses for those whose schema it had to find."""
    return Call("tool_call", {"name": call.tool, "arguments": call.input})


def prompt(rig, text, *steps, flags=()):
    return rig.run(*FLAGS, *flags, "-p", text, steps=[*steps, DONE])


def fail_to_build(rig):
    rig.write("project/build.sh", BUILD_SCRIPT)
    return shell("sh build.sh")


@pytest.fixture
def qwen(rig):
    rig.cli("install", "qwen-code")
    yield rig
    errors = rig.home / ".context-mode/hook-errors.log"
    assert not errors.exists(), errors.read_text()


def test_a_session_is_captured_and_can_be_searched(qwen):
    source = str(qwen.write("project/lexer.c", "int alpha;\n"))
    edit = Call("edit", {"file_path": source, "old_string": "alpha", "new_string": "beta"})
    run = prompt(qwen, "Make the wombat build pass", fail_to_build(qwen),
                 Call("read_file", {"file_path": source}), edit,
                 deferred(ours("ctx_search", queries=["unknown type"])))
    assert GUIDANCE in run.turns[0].text and ERROR in run.result
    events = qwen.log()
    assert [event["kind"] for event in events] == ["prompt", "command", "read", "edit", "reply"]
    assert (events[1]["failed"], events[1]["exit_code"]) == (True, 2)


def test_the_brief_follows_a_compaction(qwen):
    qwen.model.side_tokens = 980_000
    full = Call("run_shell_command", {"command": "true"}, tokens=990_000)
    # The host does not wait for the hook, so the first request after a compaction has no brief.
    run = prompt(qwen, "Make the wombat build pass", fail_to_build(qwen), full, shell("sleep 1"))
    assert ERROR not in "".join(run.turns[-1].results), "the compaction dropped the earlier calls"
    assert "sh build.sh" in run.turns[-1].text.partition(GUIDANCE)[2]
    assert len(qwen.log("--kind", "compaction")) == 1


def test_a_large_output_arrives_as_a_digest_and_a_large_failure_is_kept_whole(qwen):
    def read_around(request):
        return ours("ctx_read", ref=REF.search(request.results[-1])[0], lines="5000:5002")

    qwen.write("project/Makefile", MAKEFILE)
    run = prompt(qwen, "Test", shell("make test"), read_around, shell("make fail"))
    digest, lines, failure = run.turns[-1].results
    assert "10001 lines" in digest and len(digest.encode()) <= 4096
    assert "pass\nledger.c:41: warning: the balance is off by one\nok 1 " in lines
    assert "Exit Code: 2" in failure and "off by one" not in failure
    assert "off by one" in qwen.cli("show", qwen.log("--kind", "command")[1]["output"],
                                    "--lines", "5001:5001")


@pytest.mark.parametrize("rows", [20000, 80000], ids=["sent", "saved"])
def test_a_large_result_of_another_server_arrives_as_a_digest(rig, rows):
    script = rig.write("bulky.py", BULKY_SERVER.replace("20000", str(rows)))
    server = {"command": sys.executable, "args": [str(script)], "trust": True}
    rig.write(".qwen/settings.json", {**SETTINGS, "mcpServers": {"bulky": server}})
    rig.cli("install", "qwen-code")
    digest = prompt(rig, "Dump", deferred(Call("mcp__bulky__dump", {}))).result
    assert f"{rows} lines" in digest
    assert "row 4321" in rig.cli("show", REF.search(digest)[0], "--lines", "4322")


def test_deny_rules_stop_a_command_and_a_read(qwen):
    qwen.write(".claude/settings.json", {"permissions": {"deny": ["Bash(sh *)", "Read(*.key)"]}})
    secret = str(qwen.write("project/door.key", "sesame"))
    run = prompt(qwen, "Go", fail_to_build(qwen), Call("read_file", {"file_path": secret}))
    command, read = run.turns[-1].results
    assert "Bash(sh *)" in command and ERROR not in command
    assert "Read(*.key)" in read and "sesame" not in read


def test_the_server_knows_its_session_and_shares_the_storage_root(qwen):
    qwen.env["CONTEXT_MODE_DIR"] = str(qwen.home / "elsewhere")
    prompt(qwen, "The marmot is purple")
    hits = prompt(qwen, "The marmot is green",
                  ours("ctx_search", queries=["marmot"], scope="session")).result
    assert ("green" in hits, "purple" in hits) == (True, False)


def test_purging_is_not_approved_in_advance(qwen):
    assert "permission" in prompt(qwen, "The marmot", ours("ctx_purge", project=True)).result
    assert qwen.log()[0]["text"] == "The marmot"


def test_programs_and_settings_in_odd_folders_work(rig):
    rig.bin = shutil.copytree(rig.bin, rig.home / """my "own" bin's""")
    rig.env["QWEN_HOME"] = str((rig.home / ".qwen").rename(rig.home / "other config"))
    rig.cli("install", "qwen-code")
    run = prompt(rig, "Build", fail_to_build(rig), ours("ctx_search", queries=["quokka_t"]))
    assert ERROR in run.result


def test_deleting_our_programs_blocks_nothing(rig):
    rig.bin = shutil.copytree(rig.bin, rig.home / "bin")
    rig.cli("install", "qwen-code")
    shutil.rmtree(rig.bin)
    assert "Output: hello" in prompt(rig, "Greet", shell("echo hello")).result
