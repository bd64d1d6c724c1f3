"""Being killed at any point, and the order of writes that bounds what a power cut can cost."""
import os
import signal
from pathlib import Path

import pytest
from faults import scenarios
from faults.injector import each_case, injecting, trace
from faults.scenarios import DOOMED, SCENARIOS, holders, leftovers
from harness import wait_for


@pytest.mark.parametrize("fault", ["kill", "tear"])
@pytest.mark.parametrize("kind", SCENARIOS)
def test_a_kill_loses_nothing_and_leaves_nothing(world, kind, fault):
    def check(done):
        assert done.returncode == -signal.SIGKILL
        scenario.check(done)

    scenario = kind(world)
    each_case(scenario, fault, check)


def first(points, call, ending, start=0):
    """The place of the first such call on a path that ends or whose name starts so."""
    return next(place for place, (name, path, _) in enumerate(points) if place >= start
                and name == call and (path.endswith(ending) or Path(path).name.startswith(ending)))


def unsynced(points):
    """The files with writes, and the folders with new or lost names, that a power cut may undo."""
    dirty = set()
    for call, path, second in points:
        if call in ("write", "truncate"):
            dirty.add(path)
        elif call == "sync":
            dirty.discard(path)
        else:
            dirty.add(os.path.dirname(path))
            if second and path in dirty:
                dirty.add(second)
    return dirty


def kill_at(scenario, place):
    scenario.restore()
    assert scenario.run(injecting(FAULT="kill", FAULT_AT=place + 1)).returncode < 0


@pytest.mark.parametrize("kind", [scenarios.DrainFirst, scenarios.Drain, scenarios.DrainLarge])
def test_nothing_leaves_the_journal_before_its_commit_is_synced(world, kind):
    points = trace(kind(world))
    name = "body-" if kind is scenarios.DrainLarge else "events-"
    before = points[:first(points, "unlink", name)]
    wal = str(world.store / "context.db-wal")
    assert ("write", wal, "") in before
    assert not {wal, str(world.store), str(world.store / "context.db")} & unsynced(before)


def test_a_new_project_is_on_disk_before_its_journal_is_emptied(world):
    points = trace(scenarios.DrainFirst(world))
    before = points[:first(points, "unlink", "events-")]
    for path in (world.store / "context-mode.json", world.store.parent, world.root, world.home):
        assert ("sync", str(path), "") in before


def test_a_commit_that_a_killed_drain_left_unsynced_is_synced_by_the_next(world):
    scenario = scenarios.Drain(world)
    points = trace(scenario)
    unlink = first(points, "unlink", "events-")
    assert points[unlink - 1][0] == "sync"
    kill_at(scenario, unlink - 1)
    scenario.restore = lambda: None
    points = trace(scenario)
    assert ("sync", str(world.store / "context.db-wal"), "") in points[
        :first(points, "unlink", "events-")]


def test_drained_segments_are_gone_for_good_before_a_purge_commits(world):
    points = trace(scenarios.Purge(world))
    commit = first(points, "write", "context.db-wal", first(points, "unlink", "events-"))
    assert str(world.store / "journal") not in unsynced(points[:commit])


def test_a_purge_that_has_answered_cannot_come_back(world):
    scenario = scenarios.Purge(world)
    (scenario.snapshot / world.store.relative_to(world.home) / "damaged-1.db").write_text(DOOMED)
    points = trace(scenario)
    assert not {str(world.store / name) for name in ("context.db", "context.db-wal", "journal")
                } & unsynced(points)
    assert ("sync", str(world.store), "") in points[first(points, "unlink", "damaged-"):]


def test_relink_syncs_the_copy_before_it_removes_the_original(world):
    points = trace(scenarios.Relink(world))
    before = points[:first(points, "rename", "before-")]
    assert not {str(world.store / "context.db-wal"), str(world.store.parent)} & unsynced(before)


@pytest.mark.parametrize("kind", [scenarios.Install, scenarios.Uninstall])
def test_each_settings_file_is_synced_before_its_rename_and_its_folder_after(world, kind):
    points = trace(kind(world))
    renames = [place for place, point in enumerate(points) if point[0] == "rename"]
    assert len(renames) > 1
    for place in renames:
        assert points[place - 1] == ("sync", points[place][1], "")
        assert ("sync", os.path.dirname(points[place][2]), "") == points[place + 1]


def test_a_large_database_is_erased_in_the_background_after_a_killed_purge(world):
    scenario = scenarios.Purge(world)
    points = trace(scenario)
    commit = first(points, "write", "context.db-wal", first(points, "unlink", "events-"))
    kill_at(scenario, first(points, "sync", "context.db-wal", commit))
    os.truncate(world.store / "context.db", 9 << 20)
    assert holders(world, DOOMED)
    assert not scenario.check_kept(scenario.doomed)
    wait_for(lambda: (world.store / "context.db").stat().st_size < 1 << 20)
    assert not world.holders(DOOMED)


@pytest.mark.parametrize("command", [("ctx-sweep",),
                                     ("context-mode", "purge", "--project", "--yes")])
def test_the_scratch_root_of_a_killed_doctor_goes_in_time(world, command):
    world.prompt("one")
    old, fresh, foreign = (world.root / f"doctor-{end}" for end in ("a" * 16, "b" * 16, "notes"))
    for folder in (old, fresh, foreign):
        (folder / "projects").mkdir(parents=True)
    for folder in (old, foreign):
        os.utime(folder, (1, 1))
    world.run(*command)
    assert sorted(world.root.glob("doctor-*")) == [fresh, foreign] and not leftovers(world)
