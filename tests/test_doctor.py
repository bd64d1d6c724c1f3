"""Each of doctor's checks can fail, and then names its fix."""
import os
import random
import re
import shutil
import sqlite3
import subprocess
import time

import pytest
from harness import BIN
from secrets_made_up import samples


def checks(world, **more):
    found = {}
    for check in world.records("doctor", status=None, **more):
        found[check["name"]] = f"{check['level']} {check['detail']}"
    return found


@pytest.fixture
def active(world):
    world.env["PATH"] = f"{BIN}:/usr/bin:/bin"
    world.cli("install", "claude-code")
    world.prompt("hello")
    world.log()
    return world


def test_a_sound_installation_passes_and_doctor_leaves_nothing(active):
    before = sorted(active.root.iterdir())
    lines = active.server().call("ctx_doctor").splitlines()
    assert [line for line in lines if not re.match(r"\[OK\] [\w -]+: .", line)] == []
    assert [line for line in lines if line.startswith("[OK] round trip")]
    assert len(active.log()) == 1 and sorted(active.root.iterdir()) == before


def age(path, days):
    path.touch()
    os.utime(path, (time.time() - days * 86400,) * 2)


def over_limit(world):
    world.command("cat", "many words " * 100_000)
    world.cli("config", "project_mb", "1")
    world.log()


def bad_page(world):
    with open(world.store / "context.db", "r+b") as database:
        database.seek(-sqlite3.connect(database.name).execute("PRAGMA page_size").fetchone()[0], 2)
        database.write(b"\xff" * 64)


def backlog(world):
    with open(world.store / "journal/events", "wb") as journal:
        journal.truncate(40_000_000)


def write(name, text):
    return lambda world: (world.home / name).write_text(text)


@pytest.mark.parametrize("harm, name, level, fix", [
    (lambda w: w.root.chmod(0o755), "file modes", "WARN", "chmod"),
    (lambda w: (w.store / "context.db").chmod(0o644), "file modes", "WARN", "context.db"),
    (lambda w: w.run("ctx-capture", "claude-code", input="{"), "hook errors", "WARN", "cut off"),
    (lambda w: age(w.root / "last-sweep", 9), "last sweep", "WARN", "ctx-sweep"),
    (write(".context-mode/config.json", "{\n]"), "settings", "FAIL", "line 2"),
    (lambda w: w.cli("config", "enabled", "false"), "settings", "WARN", "enabled true"),
    (write(".claude/settings.json", "{\n\n]"), "permission rules", "FAIL", "line 3"),
    (write(".claude/settings.json", "{\n\n]"), "claude-code", "FAIL", "line 3"),
    (write(".claude/settings.json", "{}"), "claude-code", "WARN", "install claude-code"),
    (write(".claude.json", '{"mcpServers": {"context-mode": {}}}'), "ctx tools", "WARN", "line 1"),
    (lambda w: w.cli("uninstall"), "hosts", "WARN", "context-mode install"),
    (over_limit, "project", "WARN", "project_mb"),
    (bad_page, "database", "FAIL", "--repair"),
    (backlog, "journal", "WARN", "context-mode log"),
])
def test_a_fault_is_found(active, harm, name, level, fix):
    assert checks(active).get(name, "OK").startswith("OK")
    harm(active)
    found = checks(active)
    assert found[name].startswith(level) and fix in found[name]
    failed = any(line.startswith("FAIL") for line in found.values())
    active.cli("doctor", status=int(failed))


def test_repair_recovers_and_doctor_says_so(active):
    bad_page(active)
    assert "recovered" in active.cli("doctor", "--repair").out
    assert active.log()[0]["text"] == "hello"


def test_a_database_deleted_under_a_server_is_reported(active):
    server = active.server()
    server.call("ctx_search", queries=["hello"])
    (active.store / "context.db").unlink()
    server.call("ctx_search", queries=["hello"])
    assert "[WARN] database: it had been deleted" in server.call("ctx_doctor")


