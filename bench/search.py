"""Indexing 20 MB, as many files and as one, and searching it."""
from pathlib import Path

import corpus
from client import Dashboard, Server, time_servers, time_tools
from plan import Plan
from report import Section, Target, at_least, leads_by, memory_under, p95_under, under
from timing import Figure, cli, merged, time_alone, time_once, wait_for_quiet
from workbench import MB, Workbench

SIZE = 20 * MB
QUERIES = 100
# Fewer, since the npm tool takes a tenth of a second for each.
SHARED_QUERIES = 48
OLDEST = "quixotic zeppelin"


def store_oldest(bench: Workbench) -> None:
    bench.run("context-mode", "index", "-", "--source", "oldest", stdin=OLDEST.encode())


def time_queries(section: Section, server: Server, lines: list[list[str]], target: Target) -> None:
    """Each kind of query, in a store that began with store_oldest()."""
    for name, make in corpus.QUERIES.items():
        figure, = time_servers([server], map(make, lines), Server.search)
        section.add(f"`ctx_search`, {name}", figure, target)
    figure, = time_servers([server], corpus.mixed_queries(lines),
                           lambda _, query: server.search(query, source="oldest"))
    section.add("`ctx_search`, in one small source", figure, target)
    assert OLDEST in server.search(f"the value of this {OLDEST.split()[0]}"), "the oldest is lost"
    section.add("`context-mode search`, mixed queries", time_once(
        server.bench, *(cli("search", "--", query) for query in corpus.mixed_queries(lines))))
    with Dashboard(server.bench) as dashboard:
        section.add("The dashboard's search, mixed queries", dashboard.time(
            "search", ({"queries": [query]} for query in corpus.mixed_queries(lines))))
        section.add("The dashboard's list of sources", dashboard.time("sources", [{}] * 20))


def write_files(bench: Workbench, files: list[tuple[str, bytes]]) -> Path:
    folder = bench.project / "docs"
    folder.mkdir()
    for number, (suffix, text) in enumerate(files):
        (folder / f"{number}{suffix}").write_bytes(text)
    return folder if len(files) > 1 else next(folder.iterdir())


def compare(section: Section, plan: Plan, files: list[tuple[str, bytes]],
            lines: list[list[str]]) -> None:
    size = sum(len(text) for _, text in files)
    name = f"{size // MB} MB in " + (f"{len(files):,} files" if len(files) > 1 else "one file")

    def lead(times: int) -> list[Target]:
        """No user feels a lead on one huge file."""
        return [leads_by(times)] if len(files) > 1 else []

    servers = [Server(bench) for bench in plan.benches()]
    paths = {server: write_files(server.bench, files) for server in servers}

    def index(server: Server, query: str) -> None:
        """With a search, so that no work is left for later."""
        server.call("ctx_index", **server.bench.index_arguments(paths[server]))
        server.search(query)

    def rate(server: Server) -> Figure:
        wait_for_quiet()
        return time_servers([server], [lines[0][0]], index)[0].rate(size)

    def rate_afresh() -> Figure:
        server = Server(Workbench())
        paths[server] = write_files(server.bench, files)
        figure = rate(server)
        server.close()
        return figure

    # Ours is short enough for one slow second to spoil, so it is timed again after each.
    (first, *peers), again = zip(*((rate(server), rate_afresh()) for server in servers))
    ours = merged([first, *again])
    section.add(f"`ctx_index`, {name}", ours, *lead(50), at_least(30), memory_under(100),
                peers=peers)
    ours, *peers = (Figure([server.bench.disk() / size], "B per byte", 0, server.bench.runtime)
                    for server in servers)
    section.add(f"Disk, {name}", ours, *lead(10), under(0.65), peers=peers)
    wait_for_quiet()
    queries = corpus.mixed_queries(lines[:plan.scaled(SHARED_QUERIES)])
    ours, *peers = time_servers(servers, queries, Server.search)
    section.add(f"`ctx_search`, {name}", ours, *lead(30), p95_under(5), peers=peers)
    ours, *peers = time_tools(servers, 10, "ctx_stats")
    section.add(f"`ctx_stats`, {name}", ours, peers=peers)
    ours, *peers = time_tools(servers, 1, "ctx_purge", confirm=True, scope="project")
    section.add(f"`ctx_purge`, {name}", ours, peers=peers)
    for server in servers:
        server.close()


def measure(plan: Plan) -> Section:
    size = plan.scaled(SIZE)
    section = Section(f"Indexing and searching {size // MB} MB")
    files = list(corpus.take(corpus.files(), size))
    whole = corpus.text(size)
    lines = corpus.sample_lines(whole, plan.scaled(QUERIES))
    compare(section, plan, files, lines)
    compare(section, plan, [(".txt", whole)], lines)

    bench = Workbench()
    store_oldest(bench)
    section.add("`context-mode index`, the many files",
                time_alone(bench, cli("index", write_files(bench, files))).rate(size),
                at_least(30), memory_under(100))
    bench.settle()
    server = Server(bench)
    time_queries(section, server, lines, p95_under(5))
    server.close()
    return section
