"""What goes with installing: the daily sweep, the npm tool's entries, and upgrading."""
import json
import shutil
import subprocess

import pytest
from harness import TOP


@pytest.fixture
def systemctl(world):
    """A stand-in for the service manager. Gives the calls that it has had."""
    folder = world.folder / "fake"
    folder.mkdir()
    (folder / "systemctl").write_text('#!/bin/sh\necho "$*" >>"$0.log"\n')
    (folder / "systemctl").chmod(0o755)
    world.env["PATH"] = f"{folder}:/nonexistent"
    return lambda: (folder / "systemctl.log").read_text()


def test_the_timer_sweeps_the_root_in_use_and_goes_with_the_last_host(world, systemctl):
    world.env["CONTEXT_MODE_DIR"] = str(world.folder / 'my "100%" $data')
    world.cli("install", "claude-code")
    service = (world.home / ".config/systemd/user/context-mode-sweep.service").read_text()
    assert f'ctx-sweep" --background --root "{world.folder}/my \\"100%%\\" $$data"\n' in service
    assert "--user enable --now context-mode-sweep.timer" in systemctl()
    world.cli("uninstall", "claude-code")
    assert "--user disable --now context-mode-sweep.timer" in systemctl()
    assert list(world.home.iterdir()) == []


def test_a_dry_run_starts_no_timer(world, systemctl):
    assert "context-mode-sweep.timer" in world.cli("install", "claude-code", "--dry-run").out
    assert "enable" not in systemctl() and list(world.home.iterdir()) == []


def test_without_a_service_manager_install_says_what_sweeps(world):
    assert "start of a session" in world.cli("install", "claude-code", env={"PATH": "/none"}).out


@pytest.mark.parametrize("name, settings", [
    (".claude/settings.json", {"enabledPlugins": {"context-mode@context-mode": True}}),
    (".claude/settings.json", {"hooks": {"Stop": [{"hooks": [
        {"command": "node /lib/node_modules/context-mode/hooks/stop.mjs"}]}]}}),
    (".claude.json", {"mcpServers": {"ctx": {"command": "npx", "args": ["-y", "context-mode"]}}}),
])
def test_the_npm_tool_is_neither_doubled_nor_removed(world, name, settings):
    (world.home / ".claude").mkdir()
    (world.home / name).write_text(json.dumps(settings))
    assert f"~/{name}, line 1" in world.cli("install", "claude-code", status=1).err
    assert not (world.home / ".claude/skills").exists()
    world.cli("install", "claude-code", "--force")
    world.cli("uninstall", "claude-code")
    assert (world.home / name).read_text() == json.dumps(settings)


def test_a_mere_mention_of_our_name_is_not_the_npm_tool(world):
    (world.home / ".claude").mkdir()
    (world.home / ".claude/settings.json").write_text(json.dumps({
        "enabledPlugins": {"context-mode@context-mode": False},
        "statusLine": {"command": "context-mode statusline"},
        "permissions": {"allow": ["Bash(context-mode *)"]}}))
    assert "created" in world.cli("install", "claude-code").out


def test_upgrade_gives_programs_and_arguments_and_changes_nothing(world):
    last = world.records("upgrade", "--platform", "claude-code")[-1]
    assert last["program"].endswith("/context-mode") and last["args"] == ["install", "claude-code"]
    assert json.loads(world.server().call("ctx_upgrade").splitlines()[-1]) == last
    assert not (world.home / ".claude").exists()


@pytest.mark.parametrize("url, kept", [
    ("https://user:p@ss@example.invalid/a.git?token=1", "https://example.invalid/a.git"),
    ("https://token@example.invalid/a@b.git", "https://example.invalid/a@b.git"),
    ("ssh://git:pass@example.invalid/a.git", "ssh://git@example.invalid/a.git"),
    ("git@example.invalid:a.git", "git@example.invalid:a.git"),
])
def test_the_build_keeps_no_credential_of_its_remote(world, url, kept):
    world.git("remote", "add", "origin", url)
    header = subprocess.check_output([shutil.which("sh"), TOP / "scripts/origin"],
                                     cwd=world.project, env=world.env, text=True)
    assert f'#define BUILD_REMOTE "{kept}"\n' in header