def test_a_renamed_repository_is_noticed_until_it_is_relinked(active):
    active.end()
    active.settle()
    old = active.project
    active.project = old.rename(active.folder / "renamed")
    assert f"context-mode relink {old}" in checks(active)["repository"]
    active.cli("relink", old)
    assert checks(active)["repository"].startswith("OK")


def test_roots_that_differ_are_noticed(active):
    env = {"CONTEXT_MODE_DIR": str(active.folder / "elsewhere")}
    assert "another storage root" in checks(active, env=env)["claude-code"]
    assert "[WARN] storage roots" in active.server(env=env).call("ctx_doctor")


@pytest.mark.parametrize("harm", ["deleted", "idle"])
def test_the_round_trip_goes_through_the_installed_hook(world, harm):
    installed = shutil.copytree(BIN, world.folder / "installed")
    subprocess.run([installed / "context-mode", "install", "claude-code"], env=world.env,
                   check=True, capture_output=True)
    (installed / "ctx-capture").unlink()
    if harm == "idle":
        (installed / "ctx-capture").symlink_to(shutil.which("true"))
    assert re.match(r"FAIL .*installed/ctx-capture", checks(world)["round trip"])


@pytest.mark.parametrize("options, cause", [("ro", "Read-only"), ("size=4k", "No space")])
def test_a_read_only_or_full_store_is_a_failure_with_its_cause(world, options, cause):
    if subprocess.run("unshare -rm true", shell=True, capture_output=True).returncode:
        pytest.skip("needs a mount namespace")
    world.root.mkdir()
    script = f'mount -t tmpfs -o {options} none "$0" && {{ echo x >"$0/x"; context-mode doctor; }}'
    done = subprocess.run(["unshare", "-rm", "sh", "-c", script, world.root], env=world.env,
                          cwd=world.project, capture_output=True, text=True)
    assert done.returncode == 1 and re.search(f"\\[FAIL\\] .*capture fails.*{cause}", done.stdout)


def test_missing_runtimes_are_named(world):
    assert "not on PATH: python" in checks(world, env={"PATH": str(shell_only(world))})["runtimes"]


def shell_only(world):
    (world.tmp / "sh").symlink_to(shutil.which("sh"))
    return world.tmp


def test_the_report_holds_no_prompt_output_or_secret(active):
    text, _, secret = samples(random.Random(1))[0]
    active.command("make", "private output", 1)
    active.cli("config", "fold_never", text)
    with open(active.root / "hook-errors.log", "a") as log:
        log.write(f"2099-01-01T00:00:00Z ctx-capture: {text}\n")
    shown = active.cli("doctor", "--report").out
    report, = (path.read_text() for path in active.root.glob("reports/*"))
    assert "[OK] round trip" in report and "[redacted:" in report
    assert not [word for word in (secret, "hello", "private output") if word in report + shown]


@pytest.mark.parametrize("script, expected", [
    ("printf 'a\\tHEAD\\nb\\trefs/tags/v0.0.9\\nc\\trefs/tags/v99.10.0\\nd\\trefs/tags/v99.9.0\\n'",
     "WARN .*latest: 99.10.0"),
    ("printf 'a\\tHEAD\\nb\\trefs/tags/v0.0.1\\nc\\trefs/tags/v9.0.0-rc1\\n'", "OK .*the latest"),
    ("exit 128", "OK .*unknown"), ("exec /bin/sleep 600", "OK .*unknown"),
], ids=["newer", "older", "offline", "silent"])
def test_the_version_check_asks_the_remote(world, script, expected):
    (world.tmp / "git").write_text(f"#!/bin/sh\n{script}\n")
    (world.tmp / "git").chmod(0o755)
    found = checks(world, env={"PATH": str(world.tmp)})["version"]
    assert re.match("OK .*unknown" if "has no git remote" in found else expected, found)
