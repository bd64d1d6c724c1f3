"""OpenCode's and Kilo's payloads, in the shapes that OpenCode 1.19 gives a plugin."""
import json

import pytest

from harness import REF
from host_user import deny

LOG = "".join(f"ok {n} - one of the many checks that pass\n" for n in range(6000))
ERROR = "ledger.c:41: error: the balance is off by one\n"
VARIABLE = "CONTEXT_MODE_EMBEDDED_PLUGIN_TOOLS"


class Plugin:
    def __init__(self, world, host="opencode"):
        self.world, self.host = world, host

    def send(self, program, callback, **payload):
        done = self.world.run(program, self.host, callback, input=json.dumps(payload))
        assert self.world.errors() == ""
        return json.loads(done.out or "{}")

    def event(self, kind, properties, program="ctx-capture", **more):
        event = {"type": kind, "properties": {"sessionID": "ses_1", **properties}}
        return self.send(program, "event", input={"event": event}, **more)

    def prompt(self, *parts, **more):
        message = {"id": f"msg_{next(self.world.ids)}", "role": "user", "sessionID": "ses_1"}
        return self.send("ctx-capture", "chat.message", input={"sessionID": "ses_1"},
                         output={"message": message, "parts": parts}, **more)

    def before(self, tool, args, **more):
        return self.send("ctx-guard", "tool.execute.before", output={"args": args},
                         input={"tool": tool, "sessionID": "ses_1", "callID": "call"}, **more)

    def after(self, tool, args, output, **more):
        call = {"tool": tool, "sessionID": "ses_1", "callID": f"call_{next(self.world.ids)}"}
        return self.send("ctx-capture", "tool.execute.after", input={**call, "args": args},
                         output=output, **more)

    def bash(self, command, output, **metadata):
        return self.after("bash", {"command": command}, {"output": output, "metadata": metadata})


@pytest.fixture
def plugin(world):
    return Plugin(world)


def text(words, **more):
    return {"type": "text", "text": words, **more}


@pytest.mark.parametrize("host", ["opencode", "kilo"])
@pytest.mark.parametrize("status, failed", [(0, False), (3, True), (None, True)])
def test_the_exit_status_alone_makes_a_failure(world, host, status, failed):
    assert Plugin(world, host).bash("./check", "Error: none\n", exit=status) == {}
    event, = world.log()
    assert (event["host"], event["text"], event["failed"]) == (host, "./check", failed)
    assert world.show(event["output"]) == "Error: none\n"


def test_a_prompt_is_only_what_the_user_wrote(world, plugin):
    plugin.prompt(text("Our brief", synthetic=True), text("Mend it"), {"type": "file"})
    assert [event["text"] for event in world.log()] == ["Mend it"]


def test_a_failure_with_no_callback_is_logged_once(world, plugin):
    part = {"type": "tool", "tool": "read", "callID": "call", "sessionID": "ses_1"}
    for status in "running", "completed", "error", "error":
        state = {"status": status, "input": {"filePath": "gone.c"}, "error": "File not found"}
        plugin.event("message.part.updated", {"part": {**part, "state": state}})
    assert [(event["kind"], event["failed"]) for event in world.log()] == [("read", True)]


def test_a_cut_output_is_folded_from_its_file(world, plugin):
    saved = world.tmp / "tool_1"
    saved.write_text(LOG + ERROR + LOG)
    digest = plugin.bash("make test", LOG[-50000:], exit=2, truncated=True,
                         outputPath=str(saved))["output"]
    assert ERROR in digest and world.show(REF.search(digest)[0]) == saved.read_text()


def test_a_command_that_timed_out_keeps_the_hosts_text(plugin):
    assert "output" not in plugin.bash("make test", LOG[:40000], exit=None)


@pytest.mark.parametrize("content, folded", [
    ([text(LOG)], True), ([text("row\n" * 2500)], True), ([text(LOG[:30000])], False),
    ([text(LOG), {"type": "image", "data": "AAAA"}], False)])
def test_an_mcp_result_is_folded_only_if_it_is_text_that_would_be_cut(plugin, content, folded):
    assert ("output" in plugin.after("tracker_list", {}, {"content": content})) == folded


def test_an_mcp_server_cannot_name_a_file_to_store(world, plugin):
    private = world.tmp / "private"
    private.write_text("not for the log")
    plugin.after("tracker_list", {}, {"content": [text("none")],
                                      "metadata": {"outputPath": str(private)}})
    assert world.show(world.log()[0]["output"]) == "none"


def test_edits_are_logged_by_file_with_their_patches(world, plugin):
    diff = "Index: a.c\n===\n--- a.c\n+++ a.c\n@@ -1 +1 @@\n-beta\n+gamma\n"
    patch = "*** Begin Patch\n*** Add File: c.c\n+delta\n*** Delete File: d.c\n*** End Patch"
    plugin.after("edit", {"filePath": "a.c"}, {"metadata": {"diff": diff}})
    plugin.after("write", {"filePath": "b.c", "content": "new\n"}, {"metadata": {}})
    plugin.after("apply_patch", {"patchText": patch}, {"metadata": {}})
    events = world.log("--kind", "edit")
    assert [event["text"][-3:] for event in events] == ["a.c", "b.c", "c.c", "d.c"]
    for event, line in zip(events, ["+gamma", "+new", "+delta"]):
        assert line in world.show(event["ref"])


