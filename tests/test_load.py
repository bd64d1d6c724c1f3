"""Many writers beside servers, purges and the sweeper, and a store that outgrows its limit."""
import concurrent.futures
import json
import os
import random
import signal
import subprocess

import pytest
from faults import scenarios
from faults.injector import THOROUGH, choose, injecting, trace
from faults.scenarios import BULKY, DOOMED, texts
from harness import BIN, REF

WRITERS = 32
EVENTS = 500 if THOROUGH else 12
# SQLite starts its WAL again at 4 MB, or a little later if a reader is in the way.
WAL_MAX = 8 << 20


def test_every_event_is_stored_once_beside_servers_purges_and_the_sweeper(world):
    def write(writer):
        for number in range(EVENTS):
            world.command(f"w{writer} {number}", f"out {writer} {number}", session=f"s{writer}")

    def search():
        searcher.call("ctx_search", queries=["out"])

    def index():
        indexer.call("ctx_index", content=f"note {next(world.ids)}", source="note")

    def purge():
        world.prompt(DOOMED, session="doomed")
        world.cli("purge", "--session", "doomed", "--yes")

    def sweep():
        world.run("ctx-sweep", "--drain", "--project", world.store.name)
        assert [action["rule"] for action in world.sweep(days=99)] == ["live"]

    def repeat(work):
        largest = 0
        while not largest or not all(writer.done() for writer in writers):
            work()
            largest = max(largest, 1, (world.store / "context.db-wal").stat().st_size)
            concurrent.futures.wait(writers, 0.05)
        return largest

    world.prompt("first")
    searcher, indexer = world.server(), world.server()
    search()
    with concurrent.futures.ThreadPoolExecutor(WRITERS + 4) as pool:
        writers = [pool.submit(write, writer) for writer in range(WRITERS)]
        others = [pool.submit(repeat, work) for work in (search, index, purge, sweep)]
        for writer in writers:
            writer.result()
        largest = max(other.result() for other in others)
    print(f"largest WAL: {largest} bytes")
    assert sorted(texts(world)) == sorted(
        ["first", *(f"w{w} {n}" for w in range(WRITERS) for n in range(EVENTS))])
    assert world.errors() == "" and not world.holders(DOOMED)
    # A purge passes the index through it, and then the whole database.
    assert largest < WAL_MAX + 2 * (world.store / "context.db").stat().st_size


@pytest.mark.parametrize("kind", [scenarios.DrainFirst, scenarios.Index, scenarios.Repair,
                                  scenarios.Purge, scenarios.SweepItems])
def test_hooks_finish_while_another_program_is_stopped_with_its_locks(world, kind):
    scenario = kind(world)
    numbers = choose(trace(scenario), kind.__name__, 4, 100)
    program, *args = scenario.command
    for number in numbers:
        scenario.restore()
        other = subprocess.Popen([BIN / program, *args], cwd=world.project,
                                 stdout=subprocess.DEVNULL,
                                 env={**world.env, **injecting(FAULT="stop", FAULT_AT=number)})
        try:
            assert os.WIFSTOPPED(os.waitpid(other.pid, os.WUNTRACED)[1])
            assert world.hook("PreToolUse", tool_name="Read", tool_input={}, session="new") is None
            world.prompt("meanwhile", session="new")
            digest = world.command("make more", BULKY, session="new")
            assert world.errors() == "", number
            other.send_signal(signal.SIGCONT)
            assert other.wait(60) == 0
        finally:
            other.kill()
        logged = scenario.check_kept(["meanwhile", "make more"])
        assert logged == ["meanwhile", "make more"], number
        assert world.show(REF.search(json.dumps(digest))[0]) == BULKY
    print(f"stop: {len(numbers)} points")


def test_a_session_resumes_with_its_brief_while_the_sweeper_is_stopped(world):
    scenario = scenarios.SweepItems(world)
    number = 1 + next(place for place, point in enumerate(trace(scenario)) if point[0] == "rename"
                      and "events" in point[1])
    scenario.restore()
    (world.root / "last-sweep").touch()
    sweeper = subprocess.Popen([BIN / "ctx-sweep"], stdout=subprocess.DEVNULL,
                               env={**world.env, **injecting(FAULT="stop", FAULT_AT=number)})
    try:
        assert os.WIFSTOPPED(os.waitpid(sweeper.pid, os.WUNTRACED)[1])
        assert "kept indexed" in world.start("resume", session="kept")
    finally:
        sweeper.kill()
        sweeper.wait()


def test_a_sweep_gives_back_both_space_and_files(world):
    def usage():
        files = [path for path in world.root.rglob("*") if path.is_file()]
        return sum(path.stat().st_blocks * 512 for path in files), len(files)

    sessions, limit = (1000, 10) if THOROUGH else (40, 1)
    rng = random.Random(1)
    words = [rng.randbytes(4).hex() for _ in range(2000)]
    world.cli("config", "project_mb", limit)
    for session in range(sessions):
        lines = (" ".join(rng.choices(words, k=10)) + "\n" for _ in range(100_000 // 90))
        world.command(f"run {session}", "".join(lines), session=f"s{session}")
    world.settle()
    assert len(world.log()) == sessions
    size, files = usage()
    # Each session's host was this process. With another start time, it has gone.
    for state in (world.root / "sessions").iterdir():
        state.write_text(json.dumps({**json.loads(state.read_text()), "started": 1}))
    assert [action["rule"] for action in world.sweep()] == ["project_mb"]
    print(f"{size} bytes in {files} files, then {usage()}")
    assert usage()[0] < size / 2 and usage()[1] < 12 < files
    assert len(world.log()) == sessions
