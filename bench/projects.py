"""Many projects on one machine."""
from plan import Plan
from report import Section, under
from timing import Process, cli, time_once, time_process
from workbench import BIN, Workbench

PROJECTS = 200


def measure(plan: Plan) -> Section:
    count, bench = plan.scaled(PROJECTS), Workbench()
    section = Section(f"{count} projects")
    for number in range(count):
        bench.project = bench.home / f"project{number}"
        bench.project.mkdir()
        bench.run("context-mode", "run", "--", "echo", str(number))
    bench.settle()
    sweep = Process([BIN / "ctx-sweep"])
    section.add("`ctx-sweep`, after each was used", time_once(bench, sweep))
    assert bench.run("ctx-sweep").startswith(b"Nothing to remove in %d " % count)
    section.add("`ctx-sweep`, with nothing to do", time_process(bench, 20, sweep), under(50))
    for name in "projects", "stats":
        section.add(f"`context-mode {name}`", time_process(bench, 5, cli(name)))
    return section
