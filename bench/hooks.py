"""Hooks, as whole processes beside an empty one."""
import sqlite3

from workbench import BIN, EMPTY, MB, Subject, Workbench, real_text


def build_log(size: int) -> bytes:
    """Compiler output that quotes real code, so that it compresses like the real thing."""
    lines = b"".join(real_text(size)).splitlines()
    log = b"".join(b"cc -O2 -c src/unit%d.c\n" % n if n % 4 == 0 else b"%5d | %s\n" % (n, line)
                   for n, line in enumerate(lines))
    return log[:size]


def measure(bench: Workbench, condition: str) -> None:
    capture = [BIN / "ctx-capture", "claude-code"]
    before = bench.payload("PreToolUse", tool_name="Bash", tool_input={"command": "make test"})
    cases = [("ctx-guard", 300, Subject([BIN / "ctx-guard", "claude-code"], before))]
    for label, size, rounds in ("1 KB", 1000, 300), ("64 KB", 64_000, 200), ("1 MB", MB, 60):
        cases.append((f"ctx-capture, {label}", rounds,
                      Subject(capture, bench.command("make test", build_log(size)))))
    for name, rounds, subject in cases:
        empty, ours = bench.time(rounds, EMPTY, subject)
        print(f"| {name} | {condition} | {ours.ms:.2f} ms | {ours.ms / empty.ms:.2f}x "
              f"| {ours.kb / 1000:.1f} MB |", flush=True)


def main() -> None:
    bench = Workbench()
    bench.run("ctx-brief", "claude-code", stdin=bench.payload("SessionStart", source="startup"))
    print("| Hook | Store | Median | Of an empty process | Memory |\n|---|---|---|---|---|")
    measure(bench, "new")
    bench.fill(500 * MB)
    measure(bench, "500 MB")
    bench.settle()
    database = sqlite3.connect(next(bench.home.glob(".context-mode/projects/*/context.db")))
    database.execute("BEGIN EXCLUSIVE")
    measure(bench, "500 MB, locked")
    database.close()


if __name__ == "__main__":
    main()
