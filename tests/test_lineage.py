"""Which history a repository gets at a path that has one."""
import shutil

import pytest

import past_sessions


def texts(world):
    return [event["text"] for event in world.log()]


def commit(world, message, *options, cwd=None):
    world.git("commit", "--allow-empty", "-m", message, *options, cwd=cwd)


def work(world):
    world.prompt("old")
    world.end()
    world.settle()


def replace(world, *git):
    shutil.rmtree(world.project)
    world.git(*git, world.project, cwd=world.folder)


def publish(world):
    world.git("clone", "--bare", world.project, world.folder / "remote")
    return f"file://{world.folder}/remote"


@pytest.mark.parametrize("commits", [False, True])
def test_an_unrelated_repository_starts_afresh(world, commits):
    if commits:
        commit(world, "one")
    work(world)
    replace(world, "init")
    if commits:
        commit(world, "another")
    assert "old" not in world.start(session="s2").split()
    world.prompt("new", session="s2")
    assert texts(world) == ["new"]
    assert len(world.records("projects")) == 2


@pytest.mark.parametrize("kind", ["sha1", "sha256"])
@pytest.mark.parametrize("options", [[], ["--depth", "1"]])
def test_a_clone_gets_the_history_even_after_another_had_the_path(world, kind, options):
    replace(world, "init", f"--object-format={kind}")
    commit(world, "one")
    commit(world, "two")
    work(world)
    url = publish(world)
    replace(world, "init")
    world.prompt("new", session="s2")
    replace(world, "clone", *options, url)
    assert texts(world) == ["old"]


def test_a_first_commit_in_a_session_that_never_ends_is_noted(world):
    world.prompt("old")
    commit(world, "one")
    world.command("git commit -m one")
    replace(world, "clone", publish(world))
    assert texts(world)[0] == "old"


def test_a_rewritten_root_changes_nothing(world):
    commit(world, "one")
    work(world)
    commit(world, "other", "--amend")
    world.git("reflog", "expire", "--expire=now", "--all")
    world.git("gc", "--prune=now")
    assert texts(world) == ["old"]
    replace(world, "clone", publish(world))
    assert texts(world) == ["old"]


def test_the_same_origin_counts_however_it_is_spelled_and_is_not_stored(world):
    world.git("remote", "add", "origin", "https://me:hunter2@Example.invalid/a/b.git")
    work(world)
    replace(world, "init")
    world.git("remote", "add", "origin", "git@example.invalid:a/b")
    assert texts(world) == ["old"]
    assert world.holders("hunter2") == []


def test_an_empty_repository_that_is_restored_from_a_copy_keeps_its_history(world):
    work(world)
    shutil.copytree(world.project.rename(world.folder / "away"), world.project)
    assert texts(world) == ["old"]


def test_a_project_with_no_lineage_takes_that_of_the_first_repository_seen(world):
    work(world)
    (world.store / "lineage.json").unlink()
    assert texts(world) == ["old"]
    replace(world, "init")
    assert texts(world) == []


def test_relink_takes_the_earlier_project(world):
    world.cli("config", "--project", "keep", "true")
    work(world)
    replace(world, "init")
    world.prompt("new", session="s2")
    assert world.cli("config", "--project", "keep").out == "false\n"
    world.cli("relink", ".")
    assert sorted(texts(world)) == ["new", "old"]
    assert world.cli("config", "--project", "keep").out == "true\n"
    assert len(world.records("projects")) == 1


def test_the_earlier_project_expires_by_itself(world):
    work(world)
    replace(world, "init")
    world.prompt("new", session="s2")
    world.cli("config", "--project", "keep", "true")
    world.sweep(days=15)
    assert len(world.records("projects")) == 1
    assert texts(world) == ["new"]


def test_import_gives_earlier_sessions_to_the_earlier_project(world):
    work(world)
    replace(world, "init")
    world.prompt("new", session="s2")
    past_sessions.write(world.folder / "past.jsonl", past_sessions.claude_code(world.project))
    world.cli("import", world.folder / "past.jsonl")
    assert texts(world) == ["new"]
    assert world.holders("wombat")
