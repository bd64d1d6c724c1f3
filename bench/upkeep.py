"""What is done once: taking over the last release's store, a repair, and importing from Codex."""
import json
import subprocess
import sys
from pathlib import Path
from typing import Any, Iterator

import corpus
import transfer
from plan import Plan
from report import Section, at_least, under
from timing import Process, cli, hook, time_alone, time_once
from workbench import BIN, MB, Workbench, event

SIZE = 50 * MB
OUTPUT_SIZE = 1000
CALLS_PER_ROLLOUT = 200
TESTS = Path(__file__).parent.parent / "tests"


def released_programs() -> Path | None:
    """The tests build them from the repository's history, if that is there."""
    found = subprocess.run([sys.executable, "-Bc", "import released; print(released.programs())"],
                           cwd=TESTS, capture_output=True, text=True)
    return None if found.returncode else Path(found.stdout.strip())


def fill(bench: Workbench, programs: Path, size: int) -> None:
    folder = bench.home / "transcripts"
    folder.mkdir()
    for number, transcript in enumerate(transfer.commands(bench.project, size, OUTPUT_SIZE)):
        (folder / f"{number}.jsonl").write_bytes(transcript)
    bench.run(programs / "context-mode", "config", "--project", "keep", "true")
    bench.run(programs / "context-mode", "import", folder)
    bench.run(programs / "context-mode", "search", "value")
    bench.settle()


def time_store(section: Section, plan: Plan) -> None:
    bench, released = Workbench(), released_programs()
    fill(bench, released or BIN, plan.scaled(SIZE))
    if released:
        section.add("A store of 0.1.0: `ctx-brief` opens it first", time_alone(
            bench, hook(bench, event("SessionStart", source="resume"))), under(500))
        section.add("Its first search, which rebuilds the index beside a new redaction",
                    time_once(bench, cli("search", "value")), under(3000))
        bench.settle()
    before = bench.totals()
    section.add(f"`doctor --repair`, {before['events']:,} events with "
                f"{before['item_bytes'] // MB} MB of output",
                time_alone(bench, Process(["sh", "-c", "context-mode doctor --repair || true"])),
                under(3000))
    assert bench.totals()["events"] == before["events"]
    bench.settle()


def rollout_lines(call: int, output: str) -> Iterator[dict[str, Any]]:
    """Commands, and now and then a request and a patch through the shell."""
    line = f"cat part{call}"
    if call % 10 == 0:
        yield {"type": "event_msg", "payload": {"type": "user_message", "message": output[:200]}}
    if call % 5 == 0:
        added = "".join(f"+{text}\n" for text in output.splitlines())
        line = f"apply_patch <<'P'\n*** Begin Patch\n*** Add File: part{call}.c\n{added}" \
            "*** End Patch\nP"
        output = f"Success. Updated the following files:\nA part{call}.c\n"
    for payload in (
        {"type": "function_call", "name": "exec_command", "arguments": json.dumps({"cmd": line})},
        {"type": "function_call_output",
         "output": f"Wall time: 1 seconds\nProcess exited with code 0\nOutput:\n{output}"},
    ):
        yield {"type": "response_item", "payload": {**payload, "call_id": f"call{call}"}}


def time_codex(section: Section, plan: Plan) -> None:
    bench = Workbench()
    text = corpus.text(plan.scaled(SIZE) // 2).decode(errors="replace")
    outputs = [text[at:at + 4 * OUTPUT_SIZE] for at in range(0, len(text), 4 * OUTPUT_SIZE)]
    folder = bench.home / ".codex/sessions"
    folder.mkdir(parents=True)
    size = 0
    for first in range(0, len(outputs), CALLS_PER_ROLLOUT):
        meta = {"id": f"s{first}", "cwd": str(bench.project)}
        lines = [{"type": "session_meta", "payload": meta}]
        for call, output in enumerate(outputs[first:first + CALLS_PER_ROLLOUT], first):
            lines += rollout_lines(call, output)
        size += (folder / f"rollout-{first}.jsonl").write_text("".join(
            json.dumps({"timestamp": "2026-01-01T10:00:00.000Z", **line}) + "\n" for line in lines))
    section.add("`import`, Codex's commands and patches",
                time_alone(bench, cli("import")).rate(size), at_least(50))
    assert bench.totals()["events"] >= len(outputs)
    bench.settle()


def measure(plan: Plan) -> Section:
    section = Section("Upgrade, repair, and import from Codex")
    time_store(section, plan)
    time_codex(section, plan)
    return section
