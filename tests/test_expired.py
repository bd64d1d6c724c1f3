"""The trace that an expired project leaves."""
import json
import time

import pytest


def day(days):
    return time.strftime("%Y-%m-%d", time.localtime(time.time() + days * 86400 + 1))


def tells(text):
    return f"expired on {day(15)}" in text and "import" in text and "keep" in text


@pytest.fixture
def expired(world):
    world.prompt("the zqxjkv plan")
    world.cli("index", "-", "--source", "wvbnmq", input="a zqxjkv note")
    world.end()
    world.settle()
    world.ref = world.log()[0]["ref"]
    assert [action["rule"] for action in world.sweep(days=15)] == ["project_days"]
    return world


def test_the_trace_holds_no_text(expired):
    assert not expired.holders("zqxjkv") and not expired.holders("wvbnmq")
    assert "1 event and 1 item" in expired.cli("projects").out
    assert expired.records("projects") == []


@pytest.mark.parametrize("command", ["search zqxjkv", "log", "projects", "doctor"])
def test_a_command_says_when_it_went(expired, command):
    assert tells(expired.cli(*command.split(), status=None).out)


def test_a_search_for_a_program_says_it_beside_its_output(expired):
    done = expired.cli("search", "zqxjkv", "--json")
    assert done.out == "" and tells(done.err)


def test_a_model_is_told_once_for_all_its_queries(expired):
    reply = expired.server().call("ctx_search", queries=["zqxjkv", "plan"])
    assert tells(reply) and reply.count("expired") == 1


def test_a_ref_from_before_says_why_it_is_gone(expired):
    assert tells(expired.cli("show", expired.ref, status=1).err)


def test_only_the_next_session_is_told(expired):
    assert "expired" not in expired.start(session="s2", cwd=expired.repository("other"))
    assert "expired" not in str(expired.hook("SubagentStart", session="s3", agent_id="a"))
    line = expired.start(session="s3").splitlines()[-1]
    assert tells(line) and len(line) < 220
    assert "expired" not in expired.start(session="s4")


def test_after_new_work_only_a_search_without_hits_says_it(expired):
    expired.start(session="s2")
    expired.prompt("fresh words", session="s2")
    assert "expired" not in expired.cli("search", "fresh").out
    assert tells(expired.cli("search", "zqxjkv").out)


def test_a_project_that_held_nothing_leaves_no_trace(world):
    world.start()
    world.end()
    world.settle()
    assert world.sweep(days=15) and not list(world.root.glob("expired/*"))


@pytest.mark.parametrize("way", ["here", "by key", "after new work"])
def test_a_project_purge_removes_the_trace(expired, way):
    key = next(expired.root.glob("expired/*")).name
    if way == "after new work":
        expired.prompt("fresh", session="s2")
    expired.cli("purge", "--project", *[key] * (way == "by key"), "--yes",
                cwd=expired.home if way == "by key" else None)
    assert not list(expired.root.glob("expired/*"))


def test_a_purge_that_is_not_confirmed_leaves_the_trace(expired):
    expired.server().call("ctx_purge", project=True, confirm=False)
    assert list(expired.root.glob("expired/*"))


@pytest.mark.parametrize("told, stays, goes", [(False, 410, 420), (True, 29, 31)])
def test_a_trace_goes_in_time(expired, told, stays, goes):
    if told:
        expired.cli("config", "--project", "keep", "true")
        expired.start(session="s2")
        expired.settle()
    expired.sweep(days=stays)
    assert list(expired.root.glob("expired/*"))
    expired.sweep(days=goes)
    assert not list(expired.root.glob("expired/*"))


def test_only_the_latest_traces_stay_and_other_files_are_left_alone(expired):
    path, = expired.root.glob("expired/*")
    trace = json.loads(path.read_text())
    for number in range(250):
        older = {**trace, "key": f"old-{number}", "time": trace["time"] - 1 - number}
        path.with_name(older["key"]).write_text(json.dumps(older))
    path.with_name("theirs").write_text("{}")
    expired.sweep()
    assert {file.name for file in path.parent.iterdir()} == {
        path.name, "theirs", *(f"old-{number}" for number in range(199))}
