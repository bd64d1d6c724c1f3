"""The whole product inside the real Claude Code."""
import json
import shutil

import pytest

from harness import REF
from mock_model import Call, Say, strings
from rig import MODEL_URL, Host

HOST = Host(
    "claude-code", "@anthropic-ai/claude-code", "2.1.358", "claude",
    env={"ANTHROPIC_BASE_URL": MODEL_URL, "ANTHROPIC_API_KEY": "dummy", "DISABLE_AUTOUPDATER": "1",
         "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_TELEMETRY": "1"})
# Only these are allowed by flag: our read-only tools rely on what `install` approved.
FLAGS = ["--permission-mode", "default", "--allowedTools", "Bash,Read,Edit"]
# The error is in the command's output alone, so that nothing else can supply it.
BUILD_SCRIPT = "echo 'parser.c:12: error: unknown type quokka_t' >&2\nexit 2\n"
ERROR = "unknown type quokka_t"
DONE = Say("Done.")


def ours(tool, **arguments):
    return Call(f"mcp__plugin_context-mode_context-mode__{tool}", arguments)


def prompt(rig, text, *steps, flags=()):
    return rig.run("-p", text, *flags, *FLAGS, steps=steps)


def fail_to_build(rig):
    rig.write("project/build.sh", BUILD_SCRIPT)
    return Call("Bash", {"command": "sh build.sh"})


def guidance(request):
    """What session-start hooks added, without the host's notes after it, which name our tools."""
    parts = [part.partition("SessionStart")[2] for part in strings(request.body["messages"])]
    return "".join(part.partition("\n\n# Environment")[0] for part in parts)


@pytest.fixture
def claude(rig):
    rig.cli("install", HOST.name)
    yield rig
    errors = rig.home / ".context-mode/hook-errors.log"
    assert not errors.exists(), errors.read_text()


def test_a_session_with_a_failure_an_edit_and_a_compaction(claude):
    source = str(claude.write("project/lexer.c", "int alpha;\n"))
    edit = Call("Edit", {"file_path": source, "old_string": "alpha", "new_string": "beta"})
    first = prompt(claude, "Make the wombat build pass", fail_to_build(claude),
                   Call("Read", {"file_path": source}), edit, DONE)
    assert "ctx_search" in guidance(first.turns[0])

    prompt(claude, "/compact", flags=["-c"])
    after = prompt(claude, "Go on", ours("ctx_search", queries=["unknown type"]), DONE,
                   flags=["-c"])
    assert not after.turns[0].results, "the compaction dropped the earlier calls"
    for part in "ctx_search", "Make the wombat build pass", "sh build.sh", "lexer.c":
        assert part in guidance(after.turns[0])
    assert ERROR in after.result

    events = claude.log()
    assert len({event["session"] for event in events}) == 1
    assert [event["failed"] for event in events if event["kind"] == "command"] == [True]
    kinds = [event["kind"] for event in events]
    assert (kinds.count("edit"), "compaction" in kinds) == (1, True)


def test_the_brief_follows_an_automatic_compaction_within_a_turn(claude):
    full = Call("Bash", {"command": "true"}, tokens=990_000)
    run = prompt(claude, "Make the wombat build pass", fail_to_build(claude), full,
                 Say("A summary that says nothing."), DONE)
    assert "Make the wombat build pass" in guidance(run.turns[-1])


def test_a_ref_from_a_search_can_be_read(claude):
    def read_first_hit(request):
        return ours("ctx_read", ref=next(ref for ref in refs if ref in request.results[-1]))

    prompt(claude, "Build", fail_to_build(claude), DONE)
    hits = claude.cli("search", "quokka_t", "--json").splitlines()
    refs = [json.loads(hit)["ref"] for hit in hits]
    run = prompt(claude, "Why?", ours("ctx_search", queries=["quokka_t"]), read_first_hit, DONE)
    assert ERROR in run.result


@pytest.mark.parametrize("flags", [[], ["-c"]], ids=["new", "continued"])
def test_the_server_knows_its_session(claude, flags):
    prompt(claude, "The marmot is purple", DONE)
    prompt(claude, "The marmot is orange", DONE)
    search = ours("ctx_search", queries=["marmot"], scope="session")
    hits = prompt(claude, "The marmot is green", search, DONE, flags=flags).result
    assert ("green" in hits, "orange" in hits, "purple" in hits) == (True, bool(flags), False)


