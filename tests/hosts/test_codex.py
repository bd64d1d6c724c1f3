"""The whole product inside the real Codex CLI."""
import json
import shutil
import subprocess
import sys

import pytest

from harness import REF
from mock_model import Call
from rig import MODEL_URL, Host
from scenes import BUILD_SCRIPT, BULKY_SERVER, DONE, ERROR, GUIDANCE

CONFIG = f"""model_provider = "mock"
check_for_update_on_startup = false
[analytics]
enabled = false
[features]
plugins = false
apps = false
daemon_auto_start = false
[model_providers.mock]
name = "mock"
base_url = "{MODEL_URL}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
"""
HOST = Host("codex", "@openai/codex", "0.177.4", "codex", env={"MOCK_KEY": "dummy"},
            files={".codex/config.toml": CONFIG})
TRUSTED = ["--dangerously-bypass-hook-trust"]
DIRECT = ["-m", "gpt-5.5"]  # the other models call tools from a script, in code mode
PATCH = """*** Begin Patch
*** Update File: lexer.c
@@
-int alpha;
+int beta;
*** Add File: parser.h
+int gamma;
*** End Patch
"""
# Codex keeps 64 KiB of an output, and this stays below.
MAKEFILE = """test:
\t@seq -f 'ok %g - one of the many checks that pass' 600
\t@echo 'ledger.c:41: error: the balance is off by one'
\t@seq -f 'ok %g - one of the later checks that pass' 600
\t@exit 1
"""


def shell(command, **more):
    return Call("exec_command", {"cmd": command}, **more)


def ours(tool, **arguments):
    return Call(tool, arguments, namespace="mcp__context_mode")


def script(tool, arguments):
    return Call("exec", f"text(await tools.{tool}({json.dumps(arguments)}))")


def prompt(rig, text, *steps, flags=DIRECT, trust=TRUSTED, sandbox="workspace-write"):
    return rig.run("exec", *trust, "-s", sandbox, *flags, text, steps=[*steps, DONE])


def fail_to_build(rig):
    rig.write("project/build.sh", BUILD_SCRIPT)
    return shell("sh build.sh")


def listed_hooks(rig):
    """What Codex shows a user who reviews hooks."""
    hello = {"clientInfo": {"name": "test", "version": "1"}}
    messages = [{"id": 1, "method": "initialize", "params": hello}, {"method": "initialized"},
                {"id": 2, "method": "hooks/list", "params": {"cwds": [str(rig.project)]}}]
    with subprocess.Popen(["unshare", "-rn", "timeout", "60", rig.program, "app-server"],
                          env=rig.env, cwd=rig.project, text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
        reply = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)
        server.stdin.close()
    listing, = reply["result"]["data"]
    assert not listing["warnings"] and not listing["errors"]
    return listing["hooks"]


@pytest.fixture
def codex(rig):
    rig.cli("install", "codex")
    yield rig
    errors = rig.home / ".context-mode/hook-errors.log"
    assert not errors.exists(), errors.read_text()


def test_a_session_is_captured_and_can_be_searched(codex):
    codex.write("project/lexer.c", "int alpha;\n")
    run = prompt(codex, "Make the wombat build pass", fail_to_build(codex), shell("true"),
                 Call("apply_patch", PATCH), ours("ctx_search", queries=["unknown type"]))
    assert GUIDANCE in run.turns[0].text and ERROR in run.result
    assert [(e["failed"], e["exit_code"]) for e in codex.log("--kind", "command")] == [
        (True, 2), (False, 0)]
    assert [e["text"].split("/")[-1] for e in codex.log("--kind", "edit")] == [
        "lexer.c", "parser.h"]
    assert [e["text"] for e in codex.log("--kind", "reply")] == ["Done."]


def test_code_mode_is_captured_and_its_script_gets_the_output_as_it_was(codex):
    codex.write("project/Makefile", MAKEFILE)
    codex.write("project/lexer.c", "int alpha;\n")
    run = prompt(codex, "Test", script("exec_command", {"cmd": "make test"}),
                 script("apply_patch", PATCH),
                 script("mcp__context_mode__ctx_search", {"queries": ["balance"]}), flags=[])
    assert "ok 100 - one of the many" in run.turns[1].results[-1]
    assert "off by one" in run.result
    assert [e["exit_code"] for e in codex.log("--kind", "command")] == [2]
    assert [e["failed"] for e in codex.log("--kind", "edit")] == [False, False]


