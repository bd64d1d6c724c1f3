"""What we add to a tool call inside each real host, with the rig of tests/hosts.

Three copies of a host run side by side: one alone, one with us, and one with us but with hooks
that do nothing. A scripted model has each run the same quick commands, and times a call from its
reply to the next request. It answers the copies in turn, so only one works at a time, and calls
are compared with those of the same round. Half way, files are read until the conversation is long.

As a script it takes the hosts to time, such as "Claude Code".
"""
import importlib
import math
import shutil
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterable, Iterator

from plan import Plan
from report import Section, markdown, outcome, under
from timing import Figure, wait_for_quiet
from workbench import BIN, BUILD

TESTS = Path(__file__).resolve().parents[1] / "tests"
sys.path += [str(TESTS / "hosts"), str(TESTS)]
packages, protocols, rigs = map(importlib.import_module, ("packages", "protocols", "rig"))

TARGET_MS = 5
# The rounds of each half: fewer where a call is slow.
HOSTS = {"Claude Code": 100, "Codex": 60, "Gemini CLI": 40, "Qwen Code": 40, "Copilot CLI": 40,
         "OpenCode": 30, "Kilo": 30, "pi": 100, "OMP": 100}
WARM_UP = 5
# Files of 15 KB, which every host passes on whole: about 90,000 tokens in all.
FILES, LINES = 24, 150
# What the model reports, so that no host compacts.
TOKENS = 1000
# Seconds for a host to end what it does after a request, as it could while a model thinks.
PAUSE = 0.01
# Seconds for one host's run.
PATIENCE = 300
# So many calls in one turn would be taken for a loop.
SETTINGS: dict[str, dict[str, Any]] = {
    ".gemini/settings.json": {"model": {"disableLoopDetection": True}},
    ".qwen/settings.json": {"model": {"skipLoopDetection": True, "maxToolCallsPerTurn": 0}}}
ALONE, EMPTY, OURS = COPIES = range(3)


class Turns:
    """Lets one copy work at a time. The first round waits until all have started."""

    def __init__(self) -> None:
        self.started = threading.Barrier(len(COPIES), wait_for_quiet)
        self.changed = threading.Condition()
        self.number = 0
        self.over = False

    def wait(self, copy: int, step: int) -> None:
        """Ends the copy's turn of the step before, and waits for that of this one."""
        if step == 0:
            self.started.wait()
        with self.changed:
            self.number += step > 0
            self.changed.notify_all()
            # Every other round goes backwards, so that each copy follows both of the others.
            mine = step * len(COPIES) + (-copy if step % 2 else copy) % len(COPIES)
            self.changed.wait_for(lambda: self.over or self.number >= mine)
        time.sleep(PAUSE)

    def end(self) -> None:
        """Once one copy has ended, well or not, none waits for it."""
        self.started.abort()
        with self.changed:
            self.over = True
            self.changed.notify_all()


@dataclass
class Stopwatch:
    """Stands in for the rig's model, without its checks. `times` has each step's."""

    turns: Turns
    copy: int
    steps: list[Any] = field(default_factory=list)
    requests: list[Any] = field(default_factory=list)
    failure: None = None
    times: list[float] = field(default_factory=list)
    replied: float = 0

    def answer(self, request: Any) -> tuple[Any, ...]:
        arrived = time.perf_counter()
        if not request.offers_tools or not self.steps:
            aside = protocols.Reply(rigs.DONE, 0, None, TOKENS, 0)
            return 200, *protocols.encode(request, aside)
        if self.replied:
            self.times.append((arrived - self.replied) * 1000)
        self.requests = [request]
        step = len(self.times)
        reply = protocols.encode(
            request, protocols.Reply(self.steps.pop(0), step + 1, None, TOKENS, 0))
        self.turns.wait(self.copy, step)
        self.replied = time.perf_counter()
        return 200, *reply


def commands(rounds: int) -> Iterator[str]:
    yield from (f"echo early {number}" for number in range(WARM_UP + rounds))
    yield from (f"cat part{number}.txt" for number in range(FILES))
    yield from (f"echo late {number}" for number in range(rounds))


