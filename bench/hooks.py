"""Hooks, as whole processes beside an empty one."""
import json
import os
import random
import time
from pathlib import Path
from typing import NamedTuple, Sequence

import corpus
from client import Server
from plan import Plan
from report import Section, Target, leads_by, memory_under, under, within
from timing import (EMPTY, WARM_UP, Figure, Process, hook, merged, time_alone, time_once,
                    time_processes)
from workbench import BIN, MB, ROUND, Payload, Workbench, command, edit, event, failure

# The npm tool's hook runs once a turn, and ours for its share of the rounds.
TURNS = 15
RECORDED = 45
HOLDER_PATIENCE = 10
LOGS = 30
LOG_ROUNDS = 8
NEAR_MISSES = ["sk-", "key=", "pwd= ", "eyJ", "://@", "token: no\n", "password = self.name\n",
               "mysql -p ", "Bearer token ", "-----BEGIN PRIVATE KEY-----\n", "\x1b[1mkey\x1b[0m "]


class Case(NamedTuple):
    name: str
    rounds: int
    payload: Payload
    targets: Sequence[Target] = ()


def output(log: str) -> Payload:
    """Each round has its own command and text, since both tools save work on repeats."""
    return command(f"make test{ROUND}", f"build {ROUND}\n{log}")


def tool_cases() -> list[Case]:
    before = event("PreToolUse", tool_name="Bash", tool_input={"command": f"make test{ROUND}"})
    return [
        Case("`ctx-guard`", 300, before, [within(1.5)]),
        Case("`ctx-capture`, 1 KB", 300, output(corpus.build_log(1000)),
             [within(1.5), memory_under(4)]),
        Case("`ctx-capture`, 64 KB", 150, output(corpus.build_log(64_000)), [within(3)]),
        Case("`ctx-capture`, 1 MB", 30, output(corpus.build_log(MB)), [within(15)]),
    ]


