"""Reading back: parts of a long output, why a line is there, and all that under deny rules."""
import json
import random

import corpus
from client import Dashboard, Server, time_servers, time_tool
from plan import Plan
from report import Section, under
from timing import cli, time_process
from workbench import MB, Workbench, command, event

SIZE = 20 * MB
EDITS = 2000
FILE_LINES = 3000
RULES = 200
OUTPUTS = 400
ROUNDS = 20
READS: dict[str, tuple[dict[str, object], float]] = {
    "`tail`": ({"tail": 50}, 5),
    "`match` and `count`": ({"match": "mutex", "count": True}, 150),
    "`match` and `context`": ({"match": "deadlock", "context": 3}, 150),
    "a `regex` of words, with `context`": ({"regex": "FAIL|panic|Traceback", "context": 3}, 300),
    "a `regex` of classes, with `count`": ({"regex": "[a-z]+_t \\*[a-z]+\\)", "count": True}, 300),
    "a `regex` and `tail`": ({"regex": "^cc .*[0-9]{3}\\.c$", "tail": 20}, 300),
}


def time_reads(section: Section, plan: Plan) -> None:
    bench, size = Workbench(), plan.scaled(SIZE)
    log = bench.home / "build.log"
    log.write_text(corpus.build_log(size))
    bench.run("context-mode", "run", "--", "cat", log)
    ref = bench.records("log")[0]["output"]
    bench.settle()
    server = Server(bench)
    for name, (arguments, limit) in READS.items():
        section.add(f"`ctx_read` in {size // MB} MB, {name}",
                    time_tool(server, 3, "ctx_read", ref=ref, **arguments), under(limit))
    show = cli("show", ref, "--regex", "FAIL|panic|Traceback", "--context", "3")
    section.add("`context-mode show`, a `--regex` of words", time_process(bench, 1, show),
                under(300))
    section.add(f"`ctx_execute` with an `intent`, printing {size // MB} MB", time_tool(
        server, 1, "ctx_execute", language="shell", code=f"echo again; cat {log}",
        intent="why the mutex timed out"), under(1000))
    server.close()


def edit_file(bench: Workbench, edits: int) -> None:
    """Real code, of which each edit replaces three lines. A request and a check go with ten."""
    dice = random.Random(1)
    source = corpus.text(MB).decode(errors="replace").splitlines(keepends=True)
    lines, path = source[:FILE_LINES], bench.project / "main.c"
    for number in range(edits):
        at, new = dice.randrange(1, FILE_LINES - 3), dice.randrange(FILE_LINES, len(source) - 3)
        old, lines[at:at + 3] = lines[at:at + 3], source[new:new + 3]
        if number % 10 == 0:
            bench.send(event("UserPromptSubmit", prompt=f"Rework part {number} of main.c."))
        bench.send(event("PostToolUse", tool_name="Edit", tool_use_id=f"edit{number}",
                         tool_response={}, tool_input={
                             "file_path": str(path), "old_string": "".join(old),
                             "new_string": "".join(lines[at:at + 3])}))
        if number % 10 == 9:
            bench.send(command("make test", f"{number} passed", tool_use_id=f"test{number}"))
    path.write_text("".join(lines))
    assert bench.records("why", "main.c")


def time_why(section: Section, plan: Plan) -> None:
    bench, edits, rounds = Workbench(), plan.scaled(EDITS), plan.scaled(ROUNDS)
    edit_file(bench, edits)
    bench.settle()
    places = [f"main.c:{line}" for line in random.Random(1).sample(range(1, FILE_LINES), rounds)]
    server = Server(bench)
    figure, = time_servers([server], places, lambda _, file: server.call("ctx_search", file=file))
    section.add(f"`ctx_search`, why a line is there, after {edits:,} edits of its file", figure,
                under(50))
    server.close()
    with Dashboard(bench) as dashboard:
        section.add("The dashboard's history of that file",
                    dashboard.time("why", [{"file": "main.c", "limit": 20}] * rounds), under(50))
        section.add("The dashboard's history of a line",
                    dashboard.time("why", ({"file": file} for file in places)), under(50))
        section.add("The dashboard's chart of that session",
                    dashboard.time("context", [{"session": "bench"}] * rounds), under(50))


def time_withholding(section: Section, plan: Plan) -> None:
    """Searches and files were printed, and a tenth of the folders are then denied."""
    bench, outputs, rounds = Workbench(), plan.scaled(OUTPUTS), plan.scaled(ROUNDS)
    whole = corpus.text(outputs * 20_000)
    for number in range(outputs):
        text = whole[number * 20_000:][:20_000].decode(errors="replace")
        folder = f"src/part{number % 50}"
        found = "".join(f"{folder}/unit{at // 5}.c:{at}:{line}\n"
                        for at, line in enumerate(text.splitlines()))
        line, output = ("grep -rn e .", found) if number % 2 else (f"cat {folder}/unit.c", text)
        bench.send(command(line, output, tool_use_id=f"call{number}"))
    bench.run("context-mode", "search", "value")
    bench.settle()
    (bench.project / ".claude").mkdir()
    server = Server(bench)
    queries = corpus.mixed_queries(corpus.sample_lines(whole, 3 * rounds))
    others = [f"Read(**/vault{number}/*.key)" for number in range(RULES)]
    for name, rules, limit in [
        ("no rule", [], 5),
        (f"{RULES} `Read` rules that withhold a tenth", [*others, "Read(./src/part?[05]/**)"], 20),
        ("a rule that withholds all", ["Read(./src/**)"], 50),
    ]:
        (bench.project / ".claude/settings.json").write_text(
            json.dumps({"permissions": {"deny": rules}}))
        figure, = time_servers([server], queries, Server.search)
        section.add(f"`ctx_search` in {outputs} outputs, under {name}", figure, under(limit))
    assert "Read(./src/**)" in server.search("return value")
    server.close()


def measure(plan: Plan) -> Section:
    section = Section("Reading back")
    time_reads(section, plan)
    time_why(section, plan)
    time_withholding(section, plan)
    return section
