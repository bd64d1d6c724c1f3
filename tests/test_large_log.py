"""Filters, timelines and lists in a log too large to be gone through for each question.

The log is made here, so each test works out for itself what must be found.
"""
import json
import random
import shutil
from datetime import datetime, timezone

import pytest
from dashboard_client import Dashboard
from harness import World

EVENTS = 36_000
START = 1_700_000_000
MINUTE = 60


def iso(minute):
    return datetime.fromtimestamp(START + minute * MINUTE, timezone.utc).isoformat()


def make_event(project, number, **more):
    """Each has the word "common", and a text that no other has."""
    dice = random.Random(number)
    session = number // 400 * 2 + number % 2
    kind = "plan" if number % 3000 == 5 else dice.choice(["prompt", "command", "edit"])
    event = {
        "ref": f"e{number:011}", "minute": number, "kind": kind, "session": f"s{session:03}",
        "host": "pi" if session == 2 else "codex" if session % 5 == 4 else "claude-code",
        "failed": kind == "command" and number % 500 == 0,
        "subject": f"common {'plenty ' * (number % 3 == 0)}{'late ' * (number > 30_000)}x{number}",
    }
    if kind == "edit":
        path = f"old/deep/f{number % 7}.c" if number < 90 else f"src/f{number % 4000}.c"
        event.update(subject=f"{project}/{path}", detail=f"+{event['subject']}\n")
    return {**event, **more}


def import_events(world, events):
    def record(it):
        event = {key: it[key] for key in ("ref", "kind", "subject", "detail") if key in it}
        return {"type": "record", "time": iso(it["minute"]), "host": it["host"],
                "session": it["session"], "worktree": str(world.project),
                "event": {**event, "flags": int(it["failed"]), "exit_code": -1}}
    lines = [{"type": "context-mode-export", "version": 1, "project": str(world.project)},
             *map(record, events), {"type": "end", "lines": len(events) + 2}]
    path = world.folder / "export.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    world.cli("import", path)
    world.settle()


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("large"))
    events = [make_event(world.project, number) for number in range(1, EVENTS)]
    # An old session that is imported late.
    events[20_000:20_000] = [make_event(world.project, EVENTS + number, minute=-number,
                                        session="past", host="codex") for number in range(1, 50)]
    import_events(world, events)
    world.search("common")
    shutil.copytree(world.root, world.folder / "saved")
    return world, events


@pytest.fixture
def changing(made):
    world, events = made
    yield world, list(events)
    world.settle()
    shutil.rmtree(world.root)
    shutil.copytree(world.folder / "saved", world.root)


def refs(records):
    return [record["ref"] for record in records]


def in_time(events, passes):
    return refs(sorted(filter(passes, events), key=lambda event: event["minute"]))


def on_file(event, part):
    return event["kind"] == "edit" and part in event["subject"]


FEW = {
    "old host": (["--host", "pi"], lambda it: it["host"] == "pi"),
    "absent host": (["--host", "cursor"], lambda it: False),
    "old session": (["--session", "s001"], lambda it: it["session"] == "s001"),
    "before": (["--before", iso(60)], lambda it: it["minute"] < 60),
    "after": (["--after", iso(EVENTS - 70)], lambda it: it["minute"] >= EVENTS - 70),
    "between": (["--after", iso(9000), "--before", iso(9100)],
                lambda it: 9000 <= it["minute"] < 9100),
    "rare kind": (["--kind", "plan"], lambda it: it["kind"] == "plan"),
    "failed": (["--failed"], lambda it: it["failed"]),
    "file": (["--file", "src/f7.c"], lambda it: on_file(it, "/src/f7.c")),
    "folder": (["--file", "old"], lambda it: on_file(it, "/old/")),
    "suffix": (["--file", "deep/f3.c"], lambda it: on_file(it, "/deep/f3.c")),
    "name": (["--file", "f3.c"], lambda it: on_file(it, "/f3.c")),
    "source": (["--source", "d/deep/f"], lambda it: on_file(it, "d/deep/f")),
    "kind as source": (["--source", "plan"], lambda it: it["kind"] == "plan"),
    "several": (["--host", "codex", "--kind", "edit", "--before", iso(1000)],
                lambda it: it["host"] == "codex" and it["kind"] == "edit" and it["minute"] < 1000),
}
MANY = {
    "none": ([], lambda it: True),
    "host": (["--host", "codex"], lambda it: it["host"] == "codex"),
    "middle": (["--after", iso(15_000), "--before", iso(25_000)],
               lambda it: 15_000 <= it["minute"] < 25_000),
    "passed": (["--passed"], lambda it: not it["failed"]),
    "wide folder": (["--file", "src"], lambda it: on_file(it, "/src/")),
    "wide source": (["--source", "src/f1"], lambda it: on_file(it, "src/f1")),
}
ALL = {**FEW, **MANY}


@pytest.mark.parametrize("name", FEW)
def test_a_filter_that_few_pass_finds_them_all(made, name):
    (world, events), (options, passes) = made, FEW[name]
    found = refs(world.search("common", *options, "--limit", 1000))
    assert sorted(found) == sorted(in_time(events, passes))


@pytest.mark.parametrize("name", MANY)
def test_a_filter_that_many_pass_fills_the_page_with_them(made, name):
    (world, events), (options, passes) = made, MANY[name]
    found = set(refs(world.search("common", *options, "--limit", 300)))
    assert len(found) == 300 and found <= set(in_time(events, passes))


@pytest.mark.parametrize("name", ALL)
def test_a_timeline_starts_with_the_oldest_that_pass(made, name):
    (world, events), (options, passes) = made, ALL[name]
    found = refs(world.search("common", *options, "--sort", "timeline"))
    assert found == in_time(events, passes)[:10]


