"""Failing calls, full and read-only disks, damaged files, and clocks that jump."""
import json
import os
import random
import re
import shutil
import subprocess
import sys

import pytest
from faults import scenarios
from faults.disk import mounted
from faults.injector import THOROUGH, clock, each_case
from faults.scenarios import DOOMED, SCENARIOS, close_sessions, holders, texts

DAY = 86400
CAUSES = {"fail": "Input/output error|disk I/O error",
          "fill": "No space left on device|disk is full",
          "starve": "out of memory|Cannot allocate memory"}


@pytest.mark.parametrize("fault", CAUSES)
@pytest.mark.parametrize("kind", SCENARIOS)
def test_a_failed_call_is_reported_and_loses_nothing(world, kind, fault):
    def check(done):
        if kind.is_hook:
            assert done.returncode == 0
            assert not done.out or "hookSpecificOutput" in json.loads(done.out)
        elif done.returncode:
            assert done.returncode == 1
            assert re.search(f"{CAUSES[fault]}|{kind.other_cause}", done.err)
        scenario.check(done)

    scenario = kind(world)
    scenario.can_log = fault != "fill"
    each_case(scenario, fault, check)


@pytest.fixture
def small_disk(world):
    """Puts the root on a file system of 2 MB, in a private mount namespace. Gives `mount`."""
    with mounted(world, "size=2m") as mount_point:
        # The options that it has now name an owner whom the namespace does not know.
        yield lambda options: world.run(shutil.which("mount"), "--options-mode", "ignore",
                                        "-o", options, mount_point)


def fill(world):
    with pytest.raises(OSError), open(world.root / "filler", "wb", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))


@pytest.mark.parametrize("trouble, cause", [("full", "No space left|disk is full"),
                                            ("read-only", "Read-only file system")])
def test_a_disk_that_takes_no_writes_can_still_be_searched(world, small_disk, trouble, cause):
    scenario = scenarios.Purge(world)
    fill(world) if trouble == "full" else small_disk("remount,ro")
    found = world.cli("search", "kept")
    assert "kept indexed" in found.out
    assert "went well" in world.show(next(iter(scenario.outputs)))
    assert world.command("unstored", random.Random(1).randbytes(9000).hex("\n", 20)) is None
    assert re.search(cause, world.run(*scenario.command, status=1).err)

    (world.root / "filler").unlink() if trouble == "full" else small_disk("remount,rw")
    assert scenario.check_kept(scenario.doomed) == scenario.doomed
    world.run(*scenario.command)
    assert not holders(world, DOOMED) and not scenario.check_kept(scenario.doomed)


def test_an_idle_project_is_swept_off_a_full_disk(world, small_disk):
    scenarios.Scenario(world)
    close_sessions(world)
    fill(world)
    assert [action["rule"] for action in world.sweep(days=15)] == ["project_days"]
    assert not list(world.root.glob("projects/*"))


def damage(rng, path):
    data = bytearray(path.read_bytes())
    at = rng.randrange(len(data))
    way = rng.choice(["bits", "heads", "zeros", "noise", "copy", "cut"])
    page = at - at % 4096
    if way == "bits":
        used = [place for place in rng.choices(range(len(data)), k=400) if data[place]]
        for place in used[:rng.choice([1, 5, 30])]:
            data[place] ^= 1 << rng.randrange(8)
    elif way == "heads":
        data[min(page + rng.randrange(16), len(data) - 1)] = rng.randrange(256)
    elif way == "cut":
        del data[at:]
    else:
        source = rng.randrange(0, len(data), 4096)
        data[page:page + 4096] = {"zeros": bytes(4096), "noise": rng.randbytes(4096),
                                  "copy": data[source:source + 4096]}[way]
    path.write_bytes(data)
    return way


