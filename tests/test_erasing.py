"""An expired item is unreadable at once, and is erased by a rewrite that comes once a day."""
import contextlib
import os
import random
import sqlite3
from pathlib import Path

import pytest
from faults.injector import clock, injecting

HOUR = 3600
DAY = 24 * HOUR
WORD = "zqxjkvelope"

pytestmark = pytest.mark.skipif(not Path("/proc/self/io").exists(), reason="counts through /proc")


def database(world):
    return contextlib.closing(sqlite3.connect(world.store / "context.db", isolation_level=None))


def close(world):
    world.settle()
    for state in world.root.glob("sessions/*"):
        state.unlink()


def age(world, source):
    with database(world) as db:
        assert db.execute("UPDATE items SET used = 1 WHERE source = ?", [source]).rowcount == 1


def sweep(world, seconds=0, *args):
    return world.records(*args, program="ctx-sweep", env=clock(seconds))


def stores_written(world, work):
    """All that the programs of `work` write, to any file, over the size of the database."""
    def written():
        return int(Path("/proc/self/io").read_text().split("wchar:")[1].split()[0])
    size, before = (world.store / "context.db").stat().st_size, written()
    work()
    return (written() - before) / size


def words(seed, size):
    """Its index is larger than its text."""
    rng = random.Random(seed)
    return " ".join("".join(rng.choices("abcdefghijklmnop", k=5)) for _ in range(size // 6))


@pytest.fixture
def stocked(world):
    """Some megabytes, and 60 small outputs."""
    world.cli("config", "--project", "keep", "true")
    world.command("cat large", words(0, 900_000))
    world.command("cat doomed", f"the {WORD} was here")
    for number in range(60):
        world.command(f"cat {number}", f"output {number}")
    world.search("output")
    close(world)
    return world


@pytest.fixture
def waiting(stocked):
    """Today's rewrite is done, and one more item has expired."""
    stocked.ref = stocked.log("--limit", "99")[1]["output"]
    assert WORD in stocked.show(stocked.ref) and stocked.search("zqxjkvelpoe")
    sweep(stocked)
    age(stocked, "cat 0")
    assert sweep(stocked)[0]["erase_at"] is None
    age(stocked, "cat doomed")
    assert sweep(stocked)[0]["erase_at"] and stocked.holders(WORD)
    return stocked


def test_a_write_in_the_clock_tick_of_the_last_sweep_is_seen(stocked):
    sweep(stocked)
    file = stocked.store / "context.db"
    tick = file.stat().st_ctime_ns
    assert file.stat().st_mtime_ns < tick
    age(stocked, "cat 0")
    os.utime(file, ns=(tick, tick))
    assert [action["items"] for action in sweep(stocked)] == [1]


def assert_unreadable(world):
    assert "expired" in world.cli("show", world.ref, status=1).err
    for query in WORD, "zqxjkvelpoe", "zqxjkvel":
        assert world.search(query) == []
    assert WORD not in world.cli("export").out + world.cli("search", "zqxjkvelpoe").out


def test_it_is_unreadable_before_it_is_erased(waiting):
    assert_unreadable(waiting)
    assert "expired" in waiting.server().call("ctx_read", ref=waiting.ref, failed=True)
    assert waiting.holders(WORD)


@pytest.mark.parametrize("pages", [range(1), range(40)])
def test_a_recovery_does_not_bring_it_back_and_the_damaged_file_goes_in_time(waiting, pages):
    with open(waiting.store / "context.db", "r+b") as file:
        file.write(bytes(4096 * len(pages)))
    assert waiting.search("output")
    waiting.cli("show", waiting.ref, status=1)
    assert waiting.search(WORD) == []
    sweep(waiting, DAY)
    assert not waiting.holders(WORD)


def test_an_hourly_sweep_erases_it_within_a_day(waiting):
    assert sweep(waiting, 22 * HOUR) == [] and waiting.holders(WORD)
    assert sweep(waiting, 23 * HOUR + 1) == [] and not waiting.holders(WORD)


@pytest.mark.parametrize("user", ["session", "server"])
def test_it_is_erased_though_the_project_is_in_use(waiting, user):
    server = waiting.server() if user == "server" else None
    if server:
        server.call("ctx_search", queries=["output"])
    else:
        waiting.prompt("back again")
    assert stores_written(waiting, lambda: sweep(waiting, HOUR)) < 0.01
    assert [action["rule"] for action in sweep(waiting, DAY)] == ["live"]
    assert not waiting.holders(WORD)
    assert "output 7" in (server or waiting.server()).call("ctx_search", queries=["output 7"])


def test_without_any_sweep_the_next_use_has_it_erased(waiting):
    with database(waiting) as db:
        db.execute("UPDATE named_numbers SET value = value - ? WHERE name GLOB 'erasing *'",
                   [DAY * 1000])
    waiting.cli("index", "-", "--source", "note", input="a note")
    assert not waiting.holders(WORD)


def test_a_clock_that_jumps_back_does_not_put_it_off(waiting):
    sweep(waiting, -400 * DAY)
    assert not waiting.holders(WORD)


def test_a_dry_run_erases_nothing_and_as_of_does(waiting):
    waiting.sweep("--dry-run", days=1)
    assert waiting.holders(WORD)
    waiting.sweep(days=1)
    assert not waiting.holders(WORD)


def test_a_purge_erases_at_once_and_leaves_no_rewrite_for_later(waiting):
    waiting.prompt("wvbnmq", session="private")
    assert 1 < stores_written(
        waiting, lambda: waiting.cli("purge", "--session", "private", "--yes")) < 2.5
    assert not waiting.holders("wvbnmq") and not waiting.holders(WORD)
    close(waiting)
    assert stores_written(waiting, lambda: sweep(waiting, DAY)) < 0.1


def test_an_item_each_hour_costs_one_rewrite_a_day(stocked):
    costs = []
    for hour in range(50):
        age(stocked, f"cat {hour}")
        costs.append(stores_written(stocked, lambda: sweep(stocked, hour * (HOUR + 1))))
    assert [hour for hour, cost in enumerate(costs) if cost > 0.2] == [0, 24, 48]
    assert max(costs) < 2.5


def rewrites(world):
    with database(world) as db:
        return db.execute("PRAGMA schema_version").fetchone()[0]


def test_sessions_at_the_size_limit_that_index_a_changed_file_share_one_rewrite(world):
    world.cli("config", "project_mb", "1")
    world.log()
    world.prompt("first")
    world.log()
    before = rewrites(world)
    for number in range(8):
        (world.project / "notes.md").write_text(words(number, 5000))
        world.cli("index", "notes.md")
        world.command(f"cat {number}", f"{number} " * 200_000, session=f"s{number}")
        world.end(session=f"s{number}")
        close(world)
        world.run("ctx-sweep")
    assert world.records("stats")[0]["store"]["item_bytes"] <= 1_000_000
    assert rewrites(world) == before + 1


def test_the_space_comes_back_before_the_rewrite(waiting):
    blocks = (waiting.store / "context.db").stat().st_blocks
    age(waiting, "cat large")
    assert sweep(waiting)[0]["erase_at"]
    assert (waiting.store / "context.db").stat().st_blocks < blocks / 2


def test_a_rewrite_keeps_the_schema_and_every_row(stocked):
    def contents():
        with database(stocked) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            tables = db.execute("SELECT name FROM sqlite_schema WHERE type = 'table' "
                                "AND name NOT GLOB 'words*' AND name <> 'named_numbers'").fetchall()
            return {query: set(db.execute(query)) for query in [
                "SELECT type, name, tbl_name, sql FROM sqlite_schema", "PRAGMA journal_mode",
                "PRAGMA application_id", "PRAGMA user_version", "PRAGMA page_size",
                *(f"SELECT * FROM {name}" for name, in tables)]}
    sweep(stocked)
    before, count = contents(), rewrites(stocked)
    with database(stocked) as db:
        db.execute("INSERT INTO named_numbers VALUES ('erasing', 1)")
    sweep(stocked)
    assert rewrites(stocked) == count + 1 and contents() == before


def test_a_reader_that_holds_the_wal_does_not_cause_more_rewrites(stocked):
    count = rewrites(stocked)
    with database(stocked) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM items").fetchall()
        done = stocked.cli("purge", "--source", "cat doomed", "--yes", status=1)
    assert "purged, but" in done.err
    sweep(stocked)
    assert rewrites(stocked) == count + 1 and not stocked.holders(WORD)


@pytest.mark.parametrize("fault", ["kill", "tear"])
def test_after_a_kill_it_is_erased_in_time_though_the_project_is_in_use(world, fault):
    world.cli("config", "--project", "keep", "true")
    for number in range(99):
        world.command(f"cat {number}", f"{WORD}{number}x")
    world.search("cat")
    for point in range(1, 99):
        close(world)
        age(world, f"cat {point}")
        done = world.run("ctx-sweep", env=injecting(FAULT=fault, FAULT_AT=point * 3), status=None)
        world.prompt("in use")
        with database(world) as db:
            stays = db.execute("UPDATE items SET used = time WHERE used = 1").rowcount
        sweep(world, 2 * DAY if point % 2 else -2 * DAY)
        assert bool(world.holders(f"{WORD}{point}x")) == bool(stays), point
        if done.returncode == 0:
            break
    assert point > 5
