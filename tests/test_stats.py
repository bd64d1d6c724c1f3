"""Savings are net and honest."""
import json
import sqlite3

from harness import REF

LOG = "".join(f"compiling unit {n} of the project\n" for n in range(600))


def stats(world):
    return world.records("stats")[0]


def test_what_we_add_alone_is_a_loss(world):
    guidance = world.start()
    world.command("ls", "a b c")
    found = stats(world)["session"]
    assert found["offered"] == found["sent"] == 5
    assert -len(guidance) - 2 <= found["net"] <= -len(guidance)
    assert "-" in world.cli("stats").out.splitlines()[1]


def test_a_digest_saves_the_difference(world):
    digest = world.command("make", LOG)["updatedToolOutput"]["stdout"]
    found = stats(world)
    assert found["project"]["net"] == len(LOG) - len(digest.encode())
    assert (found["project"]["folds"], found["read_backs"]) == (1, 0)
    assert [row["name"] for row in found["tools"] + found["hosts"]] == ["Bash", "claude-code"]


def test_a_huge_output_saves_at_most_what_the_host_would_have_sent(world):
    digest = world.saved_command("make", LOG.encode() * 500)["updatedToolOutput"]["stdout"]
    read = world.server().call("ctx_read", ref=REF.search(digest)[0], lines="1:150")
    found = stats(world)
    assert found["project"]["net"] == 2300 - len(digest.encode()) - len(read.encode())
    assert found["read_backs"] == 1


def test_reading_back_through_the_shell_counts_too(world):
    world.command("make", LOG)
    before = stats(world)["project"]["net"]
    world.show(world.log()[0]["output"])
    after = stats(world)
    assert (after["project"]["net"], after["read_backs"]) == (before - len(LOG), 1)


def test_the_tool_list_and_failed_calls_count(world):
    world.prompt("hello")
    server = world.server()
    tools = json.dumps(server.request("tools/list")["result"]["tools"], separators=(",", ":"))
    server.call("ctx_read", failed=True, ref="nonsense")
    added = {row["name"]: row["added"] for row in stats(world)["tools"]}
    assert len(tools) <= 5000 and added["tool list"] > len(tools) and added["ctx_read"] > 0


def test_a_command_that_a_person_runs_saves_nothing(world):
    world.cli("run", "--", "seq", "9000")
    assert stats(world)["project"]["net"] == 0


def test_the_status_line_agrees_with_stats_before_and_after_the_drain(world):
    world.command("make", LOG)
    world.command("make", LOG + "x", session="s2")
    waiting = world.cli("statusline").out
    assert "in this session" in waiting and "1 digest\n" in waiting and waiting.count("\n") == 1
    assert f"{stats(world)['session']['net'] / 1000:.1f} KB" in waiting
    assert world.cli("statusline").out == waiting


def test_a_purge_takes_its_share_and_a_project_purge_all(world):
    world.start()
    world.command("make", LOG)
    world.start(session="s2")
    both = stats(world)
    world.cli("purge", "--session", "s1", "--yes")
    assert stats(world)["project"] == both["session"]
    world.cli("purge", "--project", "--yes")
    assert set(stats(world)["project"].values()) == {0}


def test_the_lifetime_outlives_a_swept_project(world):
    other = world.repository("other")
    world.command("make", LOG, cwd=other)
    world.end(cwd=other)
    world.settle()
    before = stats(world)["lifetime"]
    assert world.sweep(days=15) and stats(world)["lifetime"] == before and before["net"] > 0


def test_a_project_that_cannot_be_read_makes_totals_partial_and_is_not_touched(world):
    for name in "broken", "newer":
        place = world.repository(name)
        world.prompt("x", session=name, cwd=place)
        world.log(cwd=place)
    broken = next(world.root.glob("projects/broken-*/context.db"))
    broken.write_bytes(b"junk" * 999)
    database = sqlite3.connect(next(world.root.glob("projects/newer-*/context.db")))
    database.execute("PRAGMA user_version = 9")
    database.close()
    world.prompt("x")
    assert sorted(row["state"] for row in world.records("projects")) == ["damaged", "newer", "ok"]
    assert "partial" in world.server().call("ctx_stats") and broken.read_bytes() == b"junk" * 999
