"""Commands that stream: import, export and fold. And the room that a real log takes."""
import json
import re
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from typing import Any, Iterator

import corpus
from plan import Plan
from report import Section, at_least, under
from timing import Figure, cli, redirected, time_alone, time_processes
from workbench import MB, Workbench

SIZE = 50 * MB
SESSION_SIZE = 2 * MB
LOGGED = ("UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "Stop", "PreCompact")
INDEX_BYTES = """SELECT total(pgsize) FROM dbstat JOIN sqlite_schema USING (name)
    WHERE tbl_name IN ('documents', 'passages', 'spellings') OR tbl_name GLOB 'words_*'"""
UUID = re.compile(rb"\b[0-9a-f]{8}(-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12})\b")


def command_lines(session: int, call: int, cwd: Path, output: str) -> Iterator[dict[str, Any]]:
    """A shell call as Claude Code records it, which is with the output twice."""
    common = {"sessionId": f"s{session}", "cwd": str(cwd), "isSidechain": False,
              "timestamp": "2026-01-01T10:00:00.000Z"}
    use = {"type": "tool_use", "id": f"c{call}", "name": "Bash",
           "input": {"command": f"cat part{call}"}}
    result = {"type": "tool_result", "tool_use_id": f"c{call}", "content": output}
    yield {**common, "type": "assistant", "message": {"role": "assistant", "content": [use]}}
    yield {**common, "type": "user", "message": {"role": "user", "content": [result]},
           "toolUseResult": {"stdout": output, "stderr": ""}}


def commands(cwd: Path, size: int, output_size: int) -> Iterator[bytes]:
    """Transcripts of nothing but commands, each with an output of its own."""
    text = corpus.text(size // 2).decode(errors="replace")
    starts = iter(range(0, len(text), output_size))
    for session in range(max(1, size // SESSION_SIZE)):
        transcript = bytearray()
        for start in starts:
            for line in command_lines(session, start, cwd, text[start:start + output_size]):
                transcript += json.dumps(line).encode() + b"\n"
            if len(transcript) >= SESSION_SIZE:
                break
        yield bytes(transcript)


def copies(paths: list[Path], size: int) -> Iterator[bytes]:
    """Each lap has its own sessions and projects, so that no text is stored already."""
    originals = [path.read_bytes() for path in paths]
    for lap in range(max(1, size // sum(map(len, originals)))):
        for data in originals:
            yield UUID.sub(b"%08x\\1" % lap, data).replace(b'"cwd":"/', b'"cwd":"/copy%d/' % lap)


def time_import(section: Section, bench: Workbench, name: str,
                transcripts: Iterator[bytes]) -> None:
    folder = bench.home / "transcripts"
    folder.mkdir()
    size = sum((folder / f"{number}.jsonl").write_bytes(transcript)
               for number, transcript in enumerate(transcripts))
    section.add(f"`import`, {name}", time_alone(bench, cli("import", folder)).rate(size),
                at_least(50))
    bench.settle()
    section.add("`import`, the same again", time_alone(bench, cli("import", folder)).rate(size))
    bench.settle()
    assert all(project["events"] for project in bench.records("projects"))


def time_export(section: Section, bench: Workbench) -> None:
    export, other = bench.home / "export.jsonl", Workbench()
    figure = time_alone(bench, redirected(cli("export"), ">", export))
    size = export.stat().st_size
    section.add("`export` of those", figure.rate(size))
    section.add("`import` of that export", time_alone(other, cli("import", export)).rate(size))
    other.settle()
    assert other.totals()["events"] == bench.totals()["events"]


def time_fold(section: Section, name: str, log: bytes) -> None:
    bench = Workbench()
    (bench.home / "log").write_bytes(log)
    figure, = time_processes(bench, 3, redirected(cli("fold", "--exit", "1"), "<",
                                                  bench.home / "log"), warm_up=0)
    section.add(f"`fold`, {len(log) / MB:.1f} MB of {name}", figure.rate(len(log)))


def weigh_log(section: Section, sessions: list[Path]) -> None:
    """Real sessions go through the hooks into one project, and all their outputs expire."""
    bench = Workbench()
    lines = (line for path in sessions for line in path.read_bytes().splitlines())
    for payload in map(json.loads, lines):
        if payload["hook_event_name"] in LOGGED:
            bench.send(payload)
    bench.run("context-mode", "config", "keep", "true")
    bench.run("context-mode", "search", "error")
    bench.settle()
    for state in bench.home.glob(".context-mode/sessions/*"):
        state.unlink()
    bench.run("ctx-sweep", "--as-of", str(date.today() + timedelta(days=40)))
    totals = bench.totals()
    assert totals["events"] and not totals["items"]
    with closing(bench.database()) as database:
        (index,), = database.execute(INDEX_BYTES)
    whole = bench.disk() / totals["events"]
    section.add("The log of real sessions on disk", Figure([whole], "B an event"), under(300))
    section.add("Of that, its search index", Figure([index / totals["events"]], "B an event"))


def measure(plan: Plan) -> Section:
    section, size = Section("Import, export and fold"), plan.scaled(SIZE)
    if paths := plan.public("sessions/transcripts/*/*.jsonl"):
        time_import(section, Workbench(), "real sessions", copies(paths, size))
    for output_size in 4000, 240:
        bench = Workbench()
        time_import(section, bench, f"only commands, with {output_size:,} B of output each",
                    commands(bench.project, size, output_size))
        time_export(section, bench)
    time_fold(section, "compiler output", corpus.build_log(plan.scaled(5 * MB)).encode())
    if paths := plan.public("ci-logs/*/**/*.log"):
        time_fold(section, "real CI logs",
                  b"".join(path.read_bytes() for path in paths[:plan.scaled(len(paths))]))
    if paths := plan.public("long-sessions/*/*.jsonl"):
        weigh_log(section, paths[:plan.scaled(len(paths))])
    return section