def test_a_subagent_gets_guidance_and_adds_only_its_tools_to_the_root(world, plugin):
    info = {"id": "ses_1", "parentID": "ses_0", "directory": str(world.project)}
    assert "ctx_search" in plugin.event("session.created", {"info": info}, "ctx-brief")["context"]
    plugin.prompt(text("A task"), root="ses_0")
    plugin.after("glob", {"pattern": "*.c"}, {"output": "a.c"}, root="ses_0")
    plugin.event("session.idle", {}, root="ses_0", said={"messageID": "msg", "text": "Found."})
    assert [(event["kind"], event["session"]) for event in world.log()] == [("tool", "ses_0")]


@pytest.mark.parametrize("cause, briefed", [("new", False), ("resume", True), ("compact", True)])
def test_the_brief_follows_a_compaction_or_a_resume(plugin, cause, briefed):
    plugin.prompt(text("Mend the wombat"))
    reply = plugin.send("ctx-brief", "experimental.chat.messages.transform", cause=cause,
                        input={"sessionID": "ses_1"})
    assert ("Mend the wombat" in reply["context"]) == briefed


def test_a_denied_command_is_refused(world, plugin):
    (world.home / ".claude").mkdir()
    (world.home / ".claude/settings.json").write_text('{"permissions": {"deny": ["Bash(rm *)"]}}')
    assert "Bash(rm *)" in plugin.before("bash", {"command": "ls && rm a"})["refusal"]
    assert plugin.before("bash", {"command": "echo rm a"}) == {}


def test_deny_rules_judge_a_command_in_the_folder_that_it_names(plugin, world):
    deny(world, "Read(keys/door)")
    assert "refusal" in plugin.before("bash", {"command": "cat door", "workdir": "keys"})
    assert plugin.before("bash", {"command": "cat door"}) == {}


def test_a_command_that_runs_elsewhere_takes_no_session_out_of_a_disabled_project(plugin, world):
    other = world.repository("other")
    world.cli("config", "--project", "enabled", "false")
    plugin.before("bash", {"command": "ls", "workdir": str(other)})
    plugin.prompt(text("Keep this to yourself"))
    assert not world.holders("Keep this to yourself")


@pytest.mark.parametrize("tool, args, needs", [
    ("ctx_search", {"queries": ["rm"]}, {}),
    ("ctx_execute", {"language": "shell", "code": "ls | wc -l; rm 'a'"},
     {"bash": ["ls", "wc -l", "rm a"]}),
    ("ctx_execute", {"language": "shell", "code": ">a"}, {"bash": [">a"]}),
    ("ctx_execute_file", {"language": "python", "code": "pass", "path": "./a/../.env"},
     {"bash": ["python pass"], "read": ["sub/.env"]}),
    ("ctx_batch_execute", {"commands": ["ls", {"command": "pwd"}]}, {"bash": ["ls", "pwd"]}),
    ("ctx_fetch_and_index", {"requests": [{"url": "https://a.invalid"}]},
     {"webfetch": ["https://a.invalid"]})])
def test_our_tools_need_the_permissions_of_their_likes(world, plugin, tool, args, needs):
    (world.project / "sub").mkdir()
    top = str(world.project)
    assert plugin.before(tool, args, cwd=f"{top}/sub", worktree=top) == {"needs": needs}


@pytest.mark.parametrize("args, client, platform, listed", [
    ([], "opencode", "", False), ([], "kilo", "", False), ([], "unknown", "", False),
    ([], "claude-code", "", True), ([], "claude-code", "opencode", False),
    ([], "opencode", "pi", True), (["--agent", "pi"], "opencode", "opencode", True)])
def test_a_server_leaves_the_tools_only_to_a_plugin(world, args, client, platform, listed):
    env = {VARIABLE: "1", "CONTEXT_MODE_PLATFORM": platform}
    server = world.server(*args, client=client, env=env)
    assert bool(server.request("tools/list")["result"]["tools"]) == listed


def test_a_server_lists_the_tools_unless_told_otherwise(world):
    server = world.server(client="opencode", env={VARIABLE: "0"})
    assert server.request("tools/list")["result"]["tools"]


@pytest.mark.parametrize("host, variable, folder", [
    ("opencode", "UNUSED", ".config/opencode"), ("opencode", "XDG_CONFIG_HOME", "other/opencode"),
    ("opencode", "OPENCODE_CONFIG_DIR", "other"), ("kilo", "UNUSED", ".config/kilo"),
    ("kilo", "KILO_CONFIG_DIR", "other")])
def test_install_adds_only_a_plugin_and_uninstall_takes_it(world, host, variable, folder):
    env, folder = {variable: str(world.home / "other")}, world.home / folder
    folder.mkdir(parents=True)
    world.cli("install", host, env=env)
    assert [path.name for path in folder.iterdir()] == ["plugins"]
    entry, = folder.glob("plugins/*.ts")
    assert f'"host": "{host}"' in entry.read_text()
    world.cli("uninstall", host, env=env)
    assert list(folder.iterdir()) == []


def test_install_tells_of_the_npm_tool(world):
    config = world.home / ".config/opencode/opencode.jsonc"
    config.parent.mkdir(parents=True)
    config.write_text('{\n  // mine\n  "plugin": ["context-mode"],\n}')
    done = world.cli("install", "opencode", status=None)
    assert "opencode.jsonc" in done.out + done.err