@pytest.mark.parametrize("name, cases", [("context.db", 600), ("journal/events", 60)])
def test_damage_never_crashes_or_hangs_a_program(world, name, cases):
    scenario = scenarios.Purge(world)
    ref = next(iter(scenario.outputs))
    commands = [["log"], ["search", "kept build"], ["show", ref], ["export"], ["stats"],
                ["resume", "--session", "kept"], scenario.command[1:], ["search", "kept"]]
    (scenario.snapshot / ".context-mode/last-sweep").touch()
    for seed in range(cases if THOROUGH else cases // 60 + 2):
        rng = random.Random(seed)
        scenario.restore()
        way = damage(rng, world.store / name)
        for command in rng.sample(commands, 4):
            done = world.cli(*command, status=None)
            assert done.returncode == 0 or (done.returncode == 1 and done.err), (seed, way, command)
        world.start("resume", session="kept")
        assert not re.search("Segmentation|Bus error|Abort|gave up", world.errors()), (seed, way)


def test_damage_that_a_purge_meets_does_not_keep_its_text(world):
    scenario = scenarios.Purge(world)
    scenarios.wipe_table(world, "spellings")
    world.run(*scenario.command)
    assert not holders(world, DOOMED[2:]) and not scenario.check_kept(scenario.doomed)


def test_a_project_purge_takes_a_damaged_file_though_nothing_was_recovered(world):
    world.prompt(DOOMED)
    world.log()
    scenarios.wipe_table(world, "events")
    assert texts(world) == [] and holders(world, DOOMED)
    world.cli("purge", "--project", "--yes")
    assert not holders(world, DOOMED)


@pytest.mark.parametrize("part", ["..", ".", "journal", "lock", "context-mode.json", "../.."])
def test_a_session_goes_on_when_its_files_are_deleted(world, part):
    world.prompt("early")
    server = world.server()
    assert "early" in server.call("ctx_search", queries=["early"])
    path = (world.store / part).resolve()
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    world.prompt("later")
    assert "later" in server.call("ctx_search", queries=["later"])
    assert texts(world) == ["early"] * (part not in ("..", ".", "../..")) + ["later"]
    assert len(world.records("projects")) == 1 and world.errors() == ""


def test_a_session_goes_on_when_its_repository_is_deleted(world):
    world.prompt("early")
    key = world.store.name
    shutil.rmtree(world.project)
    world.send(world.payload("UserPromptSubmit", prompt=DOOMED), cwd=world.home)
    assert world.errors() == "" and holders(world, DOOMED)
    purged, = world.records("purge", "--project", key, "--yes", cwd=world.home)
    assert purged["events"] == 2


def test_a_process_that_has_a_dead_hosts_id_keeps_nothing_alive(world):
    world.prompt("one")
    state = world.root / "sessions/claude-code-s1"
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        state.write_text(json.dumps({**json.loads(state.read_text()), "pid": other.pid}))
        assert [action["rule"] for action in world.sweep(days=15)] == ["project_days"]
        other.communicate(b"\n")


@pytest.mark.parametrize("user", ["session", "server"])
def test_a_clock_that_jumps_ahead_takes_nothing_from_a_live_project(world, user):
    scenario = scenarios.Scenario(world)
    if user == "server":
        world.server().call("ctx_stats")
        close_sessions(world)
    actions = world.records(program="ctx-sweep", env=clock(400 * DAY))
    assert [action["rule"] for action in actions] == ["live"]
    scenario.check_kept()


def test_a_clock_that_jumps_back_makes_the_sweeper_take_nothing(world):
    scenario = scenarios.Scenario(world)
    close_sessions(world)
    assert world.records(program="ctx-sweep", env=clock(-400 * DAY)) == []
    scenario.check_kept()


@pytest.mark.parametrize("target", [("--session", "s1"), ("--source", "make"), ("--project",)])
@pytest.mark.parametrize("back", [30, 3600, 400 * DAY])
def test_a_clock_that_jumps_back_after_a_purge_loses_no_event(world, target, back):
    world.command("make", DOOMED)
    world.cli("purge", *target, "--yes")
    world.command("make", "afterwards", env=clock(-back))
    assert len(world.search("afterwards")) == 1 and not holders(world, DOOMED)


def test_a_purge_takes_events_from_a_clock_that_was_ahead(world):
    world.prompt(DOOMED, env=clock(400 * DAY))
    world.cli("purge", "--session", "s1", "--yes")
    assert texts(world) == [] and not holders(world, DOOMED)


def test_a_sweep_that_was_stamped_in_the_future_does_not_put_off_the_next(world):
    world.prompt("one")
    world.run("ctx-sweep")
    stamp = world.root / "last-sweep"
    ahead = stamp.stat().st_mtime + 400 * DAY
    os.utime(stamp, (ahead, ahead))
    world.start()
    world.settle()
    assert stamp.stat().st_mtime < ahead - 399 * DAY
