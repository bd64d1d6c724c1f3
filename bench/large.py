"""One project, as it grows from 5 MB of stored text to the default limit of 500 MB."""
import json
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from typing import Callable, Iterator

import corpus
import hooks
import search
from client import Dashboard, Server, time_servers, time_tool
from plan import Plan
from report import Section, p95_under, under
from timing import Figure, Process, cli, hook, time_alone, time_once, time_process
from workbench import BIN, MB, Workbench, command, event

# Each step: the megabytes stored after it, and those of each output that it adds.
STEPS = [(5, 1), (50, 5), (150, 100), (500, 5)]
LINES = 50


def store_outputs(bench: Workbench, source: Iterator[tuple[str, bytes]], count: int,
                  size: int) -> None:
    for _ in range(count):
        (bench.project / "output").write_bytes(corpus.text(size, source))
        bench.run("context-mode", "run", "--", "cat", "output")
    bench.run("context-mode", "search", "int")
    bench.settle()


def time_purge(bench: Workbench) -> Figure:
    """Ends the session of the hooks, and purges it."""
    bench.send(event("SessionEnd", reason="other"))
    bench.settle()
    figure = time_alone(bench, cli("purge", "--session", "bench", "--yes"))
    assert not any(record["session"] == "bench" for record in bench.records("log"))
    return figure


def time_step(section: Section, plan: Plan, bench: Workbench, megabytes: int,
              queries: list[str]) -> None:
    server = Server(bench)
    section.grow("`ctx_search`", megabytes, time_servers([server], queries, Server.search)[0])
    section.grow("`ctx_stats`", megabytes, time_tool(server, plan.scaled(20), "ctx_stats"))
    server.close()
    for name, payload in [("`ctx-capture`, 1 KB", hooks.output(corpus.build_log(1000))),
                          ("`ctx-brief`", event("SessionStart", source="compact"))]:
        section.grow(name, megabytes, time_process(bench, plan.scaled(50), hook(bench, payload)))
    section.grow("purge a session", megabytes, time_purge(bench))


def time_reads(section: Section, plan: Plan, server: Server, ref: str, size: int) -> None:
    total = server.bench.run("context-mode", "show", ref).count(b"\n")
    ranges = [f"{first}:{first + LINES - 1}"
              for first in range(1, total - LINES, total // plan.scaled(100))]
    name = f"{LINES} lines of a {size // MB} MB item"
    figure, = time_servers([server], ranges,
                           lambda _, lines: server.call("ctx_read", ref=ref, lines=lines))
    section.add(f"`ctx_read`, {name}", figure, under(5))
    section.add(f"`context-mode show`, {name}", time_once(
        server.bench, *(cli("show", ref, "--lines", lines) for lines in ranges)))
    with Dashboard(server.bench) as dashboard:
        section.add(f"The dashboard's viewer, {name}",
                    dashboard.time("read", ({"ref": ref, "lines": lines} for lines in ranges)))
    section.add("`ctx_read`, a `match` through all of that item",
                time_tool(server, 3, "ctx_read", ref=ref, match=search.OLDEST))


def time_hooks(section: Section, plan: Plan, bench: Workbench) -> None:
    bench.send(command("true", ""))
    for case in hooks.tool_cases():
        hooks.time_case(section, plan, [bench], case)
        bench.settle()
    with closing(bench.database()) as database:
        database.execute("BEGIN EXCLUSIVE")
        for case in hooks.tool_cases():
            hooks.time_case(section, plan, [bench], case, ", database locked")


def time_sweep(bench: Workbench, limit: int) -> Figure:
    bench.run("context-mode", "config", "project_mb", str(limit))
    figure = time_alone(bench, Process([BIN / "ctx-sweep"]))
    assert bench.totals()["item_bytes"] <= limit * MB, json.dumps(bench.totals())
    return figure


def bytes_written() -> int:
    """By this process and the children that it has waited for, to files of any kind."""
    return int(Path("/proc/self/io").read_text().split("wchar:")[1].split()[0])


def share_written(bench: Workbench, work: Callable[[], object]) -> Figure:
    size, before = bench.disk(), bytes_written()
    work()
    return Figure([100 * (bytes_written() - before) / size], "% of the store")


def age_one_item(bench: Workbench, name: str) -> None:
    bench.send(command(name, f"the output of {name}\n" * 30, tool_use_id=name))
    bench.send(event("SessionEnd", reason="other"))
    bench.settle()
    with closing(bench.database()) as database, database:
        assert database.execute("UPDATE items SET used = 1 WHERE source = ?", [name]).rowcount == 1


def count_writes(section: Section, bench: Workbench) -> None:
    """Expiry has had its rewrite of the day, so one more item waits for the next day's."""
    later = str(date.today() + timedelta(days=2))
    age_one_item(bench, "make aged")
    section.add("Written when one more item expires that day",
                share_written(bench, lambda: bench.run("ctx-sweep")), under(10))
    section.add("Written by the next day's rewrite, which erases it",
                share_written(bench, lambda: bench.run("ctx-sweep", "--as-of", later)), under(250))
    section.add("Written by a purge", share_written(bench, lambda: bench.run(
        "context-mode", "purge", "--session", "bench", "--yes")), under(250))


def measure(plan: Plan) -> Section:
    full = plan.scaled(STEPS[-1][0])
    section = Section(f"A project with {full} MB stored", axis="MB stored")
    bench, source, stored = Workbench(), corpus.files(), 0
    # No sweep but the one that is timed may remove anything.
    bench.run("context-mode", "config", "project_mb", str(10 * full))
    search.store_oldest(bench)
    lines = corpus.sample_lines(corpus.text(plan.scaled(5 * MB)), plan.scaled(search.QUERIES))
    largest = (0, "")
    for megabytes, each in STEPS:
        store_outputs(bench, source, (megabytes - stored) // each, plan.scaled(each * MB))
        stored = megabytes
        largest = max(largest, (plan.scaled(each * MB), bench.records("log")[-1]["output"]))
        time_step(section, plan, bench, plan.scaled(megabytes), corpus.mixed_queries(lines))
    assert bench.totals()["item_bytes"] > 0.99 * full * MB

    server = Server(bench)
    search.time_queries(section, server, lines, p95_under(20))
    time_reads(section, plan, server, largest[1], largest[0])
    server.close()
    section.add("`context-mode doctor`, offline", time_once(bench, cli("doctor")), under(11_000))
    bench.send(hooks.output(corpus.build_log(MB)))
    bench.run("context-mode", "search", "int")
    section.add("`context-mode purge`, a session with 1 MB", time_purge(bench), under(5000))
    time_hooks(section, plan, bench)
    bench.run("context-mode", "search", "int")
    added = round(bench.totals()["item_bytes"] / MB) - full
    section.add(f"`context-mode purge`, a session with {added} MB more", time_purge(bench),
                under(5000))
    section.add("`ctx-sweep`, removing a tenth", time_sweep(bench, full * 9 // 10), under(5000))
    count_writes(section, bench)
    return section
