"""The older log's short texts are compressed together, and nothing else about them changes."""
import json
import random

import pytest
from test_repair import Database

EVENTS = 240
WORDS = ["parser", "socket", "retry", "lexer", "cache", "größe", "数据库", "\n", "\n\n", "\0", "\t"]


def prompts(seed):
    """Of every size around the limit of what is joined, and two of more than a block."""
    rng = random.Random(seed)
    sizes = [rng.choice([0, 3, 40, 200]) for _ in range(EVENTS)]
    for size in 2000, 2700, 2900, 6000, 9000:
        sizes[rng.randrange(EVENTS)] = size
    return [f"marker{n}x " + " ".join(rng.choices(WORDS, k=size)) + " end"
            for n, size in enumerate(sizes)]


def fill(world, seed=1):
    world.cli("config", "--project", "keep", "true")
    for number, text in enumerate(prompts(seed)):
        world.prompt(text, session=f"s{number % 3}")
        if number % 8 == 0:
            world.edit(f"src/unit{number}.c", "old", f"patch{number}x", session=f"s{number % 3}")
    for session in range(3):
        world.end(session=f"s{session}")
    world.settle()
    world.cli("index", "-", "--source", "note", input="A sweep looks only where data has changed.")
    return Database(world)


def join(db):
    db.world.sweep(days=8)
    assert len(db.query("SELECT id FROM joined_blocks")) >= 2


def exported(world):
    lines = map(json.loads, world.cli("export").stdout.splitlines())
    return [line for line in lines if "event" in line]


@pytest.mark.parametrize("seed", range(3))
def test_every_text_reads_back_the_same(world, seed):
    db = fill(world, seed)
    refs = [event["ref"] for event in world.log("--limit", 1000)][::20]

    def read():
        return (exported(world), world.cli("resume", "--session", "s1").out,
                [(world.show(ref), world.cli("show", ref, "--lines", "2:3", status=None).out)
                 for ref in refs],
                [world.search(query) for query in ("marker7x", "patch16x", '"parser socket"')])

    before = read()
    join(db)
    assert read() == before


def test_they_take_less_room(world):
    db = fill(world)
    room = ("SELECT total(length(packed)) "
            "FROM (SELECT packed FROM blocks UNION ALL SELECT packed FROM joined_blocks)")
    (before,), = db.query(room)
    join(db)
    assert db.query(room)[0][0] < 0.8 * before


def test_recent_texts_and_a_dry_run_are_left_alone(world):
    db = fill(world)
    world.sweep(days=6)
    world.sweep("--dry-run", days=8)
    assert db.query("SELECT id FROM joined_blocks") == []


def test_a_purge_erases_its_texts_and_keeps_their_neighbours(world):
    db = fill(world)
    join(db)
    kept = [line for line in exported(world) if line["session"] != "s1"]
    assert world.holders("marker4x")
    world.cli("purge", "--session", "s1", "--yes")
    assert [world.holders(f"marker{n}x") for n in (1, 4, 100)] == [[], [], []]
    assert exported(world) == kept


def test_a_block_goes_with_its_last_text(world):
    db = fill(world)
    join(db)
    for session in range(3):
        world.cli("purge", "--session", f"s{session}", "--yes")
    assert db.query("SELECT id FROM joined_blocks") == []


def test_a_text_that_comes_again_is_not_stored_again(world):
    db = fill(world)
    join(db)
    texts = db.query("SELECT id FROM texts")
    world.command(prompts(1)[3], prompts(1)[5], session="later")
    event = world.log()[-1]
    assert world.show(event["output"]).startswith("marker5x")
    assert db.query("SELECT id FROM texts") == texts


def test_a_moved_project_takes_them_along(world):
    join(fill(world))
    before = [line["event"] for line in exported(world)]
    old, world.project = world.project, world.project.rename(world.folder / "moved")
    world.prompt("The new place has a log too.", session="new")
    world.cli("relink", old)
    assert [line["event"] for line in exported(world) if line["session"] != "new"] == before


def test_a_repair_keeps_them_where_only_the_header_is_lost(world):
    db = fill(world)
    join(db)
    before = exported(world)
    db.wipe([1] + db.pages("joined_blocks", "internal"))
    db.repair()
    assert exported(world) == before


def test_a_damaged_block_costs_only_its_own_texts(world):
    db = fill(world)
    join(db)
    (first, count), = db.query("SELECT id, count FROM joined_blocks ORDER BY id LIMIT 1")
    db.query("UPDATE joined_blocks SET packed = substr(packed, 1, 500) WHERE id = ?", first)
    (texts,), = db.query("SELECT count(*) FROM texts")
    (events,), = db.query("SELECT count(*) FROM events")
    world.cli("export", status=None)
    db.repair()
    assert db.query("SELECT count(*) FROM texts") == [(texts - count,)]
    assert db.query("SELECT count(*) FROM events") == [(events,)]