def test_the_newest_protocol_is_used_without_a_fallback(claude):
    config = claude.home / ".claude/skills/context-mode/.mcp.json"
    servers = json.loads(config.read_text())
    server, sent = servers["mcpServers"]["context-mode"], claude.folder / "sent.jsonl"
    server["args"] = ["-c", 'exec "$@" < <(tee "$0")', str(sent), server["command"],
                      *server["args"]]
    server["command"] = "/bin/bash"
    config.write_text(json.dumps(servers))
    run = prompt(claude, "Build", fail_to_build(claude), ours("ctx_search", queries=["quokka_t"]),
                 DONE)
    methods = [json.loads(line).get("method") for line in sent.read_text().splitlines()]
    assert methods[0] == "server/discover" and "initialize" not in methods
    assert ERROR in run.result


def test_purging_is_not_approved_in_advance(claude):
    run = prompt(claude, "Remember the marmot", ours("ctx_purge", project=True), DONE)
    assert "permission" in run.result
    assert claude.log()[0]["text"] == "Remember the marmot"


def test_programs_and_settings_in_odd_folders_work(rig):
    rig.bin = shutil.copytree(rig.bin, rig.home / """my "own" bin's $HOME""")
    rig.env["CLAUDE_CONFIG_DIR"] = str(rig.home / "other config")
    rig.cli("install", HOST.name)
    run = prompt(rig, "Build", fail_to_build(rig), ours("ctx_search", queries=["quokka_t"]), DONE)
    assert ERROR in run.result


def test_deleting_our_programs_blocks_nothing(rig):
    rig.bin = shutil.copytree(rig.bin, rig.home / "bin")
    rig.cli("install", HOST.name)
    shutil.rmtree(rig.bin)
    assert prompt(rig, "Greet", Call("Bash", {"command": "echo hello"}), DONE).result == "hello"


def test_after_uninstall_nothing_of_ours_runs(claude):
    claude.cli("uninstall")
    assert "ctx_search" not in prompt(claude, "Hello", DONE).turns[0].text
    assert claude.log() == []


MAKEFILE = """test:
\t@seq -f 'ok %g - one of the many checks that pass' 25000
\t@echo 'ledger.c:41: error: the balance is off by one'
\t@seq -f 'ok %g - one of the later checks that pass' 25000
\t@exit 1
"""


def only_make(rig, *steps):
    rig.write("project/Makefile", MAKEFILE)
    return rig.run("-p", "Run the tests", "--permission-mode", "default",
                   "--allowedTools", "Bash(make *)", steps=[*steps, DONE])


def test_a_large_failure_arrives_as_a_digest_whose_ref_reads_back(claude):
    def read_around(request):
        return ours("ctx_read", ref=REF.search(request.results[-1])[0], lines="25000:25002")

    run = only_make(claude, Call("Bash", {"command": "make test"}), read_around)
    digest = run.turns[1].results[-1]
    assert "failed" in digest.split("\n")[0] and len(digest.encode()) <= 4096
    assert "the balance is off by one" in digest
    assert "pass\nledger.c:41: error: the balance is off by one\nok 1 " in run.result
    command, = claude.log("--kind", "command")
    assert (command["text"], command["failed"]) == ("make test", True)
    assert "exit_code" not in command


def test_a_small_failure_says_that_it_failed(claude):
    result = only_make(claude, Call("Bash", {"command": "make nothing"})).result
    assert result.startswith("[command failed]") and "No rule to make target" in result


def test_appending_approves_nothing(claude):
    claude.write("project/build.sh", "touch ran\n")
    only_make(claude, Call("Bash", {"command": "sh build.sh"}))
    assert not (claude.project / "ran").exists()


@pytest.mark.parametrize("name, arguments, reply", [
    ("stats", {}, "net saving"), ("doctor", {}, "[OK] claude-code: active"),
    ("purge", {"session": "current"}, "Purged")])
def test_our_slash_commands_lead_the_model_to_their_tool(claude, name, arguments, reply):
    call = ours(f"ctx_{name}", **arguments)
    run = claude.run("-p", f"/context-mode:ctx-{name} session", "--permission-mode", "default",
                     "--allowedTools", call.tool, steps=[call, DONE])
    assert any(f"all the `ctx_{name}` tool" in part for part in strings(run.turns[0].body))
    assert reply in run.result
