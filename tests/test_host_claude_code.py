"""What is particular to Claude Code. Most other tests use its payloads too."""
import json

import pytest

SIGN = "[command failed]"
APPENDIX = f' || echo "{SIGN}"'
HOOKS = {"PostToolUseFailure": [{"hooks": [{"type": "command", "command": "ring"}]}]}
MANIFEST = ".claude-plugin/plugin.json"


def write(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))


def appends(world):
    return bool(world.hook("PreToolUse", tool_name="Bash", tool_input={"command": "make"}))


def notice(world, name, output):
    (world.folder / name).write_text(output)
    return (f"<task-notification>\n<output-file>{world.folder / name}</output-file>\n"
            "<status>completed</status>\n</task-notification>\n")


def test_a_command_that_is_moved_to_the_background_warns_of_its_status(world):
    moved = {"stdout": "", "backgroundTaskId": "b1"}
    assert SIGN in world.tool("Bash", {"command": "make" + APPENDIX}, moved)["additionalContext"]
    assert world.tool("Bash", {"command": "make"}, moved) is None
    assert not any("exit_code" in event for event in world.log())


def test_the_notice_of_a_background_failure_is_corrected(world):
    passed, failed = notice(world, "good.output", "ok\n"), notice(world, "bad.output", SIGN + "\n")
    assert world.prompt(passed) is None
    context = world.prompt(passed + failed)["additionalContext"]
    assert "FAILED" in context and "bad.output" in context and "good.output" not in context


@pytest.mark.parametrize("files", [
    {"hooks/hooks.json": {"hooks": HOOKS}}, {MANIFEST: {"hooks": HOOKS}},
    {MANIFEST: {"hooks": "./more.json"}, "more.json": {"hooks": HOOKS}},
    {MANIFEST: {"hooks": ["./none.json", "./more.json"]}, "more.json": {"hooks": HOOKS}}])
def test_a_plugins_failure_hook_stops_appending_while_it_is_enabled(world, files):
    folder, plugin = world.home / ".claude", world.home / "bell"
    for name, value in files.items():
        write(plugin / name, value)
    write(folder / "plugins/installed_plugins.json",
          {"plugins": {"bell@mine": [{"installPath": str(plugin)}]}})
    for enabled in True, False:
        write(folder / "settings.json", {"enabledPlugins": {"bell@mine": enabled}})
        assert appends(world) != enabled


def test_so_does_that_of_a_plugin_among_the_skills_but_not_our_own(world):
    world.cli("install", "claude-code")
    assert appends(world)
    write(world.home / ".claude/skills/bell" / MANIFEST, {"name": "bell", "hooks": HOOKS})
    assert not appends(world)


def test_no_reply_of_any_tool_of_ours_is_logged(world):
    """The hooks have a list of their own, in hosts/moment.c."""
    for tool in world.server().request("tools/list")["result"]["tools"]:
        world.tool(f"mcp__ours__{tool['name']}", {}, "what was purged")
    world.tool("mcp__theirs__ctx_other", {}, "news")
    assert [event["tool"] for event in world.log()] == ["mcp__theirs__ctx_other"]
