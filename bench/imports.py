"""How fast `import` and `export` run. With files as arguments, on copies of those transcripts."""
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, Iterator

from workbench import BIN, MB, Workbench, real_text

SIZE = 100 * MB
SESSION_SIZE = 2 * MB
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


def write_commands(folder: Path, cwd: Path, output_size: int) -> None:
    """Sessions of nothing but commands, each with an output of its own."""
    text = b"".join(real_text(SIZE // 2)).decode(errors="replace")
    written = 0
    for call, start in enumerate(range(0, len(text), output_size)):
        session = written // SESSION_SIZE
        with open(folder / f"{session}.jsonl", "a") as file:
            for line in command_lines(session, call, cwd, text[start:start + output_size]):
                written += file.write(json.dumps(line) + "\n")
        if written >= SIZE:
            return


def write_copies(folder: Path, paths: list[Path]) -> None:
    """Each round has its own sessions and projects, so that no text is stored already."""
    originals = [path.read_bytes() for path in paths]
    for lap in range(max(1, SIZE // sum(map(len, originals)))):
        for number, data in enumerate(originals):
            data = UUID.sub(b"%08x\\1" % lap, data).replace(b'"cwd":"/', b'"cwd":"/copy%d/' % lap)
            (folder / f"{lap}-{number}.jsonl").write_bytes(data)


def measure(bench: Workbench, title: str, source: Path, *args: str | Path) -> None:
    """Prints the rates for the size that `source` has afterwards."""
    with open(bench.home / "printed", "wb") as printed:
        start = time.monotonic()
        process = subprocess.Popen([BIN / "context-mode", *args], env=bench.env,
                                   cwd=bench.project, stdout=printed)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.monotonic() - start
    assert status == 0
    size = sum(path.stat().st_size for path in (source.iterdir() if source.is_dir() else [source]))
    print(f"{title:<34}{size / MB:>6.0f}{size / MB / wall:>8.0f}"
          f"{size / MB / (usage.ru_utime + usage.ru_stime):>12.0f}")
    bench.settle()


def main() -> None:
    print(f"{'import and export':<34}{'MB':>6}{'MB/s':>8}{'MB/CPU s':>12}")
    paths = [Path(name) for name in sys.argv[1:]]
    for output_size in [0] if paths else [240, 4000]:
        bench = Workbench()
        folder = bench.home / "transcripts"
        folder.mkdir()
        if paths:
            write_copies(folder, paths)
        else:
            write_commands(folder, bench.project, output_size)
        title = "the given transcripts" if paths else f"commands, {output_size} B of output"
        measure(bench, title, folder, "import", folder)
        measure(bench, "  again", folder, "import", folder)
        if not paths:
            measure(bench, "  export", bench.home / "printed", "export")
            export = (bench.home / "printed").rename(bench.home / "export.jsonl")
            measure(Workbench(), "  import of the export", export, "import", export)


if __name__ == "__main__":
    main()
