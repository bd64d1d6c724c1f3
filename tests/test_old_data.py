"""Every store that a release has written opens whole.

tests/stores/ has one for each format, with what it read back as when it was written. They are never
changed. When the format changes, `python3 tests/test_old_data.py NUMBER` adds the new one.
"""
import json
import sys
import tarfile
import tempfile
from pathlib import Path

import pytest
from harness import World

STORES = Path(__file__).with_name("stores")
QUERIES = ["wombat", "unknown type", "数据库", "burrows", "still waiting"]


def read_back(world):
    events = world.log()
    hits = {query: world.search(query)[0]["ref"] for query in QUERIES}
    refs = [ref for event in events for ref in (event["ref"], event["output"]) if ref]
    return {
        "events": events,
        "texts": {ref: world.cli("show", ref, status=None).out for ref in [*refs, *hits.values()]},
        "hits": hits,
        "keep": world.cli("config", "--project", "keep").out,
    }


@pytest.mark.parametrize("archive", sorted(STORES.glob("*.tar.gz")), ids=lambda path: path.name)
def test_a_stored_project_opens_whole(world, archive):
    with tarfile.open(archive) as tar:
        tar.extractall(world.home)
    expected = json.loads((world.home / "expected.json").read_text())
    world.project = Path("/")  # the one folder that has the same key on every machine
    found = read_back(world)
    for old, new in zip(expected.pop("events"), found.pop("events"), strict=True):
        assert old == {field: new[field] for field in old}
    assert found == expected
    assert world.records("stats")[0]["project"]["folds"] == 1
    assert "Make the wombat build pass" in world.cli("resume", "--session", "s1").out
    assert world.errors() == ""


def write_store(number):
    world = World(tempfile.mkdtemp())
    world.project = Path("/")
    world.cli("config", "--project", "keep", "true")
    world.start()
    world.prompt("Make the wombat build pass")
    world.command("make", "".join(f"compiling unit {n}\n" for n in range(4000)))
    world.command("make test", "parser.c:12: error: unknown type quokka_t\n", 2)
    world.command("cat odd", "NUL \0 and 修复数据库连接 😀\n")
    world.edit("src/parser.c", "quokka_t", "int")
    world.tool("TodoWrite", {"todos": [{"content": "Run it again", "status": "pending"}]}, {})
    world.hook("PreCompact")
    world.cli("index", "-", "--source", "notes", input="# Animals\n\nSome dig burrows.\n")
    world.command("cat private", "to be purged")
    world.cli("purge", "--source", "cat private", "--yes")
    world.settle()
    world.reply("This reply is still waiting in the journal.")

    with tarfile.open(STORES / f"format-{number}.tar.gz", "x:gz") as tar:
        for name in "config.json", "projects":
            tar.add(world.root / name, f".context-mode/{name}")
        (world.home / "expected.json").write_text(json.dumps(read_back(world), indent=1))
        tar.add(world.home / "expected.json", "expected.json")


if __name__ == "__main__":
    write_store(int(sys.argv[1]))
