"""ctx-brief and the look-up of an error, as whole processes, with 100,000 events in one session."""
import sqlite3

from workbench import BIN, EMPTY, Subject, Workbench

EVENTS = 100_000
ROUNDS = 100
DIFFERENT = 500
ERROR = "Exit code 2\nsrc/lexer.c:12:5: error: unknown type name '%s'"
COLUMNS = "session, time, kind, flags, exit_code, tool, subject, detail, output, offered, sent"


def failure(bench: Workbench, command: str, name: str, **fields: str) -> bytes:
    return bench.payload("PostToolUseFailure", tool_name="Bash", tool_input={"command": command},
                         error=ERROR % name, **fields)


def edit(bench: Workbench, name: str) -> bytes:
    return bench.payload("PostToolUse", tool_name="Edit", tool_response={},
                         tool_input={"file_path": str(bench.project / name), "new_string": "x"})


def fill(bench: Workbench) -> None:
    """Captures more different commands and files than a brief reads, and repeats their rows."""
    def capture(payload: bytes) -> None:
        bench.run("ctx-capture", "claude-code", stdin=payload)

    capture(failure(bench, "make", "fixed_t"))
    capture(edit(bench, "src/types.h"))
    capture(bench.command("make 2>&1", b""))
    for n in range(DIFFERENT):
        capture(edit(bench, f"src/unit{n}.c"))
        capture(bench.command(f"cd src && grep -n name{n} unit{n}.c | head", b"a match"))
        if n % 10 == 0:
            capture(bench.payload("UserPromptSubmit", prompt=f"Port unit {n} to C. " * 20))
            capture(failure(bench, f"pytest tests/test_{n}.py", f"type{n}_t"))
            capture(bench.payload("Stop", last_assistant_message=f"Unit {n} is ported. " * 20))
    bench.run("context-mode", "log")
    bench.settle()
    database = sqlite3.connect(next(bench.home.glob(".context-mode/projects/*/context.db")))
    captured, = database.execute("SELECT max(id) FROM events").fetchone()
    with database:
        for _ in range(EVENTS // captured + 1):
            database.execute(f"INSERT INTO events (ref, {COLUMNS}) SELECT abs(random() / 16), "
                             f"{COLUMNS} FROM events WHERE id BETWEEN 4 AND ?", [captured])
    database.close()


def main() -> None:
    bench = Workbench()
    fill(bench)
    brief, capture = ([BIN / name, "claude-code"] for name in ("ctx-brief", "ctx-capture"))
    new = {"session_id": "new@ROUND@"}
    cases = [
        ("the brief", b"Last request", brief, bench.payload("SessionStart", source="resume")),
        ("a new session", b"previous", brief,
         bench.payload("SessionStart", source="startup", **new)),
        ("a new error", b"", capture, failure(bench, "make", "new@ROUND@_t")),
        ("an error seen before, after a drain", b"Seen before", capture,
         failure(bench, "make", "fixed_t", **new)),
    ]
    print("| Hook | Median | Of an empty process |\n|---|---|---|")
    for name, expected, argv, payload in cases:
        assert expected in bench.run(str(argv[0]), "claude-code", stdin=payload), name
        bench.settle()
        empty, ours = bench.time(ROUNDS, EMPTY, Subject(argv, payload))
        print(f"| {name} | {ours.ms:.2f} ms | {ours.ms / empty.ms:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