def test_the_brief_follows_a_compaction(codex):
    run = prompt(codex, "Make the wombat build pass", fail_to_build(codex),
                 shell("true", tokens=990_000))
    assert not run.turns[-1].results, "the compaction dropped the earlier calls"
    assert "sh build.sh" in run.turns[-1].text
    assert len(codex.log("--kind", "compaction")) == 1


def test_a_large_failure_arrives_as_a_digest_whose_ref_reads_back(codex):
    def read_around(request):
        return ours("ctx_read", ref=REF.search(request.results[-1])[0], lines="600:602")

    codex.write("project/Makefile", MAKEFILE)
    run = prompt(codex, "Test", shell("make test"), read_around)
    digest = run.turns[1].results[-1]
    assert "exit 2" in digest.split("\n")[0] and len(digest.encode()) <= 4096
    assert "the balance is off by one" in digest
    assert "pass\nledger.c:41: error: the balance is off by one\nok 1 " in run.result


def test_a_large_result_of_another_server_arrives_as_a_digest(codex):
    server = codex.write("bulky.py", BULKY_SERVER)
    with (codex.home / ".codex/config.toml").open("a") as config:
        config.write(f'[mcp_servers.bulky]\ncommand = "{sys.executable}"\nargs = ["{server}"]\n'
                     'default_tools_approval_mode = "approve"\n')
    digest = prompt(codex, "Dump", Call("dump", {}, namespace="mcp__bulky")).result
    assert "20000 lines" in digest
    assert "row 4321" in codex.cli("show", REF.search(digest)[0], "--lines", "4322")


def test_a_command_that_outlives_its_call_is_captured_when_it_ends(codex):
    def wait(request):
        process = request.results[-1].split("session ID ")[1].split()[0]
        return Call("write_stdin", {"session_id": int(process), "yield_time_ms": 20000})

    slow = {"cmd": "echo ear$((1+1))ly; sleep 3; echo late; exit 4", "yield_time_ms": 1000}
    prompt(codex, "Wait", Call("exec_command", slow), wait)
    assert [e["exit_code"] for e in codex.log("--kind", "command")] == [4]
    assert "ear2ly" in codex.cli("search", "ear2ly")


def test_a_deny_rule_stops_a_command(codex):
    codex.write(".claude/settings.json", {"permissions": {"deny": ["Bash(touch *)"]}})
    assert "Bash(touch *)" in prompt(codex, "Go", shell("touch ran")).result
    assert not (codex.project / "ran").exists()


def test_the_server_knows_its_session_and_shares_the_storage_root(codex):
    codex.env["CONTEXT_MODE_DIR"] = str(codex.home / "elsewhere")
    prompt(codex, "The marmot is purple")
    hits = prompt(codex, "The marmot is green",
                  ours("ctx_search", queries=["marmot"], scope="session")).result
    assert ("green" in hits, "purple" in hits) == (True, False)


def test_purging_and_running_are_not_approved_in_advance(codex):
    run = prompt(codex, "Remember the marmot", ours("ctx_purge", project=True),
                 ours("ctx_execute", language="shell", code="touch ran"))
    assert all("approval" in result for result in run.turns[-1].results)
    assert codex.log()[0]["text"] == "Remember the marmot"
    assert not (codex.project / "ran").exists()


def test_hooks_run_once_the_user_has_trusted_them(codex):
    assert GUIDANCE not in prompt(codex, "Hello", trust=[]).turns[0].text
    with (codex.home / ".codex/config.toml").open("a") as config:
        for hook in listed_hooks(codex):
            config.write(f'\n[hooks.state."{hook["key"]}"]\n'
                         f'trusted_hash = "{hook["currentHash"]}"\n')
    assert GUIDANCE in prompt(codex, "Hello", trust=[]).turns[0].text


def test_programs_and_settings_in_odd_folders_work(rig):
    rig.bin = shutil.copytree(rig.bin, rig.home / """my "own" bin's $HOME""")
    rig.env["CODEX_HOME"] = str((rig.home / ".codex").rename(rig.home / "other config"))
    rig.cli("install", "codex")
    run = prompt(rig, "Build", fail_to_build(rig), ours("ctx_search", queries=["quokka_t"]))
    assert ERROR in run.result


def test_deleting_our_programs_blocks_nothing(rig):
    rig.bin = shutil.copytree(rig.bin, rig.home / "bin")
    rig.cli("install", "codex")
    shutil.rmtree(rig.bin)
    assert prompt(rig, "Greet", shell("echo hello")).result.endswith("hello\n")
