"""One session's log, as it grows from 1,000 events to a million; then a year's million."""
import itertools
import json
import time
from pathlib import Path
from typing import Any, Iterator

from client import Dashboard, Server, time_tool
from plan import Plan
from report import Row, Section, Verdict, under, within
from timing import (Figure, Process, cli, hook, merged, time_alone, time_once, time_process,
                    time_processes)
from workbench import ROUND, Payload, Workbench, command, edit, event, failure
from year_log import COMMON, OLD_HOST, RARE_HOST, USUAL_HOST, file_name, session_name, write_year

SIZES = [1000, 10_000, 100_000, 1_000_000]
# The size that the targets are set for.
JUDGED = 100_000
ROUNDS = 40
YEAR_ROUNDS = 10
ERROR = "src/lexer.c:12:5: error: unknown type name '%s'"
UNIT = "unitNUMBER"
# The events before the unit of work.
OPENING = 3

WORD = COMMON[0]
# Some pass nearly all, some few, some only old events, and some none.
FILTERS = [
    ["--after", "300d"], ["--after", "2d"], ["--after", "2999-01-01"], ["--before", "360d"],
    ["--host", USUAL_HOST], ["--host", OLD_HOST], ["--host", RARE_HOST], ["--host", "cursor"],
    ["--session", session_name(3)], ["--scope", "worktree"], ["--kind", "edit"], ["--kind", "plan"],
    ["--failed"], ["--file", file_name(0)], ["--file", "src/part7"], ["--file", "src"],
    ["--file", "file4321.c"], ["--file", "absent.c"], ["--source", "grep"],
]
ORDERS_AND_TYPES = [["--sort", "timeline"], ["--sort", "timeline", "--after", "100d"],
                    ["--content-type", "code"], ["--content-type", "prose"]]


def recorded_export() -> list[dict[str, Any]]:
    """What the hooks make of an error that gets fixed, and then of one unit of work."""
    bench = Workbench()
    work = [event("UserPromptSubmit", prompt=f"Port {UNIT} to C. " * 20)]
    for part in range(10):
        output = "" if part % 5 else f"{UNIT}: a match"
        work += [edit(bench.project / f"src/{UNIT}_{part}.c"),
                 command(f"cd src && grep -n name{part} {UNIT}.c | head", output)]
    work += [failure(f"pytest tests/test_{UNIT}.py", ERROR % "other_t"),
             event("Stop", last_assistant_message=f"{UNIT} is ported. " * 20)]
    for payload in [failure("make", ERROR % "fixed_t"), edit(bench.project / "src/types.h"),
                    command("make 2>&1", ""), *work]:
        bench.send(payload)
    return [json.loads(line) for line in bench.run("context-mode", "export").splitlines()]


def repeated(records: list[dict[str, Any]]) -> Iterator[str]:
    """The unit of work without end, each time with its own names and refs."""
    unit = "\n".join(map(json.dumps, records))
    refs = [record[part]["ref"] for record in records for part in ("event", "item")
            if part in record]
    for index, ref in enumerate(refs):
        unit = unit.replace(ref, f"@REF@{index:02}")
    for number in itertools.count(1):
        # Real refs are random, so these must not come in order either.
        scattered = f"{number * 2654435761 % 16 ** 10:010x}"[::-1]
        yield from unit.replace("@REF@", scattered).replace(UNIT, f"unit{number}").split("\n")


def write_export(path: Path, recorded: list[dict[str, Any]], events: int) -> None:
    head, *records = (line for line in recorded if line["type"] not in ("captured", "end"))
    lines = itertools.chain(map(json.dumps, [head, *records[:OPENING]]),
                            repeated(records[OPENING:]))
    with path.open("w") as file:
        file.writelines(line + "\n" for line in itertools.islice(lines, 1 + events))
        file.write(json.dumps({"type": "end", "lines": events + 2}) + "\n")


def add_judged_rows(section: Section, rounds: int, bench: Workbench) -> None:
    new: Payload = {"session_id": f"new{ROUND}"}
    for name, expected, payload, limit in [
        ("`ctx-brief`, the brief", "Last request", event("SessionStart", source="resume"), 15),
        ("`ctx-brief`, a new session", "previous", event("SessionStart", source="startup", **new),
         15),
        ("`ctx-capture`, a new error", "", failure("make", ERROR % f"new{ROUND}_t"), 10),
        ("`ctx-capture`, an error seen before", "Seen before",
         failure("make", ERROR % "fixed_t", **new), 10),
    ]:
        assert expected in bench.send(payload), name
        bench.settle()
        section.add(name, time_process(bench, rounds, hook(bench, payload)), under(limit))
    bench.settle()
    section.add("`context-mode statusline`", time_process(bench, rounds, statusline(bench)),
                under(5))
    for args in ["resume"], ["log", "--limit", "50"], ["stats"], ["projects"], ["config"]:
        section.add(f"`context-mode {' '.join(args)}`", time_process(bench, rounds, cli(*args)))
    server = Server(bench)
    for tool in "ctx_resume", "ctx_stats":
        section.add(f"`{tool}`", time_tool(server, rounds, tool))
    section.add("`ctx_doctor`, offline", time_tool(server, 1, "ctx_doctor"), under(11_000))
    server.close()
    with Dashboard(bench) as dashboard:
        for name in "overview", "sessions":
            section.add(f"The dashboard's {name}", dashboard.time(name, [{}] * rounds))
        section.add("The dashboard's log, 200 events",
                    dashboard.time("log", [{"limit": 200}] * rounds))


