"""Texts that give redaction much work: nothing leaks, and the event is kept."""

import random
import re

import pytest
from faults.injector import injecting
from secrets_made_up import ALNUM, draw

CUT = re.compile(r"\n\[cut: (\d+) bytes are not kept\]\n")
BATCH, OVERLAP = 1 << 20, 1 << 16


def stored(world):
    return world.show(world.log()[-1]["output"])


def test_tables_of_data_that_run_into_each_other_lose_every_value(world):
    table = "==== Data ====\nKey       Value\n---       -----\nuser      wombat{} "
    world.command("cat notes", "".join(table.format(n) for n in range(30_000)))
    assert "wombat" not in stored(world) and not world.errors()


@pytest.mark.parametrize("size", [BATCH, 2 * BATCH - OVERLAP, 3 * BATCH - 2 * OVERLAP])
@pytest.mark.parametrize("more", [-1, 0, 1])
def test_a_text_that_ends_with_a_batch_is_whole(world, size, more):
    line = "DB_PASSWORD=hunter2\n"
    text = (line * (size // len(line))).rjust(size + more, "\n")
    world.command("cat notes", text)
    assert stored(world) == text.replace("hunter2", "[redacted:password]")


@pytest.mark.parametrize("saved", [False, True])
def test_a_hook_that_runs_out_of_time_keeps_the_event_and_the_last_lines(world, saved):
    text = "".join(f"line {n}, token: no\n" for n in range(300_000))
    slow = injecting(FAULT_SLOW=1)
    if saved:
        world.saved_command("cat notes", text.encode(), env=slow)
    else:
        world.command("cat notes", text, env=slow)
    start, left_out, end = CUT.split(stored(world))
    assert text.startswith(start) and text.endswith("\n" + end) and len(end) > 10_000
    assert len(start) + int(left_out) + len(end) == len(text)


@pytest.mark.parametrize("separator", ["\n", " "])
def test_a_cut_for_time_leaves_no_piece_of_a_secret(world, separator):
    rng = random.Random(1)
    text = "".join(f"DB_PASSWORD={draw(rng, ALNUM, 200)}{separator}" for _ in range(15_000))
    world.command("cat notes", text, env=injecting(FAULT_SLOW=1))
    start, _, end = CUT.split(stored(world))
    assert not re.sub(r"DB_PASSWORD=\[redacted:password(#\d+)?\]\s", "", start + end)