@pytest.mark.parametrize("name", ALL)
def test_a_list_has_the_newest_that_pass(made, name):
    (world, events), (options, passes) = made, ALL[name]
    assert refs(world.log(*options, "--limit", 150)) == in_time(events, passes)[-150:]


def has(event, word):
    return word in event.get("detail", event["subject"])


@pytest.mark.parametrize("query, word", [("late", "late"), ("common late", "late"),
                                         ('"common plenty"', "plenty")])
@pytest.mark.parametrize("offset", [0, 700])
def test_a_timeline_of_later_words_pages_in_order(made, query, word, offset):
    world, events = made
    found = refs(world.search(query, "--sort", "timeline", "--offset", offset))
    assert found == in_time(events, lambda it: has(it, word))[offset:offset + 10]


def test_a_phrase_and_a_filter_reach_the_oldest_events(made):
    world, events = made
    found = refs(world.search('"common plenty"', "--host", "pi", "--limit", 1000))
    assert sorted(found) == in_time(events, lambda it: it["host"] == "pi" and has(it, "plenty"))


def test_only_a_search_that_left_matches_out_says_so(made):
    world, _ = made
    assert "most recent" in world.cli("search", "common").out
    assert "most recent" not in world.cli("search", "common", "--host", "codex").out


@pytest.mark.parametrize("content, kinds", [("code", {"command", "edit"}),
                                            ("prose", {"prompt", "plan"})])
def test_content_type_reaches_the_oldest_events(made, content, kinds):
    world, events = made
    found = refs(world.search("common", "--content-type", content, "--sort", "timeline"))
    assert found == in_time(events, lambda it: it["kind"] in kinds)[:10]


def test_the_dashboard_lists_sessions_by_their_last_event(made):
    world, events = made
    sessions = {}
    for event in sorted(events, key=lambda it: it["minute"]):
        sessions[event["session"]] = [*sessions.pop(event["session"], []), event]
    expected = [(name, iso(own[0]["minute"])[:19], iso(own[-1]["minute"])[:19], len(own),
                 sum(it["failed"] for it in own)) for name, own in reversed(sessions.items())]
    dashboard = Dashboard(world, ["--no-open"], {})
    try:
        found = [(it["session"], it["start"][:19], it["end"][:19], it["events"], it["failures"])
                 for offset in range(0, len(expected), 45)
                 for it in dashboard.call("sessions", limit=45, offset=offset)]
    finally:
        dashboard.close()
    assert found == expected


def test_a_text_that_comes_again_is_found_under_its_new_host(changing):
    world, events = changing
    old = next(event for event in events if event["kind"] == "prompt")
    import_events(world, [{**old, "ref": "a00000000001", "host": "cursor", "minute": EVENTS}])
    assert refs(world.search("common", "--host", "cursor")) == ["a00000000001"]


def test_a_file_is_listed_before_it_is_indexed(changing):
    world, _ = changing
    world.edit("brand/new.c")
    assert [len(world.log("--file", file)) for file in ("brand", "new.c")] == [1, 1]


def test_a_script_that_was_run_before_it_was_edited_is_a_file(changing):
    world, _ = changing
    world.command(f"{world.project}/bin/go")
    world.edit("bin/go", new="common")
    assert [hit["kind"] for hit in world.search("common", "--file", "go")] == ["edit"]
    assert [event["kind"] for event in world.log("--file", "go")] == ["edit"]


def test_the_words_of_a_neighbour_count_though_it_fails_the_filter(changing):
    world, _ = changing
    world.prompt("about the zeppelin", session="first")
    world.reply("common answer one", session="first")
    world.reply("common answer two", session="second")
    assert world.search("common zeppelin", "--kind", "reply")[0]["session"] == "first"


def test_what_takes_the_place_of_purged_events_is_found(changing):
    world, events = changing
    gone = {event["session"] for event in events[-1500:]}
    for session in gone:
        world.cli("purge", "--session", session, "--yes")
    new = [make_event(world.project, EVENTS + 100 + number, session="new",
                      host="cursor" if number % 100 == 0 else "codex") for number in range(2500)]
    import_events(world, new)
    found = refs(world.search("common", "--host", "cursor", "--limit", 100))
    assert sorted(found) == in_time(new, lambda it: it["host"] == "cursor")


def test_why_reaches_past_the_newest_edits_of_a_busy_file(world):
    path = world.project / "busy.c"
    lines = [f"int counter_number_{number} = {number};" for number in range(700)]
    path.write_text("".join(line + "\n" for line in lines))
    events = [make_event(world.project, number + 1, kind="edit", failed=False, subject=str(path),
                         detail=f"+{line}\n") for number, line in enumerate(lines)]
    import_events(world, events)
    assert refs(world.records("why", "busy.c")) == refs(reversed(events))
    assert refs(world.records("why", "busy.c", "--limit", 2)) == refs(events[:-3:-1])
    for line in 3, 690:
        assert refs(world.records("why", f"busy.c:{line}")) == [events[line - 1]["ref"]]


def test_stats_count_a_text_once_for_as_long_as_an_item_has_it(world):
    def held():
        store = world.records("stats")[0]["store"]
        return store["items"], store["item_bytes"]
    world.command("one", "same text", session="s1")
    world.command("two", "same text", session="s2")
    world.command("three", "other", session="s2")
    assert held() == (3, 14)
    world.cli("purge", "--session", "s2", "--yes")
    assert held() == (1, 9)
    world.cli("purge", "--session", "s1", "--yes")
    assert held() == (0, 0)