def prepare(rig: Any, copy: int) -> None:
    rig.patience = PATIENCE
    for path in SETTINGS.keys() & rig.host.files.keys():
        rig.write(path, {**rig.host.files[path], **SETTINGS[path]})
    for number in range(FILES):
        rig.write(f"project/part{number}.txt", "".join(
            f"part {number} line {line}: {'the quick brown fox ' * 4}\n" for line in range(LINES)))
    if copy == ALONE:
        return
    rig.bin = shutil.copytree(BIN, rig.folder / "bin")
    rig.install()
    for hook in ("ctx-guard", "ctx-capture") if copy == EMPTY else ():
        shutil.copy(BUILD / "bench/empty_hook", rig.bin / hook)


def play(rig: Any, rounds: int) -> list[float]:
    """The times of the calls. Each must have run, and its output must have reached the model."""
    try:
        rig.prompt("Count", *map(rig.host.shell, commands(rounds)))
    finally:
        rig.model.turns.end()
    results = rig.model.requests[-1].results
    assert f"late {rounds - 1}" in results[-1], results[-1]
    assert f"line {LINES // 2}:" in results[-rounds - 1], "a file was shortened"
    return list(rig.model.times)


def time_host(name: str, rounds: int) -> list[list[float]]:
    """The times of each copy."""
    host = importlib.import_module(f"test_{name.lower().replace(' ', '_')}").HOST
    turns = Turns()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        copies = [stack.enter_context(closing(rigs.Rig(host, folder / str(copy))))
                  for copy in COPIES]
        for copy, rig in enumerate(copies):
            rig.model = Stopwatch(turns, copy)
            prepare(rig, copy)
        with ThreadPoolExecutor(len(copies)) as pool:
            times = list(pool.map(lambda rig: play(rig, rounds), copies))
        logged = copies[OURS].log("--kind", "command", "--limit", str(len(times[OURS])))
        assert len(logged) == len(times[OURS]), f"{name}: {len(logged)} commands were logged"
        assert not (copies[OURS].home / ".context-mode/hook-errors.log").exists()
    return times


def differences(ours: list[float], theirs: list[float]) -> list[float]:
    return [one - other for one, other in zip(ours, theirs)]


def margin(values: list[float]) -> float:
    """Half of the median's 95% interval, which ranks give for any distribution."""
    values = sorted(values)
    rank = max(0, round(len(values) / 2 - 0.98 * math.sqrt(len(values))) - 1)
    return (values[-1 - rank] - values[rank]) / 2


def estimate(values: list[float]) -> str:
    return f"{statistics.median(values):.1f} ± {margin(values):.1f}"


@dataclass
class HostSection(Section):
    """Its table says whose time it is."""

    lines: list[list[str]] = field(default_factory=list)

    def add_host(self, name: str, times: list[list[float]], rounds: int) -> None:
        alone, empty, ours = (each[WARM_UP:WARM_UP + rounds] + each[-rounds:] for each in times)
        added = differences(ours, alone)
        self.add(name, Figure([statistics.median(added)]), under(TARGET_MS))
        shares = added, differences(empty, alone), differences(ours, empty), added[rounds:]
        is_clear = abs(statistics.median(added) - TARGET_MS) > margin(added)
        self.lines.append([name, f"{statistics.median(alone):.0f}", *map(estimate, shares),
                           outcome(self.rows[-1]) if is_clear else "too close to tell"])

    def __str__(self) -> str:
        head = ["Host", "A call without us", "We add", "Of that, with empty hooks",
                "Of that, our hooks' work", "We add, in a long conversation",
                f"Under {TARGET_MS} ms"]
        return f"## {self.title}\n\n{markdown([head, *self.lines])}\n"


def measure(plan: Plan, names: Iterable[str] = HOSTS) -> Section:
    section = HostSection("A shell call inside each host, in ms")
    for name in names:
        rounds = plan.scaled(HOSTS[name])
        section.add_host(name, time_host(name, rounds), rounds)
    return section


if __name__ == "__main__":
    print(measure(Plan(), sys.argv[1:] or HOSTS))
