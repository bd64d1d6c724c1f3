"""pi's and OMP's payloads, in the shapes that pi 1.11 gives an extension."""
import json

import pytest

from harness import REF

LOG = "".join(f"ok {n} - one of the many checks that pass\n" for n in range(1000))
ERROR = "ledger.c:41: error: the balance is off by one\n"
PROGRAMS = {"session_start": "ctx-brief", "tool_call": "ctx-guard"}


def send(world, kind, host="pi", **fields):
    payload = {"type": kind, "sessionId": "s1", "cwd": str(world.project), **fields}
    done = world.run(PROGRAMS.get(kind, "ctx-capture"), host, input=json.dumps(payload),
                     cwd=world.tmp)
    assert world.errors() == ""
    return json.loads(done.out or "{}")


def blocks(text):
    return [{"type": "text", "text": text}]


def result(world, tool, arguments, text, **fields):
    return send(world, "tool_result", toolName=tool, toolCallId=f"call_{next(world.ids)}",
                input=arguments, content=blocks(text), **fields)


def make(world, text, **fields):
    return result(world, "bash", {"command": "make test"}, text, **fields)


@pytest.mark.parametrize("status", [0, 3])
def test_a_command_is_stored_without_the_hosts_notes(world, status):
    make(world, f"Error\n\n\nCommand exited with code {status}", isError=bool(status),
         structuredContent={"output": "Error\n", "exit_code": status})
    event, = world.log()
    assert (event["host"], event["text"], event["failed"]) == ("pi", "make test", bool(status))
    assert world.show(event["output"]) == "Error\n"


@pytest.mark.parametrize("saved", [True, False], ids=["file", "file is gone"])
def test_a_cut_output_is_folded_whole(world, saved):
    whole, file = LOG + ERROR + LOG, world.tmp / "pi-bash.log"
    if saved:
        file.write_text(whole)
    digest = make(world, LOG, isError=True, details={"fullOutputPath": str(file)},
                  structuredContent={"output": LOG if saved else whole, "exit_code": 1})["output"]
    assert ERROR in digest and world.show(REF.search(digest)[0]) == whole


@pytest.mark.parametrize("fields, folded", [
    ({}, True), ({"host": "omp", "isError": True, "details": {"exitCode": 2}}, True),
    ({"isError": True}, False), ({"parentToolCallId": "call_0"}, False),
    ({"host": "omp", "details": {"meta": {"truncation": {"artifactId": "1"}}}}, False)],
    ids=["plain", "omp", "timed out", "for a script", "cut by omp"])
def test_an_output_is_folded_only_where_nothing_is_lost(world, fields, folded):
    assert ("output" in make(world, LOG, **fields)) == folded


def test_edits_have_their_patches_and_reads_only_their_paths(world):
    patch = "--- a.c\n+++ a.c\n@@ -1 +1 @@\n-beta\n+gamma\n"
    result(world, "edit", {"path": "a.c"}, "Replaced.", details={"patch": patch})
    result(world, "write", {"path": "b.c", "content": "new\n"}, "Wrote.")
    result(world, "read", {"path": "c.c"}, "wombat")
    edit, write, read = world.log()
    assert "+gamma" in world.show(edit["ref"]) and "+new" in world.show(write["ref"])
    assert read["text"].endswith("c.c") and world.holders("wombat") == []


def test_an_mcp_error_is_a_failure(world):
    result(world, "mcp__tracker__list", {}, "no such list", isError=True)
    assert [(event["kind"], event["failed"]) for event in world.log()] == [("tool", True)]


def test_what_our_tools_reply_is_not_stored_again(world):
    result(world, "mcp__context_mode__ctx_read", {"ref": "x"}, "wombat")
    result(world, "codemode", {"code": "return tools.mcp__context_mode__ctx_read({})"}, "wombat")
    assert world.holders("wombat") == []


def test_prompts_and_only_finished_replies_are_logged(world):
    send(world, "before_agent_start", prompt="Mend it")
    send(world, "input", text="And test it", source="interactive")
    for reason in "aborted", "stop":
        content = [{"type": "thinking", "thinking": "Hm."}, *blocks(f"I {reason}.")]
        send(world, "agent_end",
             messages=[{"role": "assistant", "content": content, "stopReason": reason}])
    assert [event["text"] for event in world.log()] == ["Mend it", "And test it", "I stop."]


def test_a_compaction_is_logged_once_and_followed_by_the_brief(world):
    send(world, "before_agent_start", prompt="Mend the wombat")
    assert "wombat" not in send(world, "session_start", reason="startup")["context"]
    send(world, "session_before_compact", reason="threshold")
    send(world, "session_compact", compactionEntry={"summary": "A quokka."})
    assert "Mend the wombat" in send(world, "session_start", cause="compact")["context"]
    assert len(world.log("--kind", "compaction")) == 1 and world.search("quokka")


@pytest.mark.parametrize("reason, live", [("reload", True), ("quit", False)])
def test_reloading_extensions_does_not_end_the_session(world, reason, live):
    send(world, "session_start", reason="startup")
    send(world, "session_shutdown", reason=reason)
    assert bool(list(world.root.glob("sessions/pi-*"))) == live


def test_a_denied_read_is_refused(world):
    (world.home / ".claude").mkdir()
    (world.home / ".claude/settings.json").write_text('{"permissions": {"deny": ["Read(.env)"]}}')
    assert "Read(.env)" in send(world, "tool_call", toolName="read",
                                input={"path": ".env"})["refusal"]
    assert send(world, "tool_call", toolName="read", input={"path": "a.c"}) == {}


@pytest.mark.parametrize("host, env, folder", [
    ("pi", {}, ".pi/agent"), ("pi", {"PI_CODING_AGENT_DIR": "~/other"}, "other"),
    ("omp", {}, ".omp/agent"), ("omp", {"PI_CONFIG_DIR": ".other"}, ".other/agent")])
def test_uninstall_gives_back_what_install_found(world, host, env, folder):
    servers = world.home / folder / "mcp.json"
    servers.parent.mkdir(parents=True)
    servers.write_text(theirs := '{"mcpServers": {"mine": {"command": "mine"}}}\n')
    world.cli("install", host, env=env)
    entry, = servers.parent.glob("extensions/*.ts")
    assert f'"host": "{host}"' in entry.read_text()
    assert ("context-mode" in json.loads(servers.read_text())["mcpServers"]) == (host == "omp")
    world.cli("uninstall", host, env=env)
    assert (list(servers.parent.iterdir()), servers.read_text()) == ([servers], theirs)