def time_case(section: Section, plan: Plan, benches: Sequence[Workbench], case: Case,
              condition: str = "") -> None:
    bench, *peers = benches
    turns = []
    count = plan.scaled(TURNS) if peers else 1
    for _ in range(count):
        ours = time_processes(bench, max(1, plan.scaled(case.rounds) // count), EMPTY,
                              hook(bench, case.payload))
        if peers:
            bench.settle()
        turns.append([*ours, *(time_once(peer, hook(peer, case.payload)) for peer in peers)])
    add_turns(section, case.name + condition, turns, case.targets)


def add_turns(section: Section, name: str, turns: list[list[Figure]],
              targets: Sequence[Target] = ()) -> None:
    empty, ours, *peers = map(merged, zip(*turns))
    section.add(name, ours, *targets, bare=empty, peers=peers)


def time_holding(section: Section, plan: Plan) -> None:
    """In Claude Code itself the guard leaves a holder behind, which the command's end removes."""
    bench = Workbench()
    bench.env |= {"CLAUDE_PID": str(os.getpid()), "CLAUDE_CODE_TMPDIR": str(bench.home)}
    (bench.home / f"claude-{os.getuid()}/project/bench/tasks").mkdir(parents=True)
    bench.send(event("SessionStart", source="startup"))
    bench.settle()
    guard = tool_cases()[0]
    turns = []
    for _ in range(plan.scaled(guard.rounds)):
        # The first empty process takes the cold caches that this script leaves.
        _, *ours = time_processes(bench, 1, EMPTY, EMPTY, hook(bench, guard.payload), warm_up=0)
        turns.append(ours)
        end_holder(bench)
    add_turns(section, "`ctx-guard`, starting a holder", turns, guard.targets)


def end_holder(bench: Workbench) -> None:
    deadline = time.monotonic() + HOLDER_PATIENCE
    while not (sockets := list(bench.home.glob(".context-mode/holders/*"))):
        assert time.monotonic() < deadline, "no holder was started"
        time.sleep(0.001)
    sockets[0].unlink()


def nearest(logs: Sequence[Path], size: int, count: int) -> list[str]:
    by_size = sorted(logs, key=lambda path: abs(path.stat().st_size - size))
    return [path.read_text(errors="replace") for path in by_size[:count]]


def time_logs(section: Section, plan: Plan, benches: Sequence[Workbench], logs: list[str]) -> None:
    """The first time that a session meets an error, `ctx-brief` is asked for an earlier fix.

    The npm tool has no hook for failures.
    """
    bench, *others = benches
    failures = [failure(f"make test{ROUND}", f"build {ROUND}\n{log}") for log in logs]
    alone: list[Workbench] = []
    for name, payloads, rounds, warm_up, peers in [
        ("whose exit code is hidden", [output(log) for log in logs], LOG_ROUNDS, WARM_UP, others),
        ("as a failure that is new to the session", failures, 1, 0, alone),
        ("as a failure that comes again", failures, LOG_ROUNDS, WARM_UP, alone),
    ] if logs else []:
        turns = []
        for payload in payloads:
            bench.settle()
            # The first empty process takes the cold caches that this script leaves.
            _, *ours = time_processes(bench, plan.scaled(rounds), EMPTY, EMPTY,
                                      hook(bench, payload), warm_up=warm_up)
            turns.append([*ours, *(time_once(peer, hook(peer, payload)) for peer in peers)])
        add_turns(section, f"`ctx-capture`, failed CI logs of 64 KB, {name}", turns, [within(3)])


def time_near_misses(section: Section, plan: Plan) -> None:
    """Each payload is one near miss of a secret, over and over. The slowest counts."""
    size = plan.scaled(50 * MB)
    figures = []
    for unit in NEAR_MISSES:
        bench = Workbench()
        text = unit * (size // len(json.dumps(unit)[1:-1]))
        figures.append(time_alone(bench, hook(bench, command("cat notes", text))))
        bench.settle()
        assert bench.totals()["events"] == 1 and bench.totals()["item_bytes"] >= len(text)
    section.add(f"`ctx-capture`, {size // MB} MB of near misses of secrets, the slowest of "
                f"{len(figures)} kinds", max(figures, key=lambda figure: figure.median),
                under(1000))


def time_recorded(section: Section, plan: Plan, benches: Sequence[Workbench]) -> None:
    """Tool results from real sessions, each sent once."""
    payloads = [payload for path in plan.public("sessions/claude-code/*.jsonl")
                for payload in map(json.loads, path.read_bytes().splitlines())
                if payload["hook_event_name"] == "PostToolUse"]
    if not payloads:
        return
    bench, *peers = benches
    turns = []
    for recorded in random.Random(1).sample(payloads, plan.scaled(RECORDED)):
        payload = {**recorded, "session_id": "bench"}
        # The first empty process takes the cold caches that the npm tool leaves.
        _, *ours = time_processes(bench, 1, EMPTY, EMPTY, hook(bench, payload), warm_up=0)
        turns.append([*ours, *(time_once(peer, hook(peer, payload)) for peer in peers)])
    add_turns(section, "`ctx-capture`, tool results of real sessions", turns)


def conversation(calls: int, size: int, tokens: int) -> Payload:
    """Real source files, read by the host's tool and by commands in turn. The cache is cold."""
    text = corpus.text(size).decode(errors="replace")
    each = len(text) // calls
    kinds = [("Read", "file_path", "src/unit{}.c"), ("Bash", "command", "cat src/unit{}.c")]
    return {"session_id": f"bench{ROUND}", "at": "prompt", "request": calls, "idle_seconds": 7200,
            "context_tokens": tokens,
            "calls": [{"id": f"call{n}", "request": n, "tool": tool, "input": {key: what.format(n)},
                       "output": text[n * each:(n + 1) * each], "failed": False}
                      for n in range(calls) for tool, key, what in [kinds[n % 2]]]}


def time_pruning(section: Section, plan: Plan) -> None:
    """No hook has seen the results, so a pruning has to store those of the commands."""
    bench = Workbench()
    large = conversation(1000, 4 * MB, 1_000_000)
    limits = [under(30), memory_under(40)]
    for name, rounds, payload, prunes, targets in [
        ("a small context", 300, conversation(10, 20_000, 20_000), False, [within(2)]),
        ("1,000 calls and 4 MB, nothing to do", 30,
         {**large, "at": "limit", "context_tokens": 9_000_000}, False, limits),
        ("1,000 calls and 4 MB, pruned", 10, large, True, limits),
    ]:
        process = Process([BIN / "ctx-prune", "claude-code"], bench.encode(payload))
        assert bool(bench.run(*process.argv, stdin=process.stdin)) == prunes
        turns = []
        for _ in range(plan.scaled(rounds) if prunes else 1):
            bench.settle()
            turns.append(time_processes(bench, 1, EMPTY, process, warm_up=0) if prunes
                         else time_processes(bench, plan.scaled(rounds), EMPTY, process))
        add_turns(section, f"`ctx-prune`, {name}", turns, targets)
    bench.settle()


def measure(plan: Plan) -> Section:
    section = Section("Hooks")
    benches = plan.benches()
    servers = [Server(bench) for bench in benches]
    for bench in benches:
        bench.send(event("SessionStart", source="startup"))
        bench.send(edit(bench.project / "main.c"))
        bench.settle()
    cases = [*tool_cases(), Case("`ctx-capture`, a prompt", 150, event(
        "UserPromptSubmit", prompt=f"Port unit {ROUND} to C, and keep its tests passing."))]
    logs = plan.public("ci-logs/*/**/*.log")
    for log in nearest(logs, MB, 1):
        cases.append(Case(f"`ctx-capture`, a failed CI log of {len(log) // 1000:,} KB", 30,
                          output(log), [within(15)]))
    for case in cases:
        time_case(section, plan, benches, case)
        benches[0].settle()
    time_logs(section, plan, benches, nearest(logs, 64_000, plan.scaled(LOGS)))
    time_recorded(section, plan, benches)

    assert benches[0].totals()["events"] > sum(plan.scaled(case.rounds) for case in cases[1:]) / 2
    for name, payload in [
        ("after compaction", event("SessionStart", source="compact")),
        ("a new session", event("SessionStart", source="startup", session_id=f"new{ROUND}")),
    ]:
        benches[0].settle()
        time_case(section, plan, benches, Case(f"`ctx-brief`, {name}", 90, payload, [leads_by(10)]))
    for server in servers:
        server.close()
    time_holding(section, plan)
    time_near_misses(section, plan)
    time_pruning(section, plan)
    return section
