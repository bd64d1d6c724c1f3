"""Times indexing, searching and purging.

Usage: search.py [FOLDER...]. Without a folder it takes 20 MB of the system's headers.
Queries are drawn from the text: words as they come, so common words are common among them.
"""
import json
import os
import random
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, Callable

from workbench import BIN, MB, Workbench, real_text

QUERIES = 200
OLDEST = "quixotic zeppelin"


class Server:
    def __init__(self, bench: Workbench) -> None:
        self.process = subprocess.Popen([BIN / "context-mode", "server"], env=bench.env,
                                        cwd=bench.project, stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE)
        self.request("initialize", protocolVersion="2025-06-18", capabilities={},
                     clientInfo={"name": "bench", "version": "1"})

    def request(self, method: str, **params: Any) -> Any:
        assert self.process.stdin and self.process.stdout
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())["result"]

    def search(self, query: str, **filters: str) -> str:
        result = self.request("tools/call", name="ctx_search",
                              arguments={"queries": [query], **filters})
        assert not result.get("isError"), result
        return str(result["content"][0]["text"])


def sample_lines(files: list[Path], rng: random.Random) -> list[list[str]]:
    lines: list[list[str]] = []
    sizes = [path.stat().st_size for path in files]
    while len(lines) < QUERIES:
        for path in rng.choices(files, sizes, k=QUERIES):
            with path.open("rb") as file:
                file.seek(rng.randrange(path.stat().st_size))
                file.readline()
                words = re.findall(r"[A-Za-z_]\w{2,}", file.readline().decode(errors="replace"))
            lines += [words] if len(words) >= 3 else []
    return lines[:QUERIES]


def mistype(words: list[str]) -> str:
    word = max(words[1:], key=len)
    return f"{words[0]} {word[:2]}q{word[2:]}"


KINDS: list[tuple[str, Callable[[list[str]], str], dict[str, str]]] = [
    ("one word", lambda words: words[1], {}),
    ("three words", lambda words: " ".join(words[:3]), {}),
    ("a line", " ".join, {}),
    ("common words", lambda words: "return the value of this type if not null", {}),
    ("a typo", mistype, {}),
    ("a phrase", lambda words: f'"{words[0]} {words[1]}"', {}),
    ("a rare filter", lambda words: " ".join(words[:3]), {"source": "oldest"}),
]


def time_searches(server: Server, lines: list[list[str]]) -> None:
    for name, make, filters in KINDS:
        times = []
        for words in lines:
            start = time.perf_counter()
            server.search(make(words), **filters)
            times.append((time.perf_counter() - start) * 1000)
        times.sort()
        print(f"  search, {name:14} median {times[len(times) // 2]:6.2f} ms, "
              f"p95 {times[len(times) * 95 // 100]:6.2f} ms")


def time_process(bench: Workbench, *args: str | Path) -> tuple[float, str]:
    start = time.perf_counter()
    with subprocess.Popen([BIN / "context-mode", *args], env=bench.env, cwd=bench.project,
                          stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    seconds = time.perf_counter() - start
    return seconds, (f"{seconds:.2f} s ({usage.ru_utime + usage.ru_stime:.2f} s of CPU), "
                     f"{usage.ru_maxrss / 1000:.0f} MB of memory")


def measure(folder: Path) -> None:
    bench = Workbench()
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.stat().st_size)
    size = sum(path.stat().st_size for path in files)
    print(f"{size / MB:.0f} MB in {len(files)} files")
    bench.run("context-mode", "index", "-", "--source", "oldest", stdin=OLDEST.encode())
    seconds, cost = time_process(bench, "index", folder)
    disk = sum(path.stat().st_size for path in bench.home.glob(".context-mode/**/context.db*"))
    print(f"  index: {size / MB / seconds:.1f} MB/s, {cost}, {disk / size:.2f} bytes per byte")

    server = Server(bench)
    time_searches(server, sample_lines(files, random.Random(1)))
    found = OLDEST in server.search(f"the value of this {OLDEST}")
    print(f"  the oldest item is {'found' if found else 'NOT FOUND'}")
    server.process.communicate()

    bench.fill(MB)
    _, cost = time_process(bench, "purge", "--session", "bench", "--yes")
    print(f"  purge of a 1 MB session: {cost}")


def main() -> None:
    folders = [Path(name).resolve() for name in sys.argv[1:]]
    if not folders:
        scratch = Workbench()
        folders = [scratch.project / "headers"]
        folders[0].mkdir()
        for number, text in enumerate(real_text(20 * MB)):
            (folders[0] / f"{number}.h").write_bytes(text)
    for folder in folders:
        measure(folder)


if __name__ == "__main__":
    main()
