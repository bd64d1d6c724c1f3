"""Which project an event belongs to."""
import json
import os
import shutil
import stat

import pytest


def projects(world):
    return sorted(path.name for path in world.root.glob("projects/*"))


def texts(world, **more):
    return [event["text"] for event in world.log(**more)]


def test_root_subfolder_worktree_and_symlink_are_one_project(world):
    world.git("commit", "--allow-empty", "-m", "first")
    world.git("worktree", "add", world.folder / "linked")
    (world.project / "sub").mkdir()
    (world.folder / "alias").symlink_to(world.project)
    places = [world.project, world.project / "sub", world.folder / "linked", world.folder / "alias"]
    for number, place in enumerate(places):
        world.prompt(f"from {number}", session=f"s{number}", cwd=place)
    assert len(projects(world)) == 1
    assert [os.path.basename(event["worktree"]) for event in world.log(cwd=places[2])] == [
        "project", "project", "linked", "project"]


def test_the_payload_wins_over_the_working_folder(world):
    other = world.repository("other")
    world.prompt("there", cwd=other)
    assert texts(world, cwd=other) == ["there"]
    assert texts(world) == []


def test_repositories_with_like_names_are_apart(world):
    for number, name in enumerate(["t/a-b", "t/a/b", "x/app", "y/app"]):
        world.prompt(name, session=f"s{number}", cwd=world.repository(name))
    assert len(projects(world)) == 4


def test_a_session_stays_with_the_project_it_started_in(world):
    world.start()
    world.command("ls", cwd=world.tmp)
    assert texts(world) == ["ls"]


@pytest.mark.parametrize("kind", ["sha256", "worktreeConfig"])
def test_unusual_repositories_are_found(world, kind):
    repository = world.repository("new", *(["--object-format=sha256"] if kind == "sha256" else []))
    world.git("config", "core.repositoryformatversion", "1", cwd=repository)
    if kind == "worktreeConfig":
        world.git("config", "extensions.worktreeConfig", "true", cwd=repository)
    (repository / "sub").mkdir()
    world.prompt("deep", cwd=repository / "sub")
    assert texts(world, cwd=repository) == ["deep"]


def test_a_folder_that_becomes_a_repository_is_not_taken_from_the_cache(world):
    (world.project / "sub").mkdir()
    world.start(cwd=world.project / "sub")
    world.prompt("outer", session="s2", cwd=world.project / "sub")
    world.git("init", cwd=world.project / "sub")
    world.prompt("inner", session="s3", cwd=world.project / "sub")
    assert texts(world) == ["outer"]
    assert texts(world, cwd=world.project / "sub") == ["inner"]


def test_a_folder_whose_name_is_not_utf8_is_one_project(world):
    place = world.repository(os.fsdecode(b"caf\xe9"))
    for text in "one", "two":
        payload = json.dumps(world.payload("UserPromptSubmit", cwd=".", prompt=text))
        world.run("ctx-capture", "claude-code", input=payload, cwd=place)
    assert texts(world, cwd=place) == ["one", "two"]


def test_relink_joins_the_old_history_to_the_new(world):
    world.command("make", "built before the move")
    world.cli("config", "--project", "keep", "true")
    world.end()
    world.settle()
    old = world.project
    moved = world.project = old.rename(world.folder / "moved")
    world.prompt("after", session="s2", cwd=moved)
    world.cli("relink", old, cwd=moved)
    assert texts(world, cwd=moved) == ["make", "after"]
    assert world.search("built", "--scope", "worktree", cwd=moved)
    assert world.cli("config", "--project", "keep", cwd=moved).out == "true\n"
    assert len(projects(world)) == 1


def test_relink_refuses_a_repository_that_is_still_there(world):
    world.prompt("mine")
    other = world.repository("other")
    assert "still exists" in world.cli("relink", world.project, cwd=other, status=1).err
    assert texts(world) == ["mine"]


def test_a_session_changes_nothing_in_the_repository(world):
    def snapshot():
        return {path: path.stat().st_mtime_ns for path in world.project.rglob("*")}
    before = snapshot()
    world.start()
    world.command("make", "boom", 2)
    world.start("compact")
    world.server().call("ctx_search", queries=["boom"])
    world.end()
    world.settle()
    assert snapshot() == before


@pytest.mark.parametrize("umask", [0, 0o277])
def test_files_are_private_whatever_the_umask(world, umask):
    world.send(world.payload("SessionStart", source="startup"), umask=umask)
    world.send(world.payload("UserPromptSubmit", prompt="hello"), umask=umask)
    world.cli("config", "keep", "true", umask=umask)
    assert world.search("hello", umask=umask)
    world.settle()
    for path in [world.root, *world.root.rglob("*")]:
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600), path


def test_deleting_the_folder_under_a_live_session_only_clears_it(world):
    world.start()
    world.prompt("before")
    server = world.server()
    assert "before" in server.call("ctx_search", queries=["before"])
    world.settle()
    shutil.rmtree(world.store)
    world.prompt("afterwards")
    assert "afterwards" in server.call("ctx_search", queries=["afterwards"])
    assert texts(world) == ["afterwards"]


@pytest.mark.parametrize("env, place", [
    ({"CONTEXT_MODE_DIR": "@/a", "CONTEXT_MODE_DATA_DIR": "@/b"}, "a"),
    ({"CONTEXT_MODE_DIR": " ", "CONTEXT_MODE_DATA_DIR": "~/b"}, "home/b"),
    ({"CONTEXT_MODE_DATA_DIR": "../c"}, "c"),
])
def test_variables_move_the_root(world, env, place):
    world.prompt("hello", env={k: v.replace("@", str(world.folder)) for k, v in env.items()})
    assert list((world.folder / place).glob("projects/project-*"))
    assert not world.root.exists()


@pytest.mark.parametrize("value", ["data", "~/data"])
def test_a_root_that_is_not_absolute_is_refused(world, value):
    env = {"CONTEXT_MODE_DIR": value}
    assert "absolute" in world.cli("log", env=env, status=1).err
    world.prompt("hello", env=env)
    assert [path.name for path in world.project.iterdir()] == [".git"]


def test_a_session_id_cannot_name_a_file_elsewhere(world):
    world.start(session="../../../escaped")
    world.prompt("hello", session="../../../escaped")
    assert not list(world.folder.rglob("*escaped*"))
    assert world.log()[0]["session"] == "../../../escaped"
