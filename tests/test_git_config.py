"""Indexing takes the user's list of ignored files from where git takes it."""
import getpass
import os
import random
import subprocess

import pytest
from test_index import indexed, write

NAMES = {"a", "b", "c"}


def names(name):
    return f"[core]\n\texcludesFile = ~/hide-{name}\n"


@pytest.fixture(autouse=True)
def lists(world):
    write(world.project, dict.fromkeys(NAMES, "text"))
    write(world.home, {f"hide-{name}": name for name in NAMES})
    write(world.home, {"more": names("b")})


def left_by_git(world, top):
    """None if git refuses its settings."""
    done = subprocess.run(["git", "ls-files", "--others", "--exclude-standard"], cwd=top,
                          env=world.env, capture_output=True, text=True)
    return None if done.returncode else set(done.stdout.split())


def hidden(world, top=None):
    top = top or world.project
    left = indexed(world, top)
    assert left == left_by_git(world, top)
    return "".join(sorted(NAMES - left))


@pytest.mark.parametrize("text", [
    "\ufeff[core]\r\n\texcludesFile = ~/hide-a\r\n",
    "[CORE] EXCLUDESFILE=~/hide-a",
    '[core]\nexcludesFile = "~/hide"-a  ; was: ~/hide-b\n# excludesFile = ~/hide-c\n',
    "[core]\nexcludesFile = ~/hi\\\nde-a\n",
    '[core]\nexcludesFile = ~/hide-a\n[core "x"]\nexcludesFile = ~/hide-b\n',
    '[alias]\nx = "!echo \\"[core]\\" # \\\n excludesFile = ~/hide-b"\n' + names("a"),
    "[include]\npath = more\npath = absent\n" + names("a"),
    "[core]\nexcludesFile = ../home/hide-a\n",
])
def test_settings_as_users_write_them(world, text):
    write(world.home, {".gitconfig": text})
    assert hidden(world) == "a"


def test_a_list_may_be_named_from_a_user_s_home(world):
    user = f"~{getpass.getuser()}"
    if not os.access(os.path.expanduser(user), os.X_OK):
        pytest.skip("needs an account with a home")
    way = os.path.relpath(world.home, os.path.realpath(os.path.expanduser(user)))
    write(world.home, {".gitconfig": f"[core]\nexcludesFile = {user}/{way}/hide-a\n"})
    assert hidden(world) == "a"


@pytest.mark.parametrize("condition, holds", [
    ("gitdir:{folder}/", True), ("gitdir:{folder}/project/.git", True), ("gitdir:project/", True),
    ("gitdir:{folder}/project", False), ("gitdir:{folder}/project/.git/", False),
    ("gitdir:~/", False), ("gitdir:./", False), ("gitdir:/", True), ("gitdir:pro*/.git", True),
    ("gitdir:PROJECT/", False), ("gitdir/i:PROJECT/", True),
    ("onbranch:topic/x", True), ("onbranch:topic/", True), ("onbranch:t*", False),
    ("hasconfig:remote.*.url:https://example.invalid/**", True),
    ("hasconfig:remote.*.url:https://example.invalid/*", False), ("unknown:x", False),
])
def test_a_conditional_include(world, condition, holds):
    world.git("symbolic-ref", "HEAD", "refs/heads/topic/x")
    world.git("remote", "add", "origin", "https://example.invalid/team/shop.git")
    condition = condition.format(folder=world.folder)
    write(world.home, {".gitconfig": names("a") + f'[includeIf "{condition}"]\npath = more\n'})
    assert hidden(world) == ("b" if holds else "a")


def test_each_scope_overrides_the_wider_ones(world):
    world.env["GIT_CONFIG_SYSTEM"] = str(world.home / "more")
    assert hidden(world) == "b"
    world.env["GIT_CONFIG_NOSYSTEM"] = "1"
    assert hidden(world) == ""
    write(world.home, {".config/git/config": names("a")})
    assert hidden(world) == "a"
    write(world.home, {".gitconfig": names("c")})
    assert hidden(world) == "c"
    world.env["GIT_CONFIG_GLOBAL"] = str(world.home / "more")
    assert hidden(world) == "b"
    world.git("config", "core.excludesFile", "~/hide-a")
    assert hidden(world) == "a"
    world.git("config", "extensions.worktreeConfig", "true")
    world.git("config", "--worktree", "core.excludesFile", "~/hide-c")
    assert hidden(world) == "c"


@pytest.mark.parametrize("text, cause", [
    ('[core]\n\nexcludesFile = "~/hide-a\n', ".gitconfig, line 3"),
    ("[include]\npath = .gitconfig\n", "files are included"),
])
def test_nothing_is_indexed_under_settings_that_git_refuses(world, text, cause):
    write(world.home, {".gitconfig": text})
    assert cause in world.cli("index", ".", status=1).err and not world.search("text")


@pytest.mark.parametrize("seed", range(4))
def test_damaged_settings_are_read_as_git_reads_them(world, seed):
    rng = random.Random(seed)
    pieces = ["\n", "\r\n", " ", "\t", '"', '""', "\\", "\\\n", "\\n", "#", ";", "=", "[", "]", "."]
    for _ in range(15):
        text = names("a") + '[x "y"] z\n' + names("b")
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(pieces) + text[at:]
        write(world.home, {".gitconfig": text})
        theirs = left_by_git(world, world.project)
        if theirs is not None:
            assert indexed(world, world.project) == theirs, text
