"""The note that an earlier session hit an error, and fixed it."""
import json
import shutil
import sqlite3
import subprocess
import sys

import pytest

from harness import BIN, REF

ERROR = "/home/a/src/lexer.c:12:5: error: unknown type name 'wombat_t'"


def fix(world, error=ERROR, files=("src/types.h",)):
    world.command("make", error, 2, session="old")
    for name in files:
        world.edit(name, new="typedef int wombat_t;", session="old")
    world.command("make 2>&1", session="old")


def note(world, error=ERROR, **fields):
    return (world.command("make", error, 2, **fields) or {}).get("additionalContext")


def test_the_note_says_when_which_files_and_where_to_read(world):
    fix(world)
    text = note(world)
    assert "just now" in text and "src/types.h" in text
    failure, edit = REF.findall(text)
    assert ERROR in world.show(failure) and "typedef int" in world.show(edit)


def test_long_names_stay_within_300_bytes(world):
    fix(world, files=[f"{'目录' * 30}/{number}.c" for number in range(6)])
    assert len(note(world).encode()) <= 300 and note(world, session="s2").endswith(").")


def test_it_comes_once_per_error_and_session(world):
    fix(world)
    assert note(world) and not note(world)
    world.end()
    world.start("resume")
    assert not note(world) and note(world, session="s2")


def test_an_error_that_comes_again_is_not_looked_up_again(world):
    hook = shutil.copy(BIN / "ctx-capture", world.folder)
    (world.folder / "ctx-brief").write_text(f"#!/bin/sh\necho >>'{world.folder}/asked'\n")
    (world.folder / "ctx-brief").chmod(0o700)
    payload = world.payload("PostToolUseFailure", tool_name="Bash", tool_input={"command": "make"},
                            error=f"Exit code 2\n{ERROR}")
    for _ in range(3):
        world.run(hook, "claude-code", input=json.dumps(payload).encode())
    assert (world.folder / "asked").read_text() == "\n"


@pytest.mark.parametrize("old, new, same", [
    (ERROR, "/srv/b/src/lexer.c:40:1: error: unknown type name 'wombat_t'", True),
    ("TypeError: <Lexer at 0x7f01> has no read_all", "TypeError: <Lexer at 0x55aa> has no read_all",
     True),
    ("a.ts(3,1): error TS2304: Cannot find name 'Koala'.",
     "a.ts(9,12): error TS2304: Cannot find name 'Koala'.", True),
    (ERROR, ERROR.replace("wombat", "koala"), False),
    ("ModuleNotFoundError: No module named 'yaml'", "ModuleNotFoundError: No module named 'toml'",
     False),
])
def test_the_error_must_be_the_same_but_for_its_place(world, old, new, same):
    fix(world, old)
    assert bool(note(world, new)) == same


@pytest.mark.parametrize("error", [
    "SyntaxError: invalid syntax", "1 failed", "AssertionError: 1 != 2", "Segmentation fault",
    "IndexError: list index out of range", "make: *** [Makefile:3: all] Error 1",
    "FAILED tests/test_a.py::test_b", "error: could not compile `app` due to 2 previous errors",
])
def test_generic_errors_give_no_note(world, error):
    fix(world, error)
    assert not note(world, error)


@pytest.mark.parametrize("then", [[], ["make | tail -1"], ["make docs"]])
def test_an_error_that_was_not_shown_fixed_gives_no_note(world, then):
    world.command("make", ERROR, 2, session="old")
    world.edit("a.c", session="old")
    for command in then:
        world.command(command, session="old")
    assert not note(world)


@pytest.mark.parametrize("before, after", [("echo pass > try.py", "ls"), ("ls", "rm try.py")])
def test_a_throwaway_script_gives_no_note(world, before, after):
    world.command("python try.py", ERROR, 1, session="old")
    world.edit("a.py", session="old")
    for command in before, "python try.py", after:
        world.command(command, session="old")
    assert not note(world)


def test_a_pass_without_edits_gives_no_note(world):
    fix(world, files=())
    assert not note(world)


def test_only_edits_between_the_last_failure_and_the_pass_are_named(world):
    world.command("make", ERROR, 2, session="old")
    world.edit("in_vain.c", session="old")
    fix(world)
    world.edit("afterwards.c", session="old")
    assert "edits to src/types.h (" in note(world)


def test_a_session_is_not_told_of_its_own_fix_or_of_another_project(world):
    fix(world)
    assert not note(world, session="old") and not note(world, cwd=world.repository("other"))


@pytest.mark.parametrize("scope", [("--session", "old"), ("--source", "make"), ("--project",)])
def test_nothing_purged_comes_back(world, scope):
    fix(world)
    world.cli("purge", "--yes", *scope)
    assert not note(world)


def test_session_state_holds_no_captured_text(world):
    fix(world)
    assert note(world)
    state = "".join(path.read_text() for path in (world.root / "sessions").iterdir())
    assert "wombat" not in state and "types.h" not in state


def test_a_locked_database_is_read_without_waiting(world):
    fix(world)
    world.log()
    database = sqlite3.connect(world.store / "context.db")
    database.execute("BEGIN EXCLUSIVE")
    assert note(world)
    database.close()


def test_it_has_a_switch(world):
    fix(world)
    world.cli("config", "seen_before", "false")
    assert not note(world)


@pytest.mark.skipif(sys.platform != "linux", reason="uses ldd")
def test_capture_does_not_load_sqlite():
    assert b"sqlite" not in subprocess.check_output(["ldd", BIN / "ctx-capture"])