def similar_memory(row: Row) -> Verdict:
    assert row.bare
    return Verdict("within 2x of its memory", row.ours.memory <= 2 * row.bare.memory)


def add_year_rows(section: Section, rounds: int, events: int) -> None:
    """For a search, "bare" is the same word with no option."""
    bench, label = Workbench(), f"A year's {events:,}:"
    write_year(bench.home / "export.jsonl", bench.project, events)
    bench.run("context-mode", "import", bench.home / "export.jsonl")
    bench.run("context-mode", "search", WORD)
    bench.settle()
    for options in FILTERS + ORDERS_AND_TYPES:
        plain, narrowed = time_processes(bench, rounds, cli("search", WORD),
                                         cli("search", WORD, *options))
        section.add(f"{label} a common word with `{' '.join(options)}`", narrowed, within(3),
                    similar_memory, bare=plain)
    for args in ["search", WORD], ["log"]:
        section.add(f"{label} `{args[0]}` with a `--source` that nothing has",
                    time_process(bench, 1, cli(*args, "--source", "absent")))
    for options in FILTERS:
        section.add(f"{label} `log {' '.join(options)}`",
                    time_process(bench, rounds, cli("log", *options)), under(50))
    for args in ["log", "--file", file_name(0)], ["stats"], ["why", file_name(0)]:
        firsts = []
        for _ in range(rounds):
            bench.send({**edit(bench.project / file_name(0)), "tool_use_id": str(time.time_ns())})
            bench.settle()
            firsts.append(time_once(bench, cli(*args)))
        section.add(f"{label} `{' '.join(args)}`, first after a new event", merged(firsts),
                    under(50))
    server = Server(bench)
    for name, value in ("host", OLD_HOST), ("after", "2d"), ("sort", "timeline"):
        filters: dict[str, Any] = {"queries": [WORD], name: value}
        section.add(f"{label} `ctx_search` with `{name}`",
                    time_tool(server, rounds, "ctx_search", **filters), under(50))
    server.close()
    calls: dict[str, dict[str, Any]] = {
        "sessions": {"limit": 50},
        "log": {"limit": 200, "session": session_name(3)},
        "search": {"queries": [WORD], "host": OLD_HOST},
    }
    with Dashboard(bench) as dashboard:
        for name, arguments in calls.items():
            section.add(f"{label} the dashboard's {name}",
                        dashboard.time(name, [arguments] * rounds), under(50))


def statusline(bench: Workbench) -> Process:
    return Process(cli("statusline").argv, bench.encode(event("Status")))


def measure(plan: Plan) -> Section:
    section = Section(f"A log of {plan.scaled(JUDGED):,} events", axis="events")
    recorded, rounds = recorded_export(), plan.scaled(ROUNDS)
    for size in SIZES:
        bench, events = Workbench(), plan.scaled(size)
        write_export(bench.home / "export.jsonl", recorded, events)
        section.grow("import", events,
                     time_alone(bench, cli("import", bench.home / "export.jsonl")))
        assert bench.totals()["events"] == events
        bench.run("context-mode", "search", "ported")
        bench.settle()
        for name, process in [
            ("`ctx-brief`", hook(bench, event("SessionStart", source="resume"))),
            ("search", cli("search", "grep unit2 match")),
            ("statusline", statusline(bench)),
            ("`ctx-capture`", hook(bench, command(f"ls {ROUND}", ROUND))),
        ]:
            section.grow(name, events, time_process(bench, rounds, process))
            bench.settle()
        if size == JUDGED:
            add_judged_rows(section, rounds, bench)
    *_, (fewer, sooner), (more, later) = section.growth["import"].items()
    section.add(f"`import`, from {fewer:,} events to {more:,}",
                Figure([later / sooner], "times as long"), under(12))
    add_year_rows(section, plan.scaled(YEAR_ROUNDS), plan.scaled(SIZES[-1]))
    return section
