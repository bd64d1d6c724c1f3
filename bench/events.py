"""One session's log, as it grows from 1,000 events to a million."""
import itertools
import json
from pathlib import Path
from typing import Any, Iterator

from client import Dashboard, Server, time_tool
from plan import Plan
from report import Section, under
from timing import Process, cli, hook, time_alone, time_process
from workbench import ROUND, Payload, Workbench, command, edit, event, failure

SIZES = [1000, 10_000, 100_000, 1_000_000]
# The size that the targets are set for.
JUDGED = 100_000
ROUNDS = 40
ERROR = "src/lexer.c:12:5: error: unknown type name '%s'"
UNIT = "unitNUMBER"
# The events before the unit of work.
OPENING = 3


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
    return section
