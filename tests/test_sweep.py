"""The three limits."""
import json
import os
import random
import sqlite3
import subprocess
import time

from harness import BIN, wait_for


def close(world, **fields):
    world.end(**fields)
    world.settle()


def rules(actions):
    return [action["rule"] for action in actions]


def age(world, days):
    """Makes every item as old as that."""
    world.log()
    with sqlite3.connect(world.store / "context.db") as database:
        database.execute("UPDATE items SET used = used - ?", (days * 86_400_000,))
    database.close()


def test_items_go_after_30_days_and_the_log_stays(world):
    world.cli("config", "--project", "keep", "true")
    world.command("make", "compiling zqxjkv\n" + "fine\n" * 400 + "error: no such lexer", 2)
    world.command("ls", "wvbnmq")
    close(world)
    assert world.sweep(days=29) == []
    assert rules(world.sweep(days=30)) == ["item_days"]
    failure, _ = world.log()
    assert "expired" in world.cli("show", failure["output"], status=1).err
    assert "no such lexer" in world.show(failure["ref"])
    assert not world.holders("wvbnmq")


def test_a_read_or_a_hit_keeps_an_item(world):
    for word in "alpha", "beta", "gamma":
        world.command("cat", word)
    close(world)
    age(world, 25)
    read, found, unused = (event["output"] for event in world.log())
    world.show(read)
    world.search("beta")
    assert world.sweep(days=6)[0]["items"] == 1
    assert world.show(read) and world.show(found) and world.cli("show", unused, status=1)


def test_the_oldest_go_beyond_the_size_limit_and_space_comes_back(world):
    def disk_use():
        return sum(path.stat().st_size for path in world.root.rglob("*") if path.is_file())
    rng = random.Random(1)
    for number in range(30):
        world.command(f"cat {number}", rng.randbytes(50_000).hex())
    close(world)
    before = disk_use()
    world.cli("config", "project_mb", "1")
    assert [(a["rule"], a["items"]) for a in world.sweep()] == [("project_mb", 20)]
    assert disk_use() < before / 2
    gone = [world.cli("show", e["output"], status=None).returncode for e in world.log()]
    assert gone == [1] * 20 + [0] * 10


def test_keep_spares_notes_from_the_age_limit_until_it_is_unset(world):
    world.cli("config", "--project", "keep", "true")
    world.cli("index", "-", "--source", "decisions", input="pelican queues")
    world.command("ls", "wvbnmq")
    close(world)
    assert [(a["rule"], a["items"]) for a in world.sweep(days=400)] == [("item_days", 1)]
    assert world.holders("pelican") and world.sweep(days=400) == []
    world.cli("config", "--project", "keep", "false")
    world.cli("config", "project_days", "1000")
    assert rules(world.sweep(days=401)) == ["item_days"] and not world.holders("pelican")


def test_kept_notes_neither_go_for_size_nor_push_others_out(world):
    world.cli("config", "--project", "keep", "true")
    world.command("ls", "stays")
    for label in "pelican", "heron":
        world.cli("index", "-", "--source", label, input=f"{label}\n" * 200_000)
    close(world)
    world.cli("config", "project_mb", "1")
    assert world.sweep() == []
    assert world.search("pelican") and world.search("heron") and world.search("stays")


def test_an_idle_project_goes_after_14_days_unless_kept(world):
    kept = world.repository("kept")
    world.prompt("zqxjkv")
    world.prompt("stays", session="s2", cwd=kept)
    world.cli("config", "--project", "keep", "true", cwd=kept)
    close(world)
    close(world, session="s2", cwd=kept)
    assert world.sweep(days=13) == []
    assert rules(world.sweep("--dry-run", days=14)) == ["project_days"]
    assert world.holders("zqxjkv")
    assert rules(world.sweep(days=14)) == ["project_days"]
    assert not world.holders("zqxjkv") and len(world.log(cwd=kept)) == 1


def test_a_live_session_protects_its_project(world):
    world.command("ls", "stays")
    assert rules(world.sweep(days=60)) == ["live"]
    assert world.search("stays")


def test_an_idle_server_protects_its_project(world):
    world.command("ls", "stays")
    close(world)
    world.server()
    assert rules(world.sweep(days=60)) == ["live"]
    assert world.search("stays")


def test_a_session_whose_host_died_is_closed(world):
    host = "import subprocess, sys; subprocess.run(sys.argv[1:])"
    subprocess.run(["python3", "-c", host, BIN / "ctx-capture", "claude-code"], env=world.env,
                   input=json.dumps(world.payload("UserPromptSubmit", prompt="x")).encode())
    assert rules(world.sweep(days=15)) == ["project_days"]
    assert not list(world.root.glob("sessions/*"))


def test_a_reused_process_id_is_not_the_host(world):
    world.prompt("x")
    state = world.root / "sessions/claude-code-s1"
    state.write_text(json.dumps({**json.loads(state.read_text()), "started": 1}))
    assert rules(world.sweep(days=15)) == ["project_days"]


def test_what_is_not_ours_is_left_alone(world):
    world.prompt("x")
    close(world)
    outside = world.folder / "outside"
    outside.mkdir()
    theirs = [world.root / "projects/theirs-0123456789abcdef/context.db", outside / "file",
              world.root / "sessions/0123.db", world.root / "sessions/notes",
              world.root / "content/a"]
    for path in theirs:
        path.parent.mkdir(exist_ok=True)
        path.write_text("{}")
    (world.store / "link").symlink_to(outside)
    (outside / "context-mode.json").write_text("{}")
    (world.root / "projects/linked").symlink_to(outside)
    assert rules(world.sweep(days=400)) == ["project_days"]
    assert all(path.read_text() == "{}" for path in theirs)


def test_closing_a_project_sweeps_it(world):
    world.command("ls", "old")
    age(world, 31)
    close(world)
    assert "expired" in world.cli("show", world.log()[0]["output"], status=1).err


def test_session_start_sweeps_at_most_once_a_day(world):
    other = world.repository("other")
    world.start(session="s2", cwd=other)
    world.prompt("x")
    close(world)
    store, long_ago = world.store, time.time() - 20 * 86400
    os.utime(store / "lock", (long_ago, long_ago))
    world.start(session="s3", cwd=other)
    world.settle()
    assert store.exists()
    os.utime(world.root / "last-sweep", (long_ago, long_ago))
    world.start(session="s4", cwd=other)
    wait_for(lambda: not store.exists())
