"""Many projects on one machine."""
import corpus
from client import Dashboard, Server, time_tool
from plan import Plan
from report import Section, under
from timing import Process, cli, redirected, time_once, time_process
from workbench import BIN, Workbench

PROJECTS = 200
OUTPUT_SIZE = 50_000


def time_all_at_once(section: Section, bench: Workbench) -> None:
    """The words are in most projects, and the ref is in the one that is tried last."""
    query = "return the value of this type"
    bench.run("context-mode", "search", query, "--scope", "all")
    bench.settle()
    projects = [project for project in bench.records("projects")
                if project["path"] != str(bench.project)]
    last = max(projects, key=lambda project: str(project["key"]))
    show = cli("show", bench.records("-C", last["path"], "log")[0]["ref"])
    for name, process, limit in [
        ("search --scope all`", cli("search", query, "--scope", "all"), 500),
        ("log --scope all`", cli("log", "--scope", "all"), 250),
        ("show`, of another project's ref", redirected(show, "2>", bench.home / "note"), 250),
    ]:
        section.add(f"`context-mode {name}", time_process(bench, 3, process), under(limit))
    with Dashboard(bench) as dashboard:
        section.add("The dashboard's search of all projects", dashboard.time(
            "search", [{"queries": [query], "scope": "all"}] * 3), under(500))
        section.add("The dashboard's look for news", dashboard.time("pulse", [{}] * 20), under(15))
    for project in projects:
        bench.run("context-mode", "-C", project["path"], "config", "--project", "shared", "true")
    server = Server(bench)
    section.add("`ctx_search` of all, each of them shared",
                time_tool(server, 3, "ctx_search", queries=[query], scope="all"), under(500))
    server.close()


def measure(plan: Plan) -> Section:
    count, bench = plan.scaled(PROJECTS), Workbench()
    section = Section(f"{count} projects")
    files = corpus.files()
    for number in range(count):
        bench.project = bench.home / f"project{number}"
        bench.project.mkdir()
        (bench.project / "notes").write_bytes(corpus.text(OUTPUT_SIZE, files))
        bench.run("context-mode", "run", "--", "cat", "notes")
    bench.settle()
    sweep = Process([BIN / "ctx-sweep"])
    section.add("`ctx-sweep`, after each was used", time_once(bench, sweep))
    assert bench.run("ctx-sweep").startswith(b"Nothing to remove in %d " % count)
    section.add("`ctx-sweep`, with nothing to do", time_process(bench, 20, sweep), under(50))
    for name in "projects", "stats":
        section.add(f"`context-mode {name}`", time_process(bench, 5, cli(name)))
    time_all_at_once(section, bench)
    return section
