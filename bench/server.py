"""The server's start, and the tools that run code or fetch."""
import functools
import html
import http.server
import subprocess
import threading
import time
from typing import Any

import corpus
from client import Server, time_servers, time_tool, time_tools
from plan import Plan
from report import Section, adds_at_most, leads_by, memory_under, under
from timing import Figure, Process, cli, merged, time_calls, time_processes
from workbench import MB, Workbench

STARTS = 15
CALLS = 300
# Long enough for either server to finish what it does after `initialize`.
IDLE_SECONDS = 1
FLOOD = "seq -f 'step %.0f of the build has been completed' 99999999 | head -c "


def time_start(bench: Workbench) -> Figure:
    started: list[Server] = []

    def start(_: int) -> None:
        started.append(Server(bench))
        assert started[0].request("tools/list")["tools"]

    figure, = time_calls([0], start)
    started[0].close()
    figure.runtime = bench.runtime
    return figure


def bare(bench: Workbench, *scripts: str) -> None:
    for script in scripts:
        subprocess.run(["bash", "-c", script], env=bench.env, cwd=bench.project,
                       stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=True)


def time_scripts(section: Section, name: str, rounds: int, servers: list[Server],
                 scripts: list[str], tool: str, **arguments: Any) -> None:
    """A tool, in turns with the scripts that it runs."""
    turns = [[*time_calls([servers[0].bench], lambda bench: bare(bench, *scripts)),
              *time_tools(servers, 1, tool, **arguments)] for _ in range(rounds)]
    alone, ours, *peers = map(merged, zip(*turns))
    section.add(name, ours, bare=alone, peers=peers)


def time_execute(section: Section, plan: Plan, servers: list[Server]) -> None:
    bench = servers[0].bench

    def execute(server: Server, code: str) -> None:
        assert "hi" in server.call("ctx_execute", language="shell", code=code)

    turns = [[*time_calls([code], functools.partial(bare, bench)),
              *time_servers(servers, [code], execute)]
             for code in (f"echo hi {number}" for number in range(plan.scaled(CALLS)))]
    alone, ours, *peers = map(merged, zip(*turns))
    section.add("`ctx_execute` of `echo`", ours, adds_at_most(2), bare=alone, peers=peers)
    alone, ours = time_processes(bench, plan.scaled(CALLS), Process(["echo", "hi"]),
                                 cli("run", "--", "echo", "hi"))
    section.add("`context-mode run -- echo`", ours, bare=alone)


def time_fetch(servers: list[Server], rounds: int) -> list[Figure]:
    paragraphs = corpus.text(100_000).decode(errors="replace").split("\n\n")
    page = "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in paragraphs)

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n"
                             + f"<h1>{self.path}</h1>{page}".encode())

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as site:
        threading.Thread(target=functools.partial(site.serve_forever, 0.05), daemon=True).start()
        urls = [f"http://127.0.0.1:{site.server_port}/{number}" for number in range(rounds)]
        figures = time_servers(servers, urls,
                               lambda server, url: server.call("ctx_fetch_and_index", url=url))
        site.shutdown()
    return figures


def measure(plan: Plan) -> Section:
    section = Section("The server, and running code")
    benches = plan.benches()
    turns = [[time_start(bench) for bench in benches] for _ in range(1 + plan.scaled(STARTS))]
    ours, *peers = map(merged, zip(*turns[1:]))
    section.add("Server start, to the tool list", ours, leads_by(25), peers=peers)

    servers = [Server(bench) for bench in benches]
    for server in servers:
        server.call("ctx_index", content="otters hold hands", source="note")
        server.search("otters")
    time.sleep(IDLE_SECONDS)
    ours, *peers = (Figure([server.memory("VmRSS")], "MB", runtime=server.bench.runtime)
                    for server in servers)
    section.add("Idle memory, after a search", ours, under(10), peers=peers)
    time_execute(section, plan, servers)

    rounds = plan.scaled(30)
    for server in servers:
        (server.bench.project / "build.log").write_text(corpus.build_log(64_000))
    code = 'echo "$FILE_CONTENT" | wc -l'
    time_scripts(section, "`ctx_execute_file` on 64 KB", rounds, servers,
                 [f"FILE_CONTENT=$(cat build.log); {code}"], "ctx_execute_file",
                 path="build.log", language="shell", code=code)
    lines = ["cat build.log", "ls", "pwd"]
    time_scripts(section, "`ctx_batch_execute`, three commands and a query", rounds, servers,
                 lines, "ctx_batch_execute", queries=["unit8"],
                 commands=[{"label": line, "command": line} for line in lines])
    ours, *peers = time_fetch(servers, rounds)
    section.add("`ctx_fetch_and_index`, 100 KB of HTML on loopback", ours, peers=peers)
    for server in servers:
        server.close()

    server, size = Server(Workbench()), plan.scaled(1000 * MB)
    section.add(f"`ctx_execute` of a command that prints {size // MB:,} MB",
                time_tool(server, 1, "ctx_execute", language="shell", code=f"{FLOOD}{size}"),
                memory_under(64))
    server.close()
    return section
