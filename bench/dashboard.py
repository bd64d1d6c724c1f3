"""The dashboard's first paint, with 50 projects and 100,000 events. See `make bench-dashboard`."""
import json
import random
import statistics
import subprocess
import time
from typing import Iterator

from chromium import WIDE, Chromium
from client import Dashboard
from timing import wait_for_quiet
from workbench import Workbench

PROJECTS = 50
SESSIONS = 20
EVENTS = 100
ROUNDS = 15
DAY = 86400
# Milliseconds from the start of navigation, as the browser itself reports them.
TIMES = """new Promise((done) => new PerformanceObserver((list) => done([
    performance.getEntriesByName("first-contentful-paint")[0].startTime,
    performance.getEntriesByType("resource").find((e) => e.name.includes("/overview/")).duration,
    list.getEntries()[0].startTime,
])).observe({type: "element", buffered: true}))"""


def history(folder: str, dice: random.Random) -> Iterator[dict[str, object]]:
    """A transcript of Claude Code's, with sessions spread over four weeks."""
    for session in range(SESSIONS):
        start = time.time() - dice.uniform(1, 28) * DAY
        for number in range(EVENTS):
            call = f"{session}-{number}"
            stamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(start + 120 * number))
            line = {"sessionId": f"{folder}-{session}", "cwd": folder, "timestamp": stamp}
            tool, key = dice.choice([("Bash", "command"), ("Read", "file_path")])
            use = {"type": "tool_use", "id": call, "name": tool, "input": {key: f"step {call}"}}
            result = {"type": "tool_result", "tool_use_id": call, "content": f"done {call}"}
            for role, part in ("assistant", use), ("user", result):
                yield {**line, "type": role, "uuid": role + call,
                       "message": {"role": role, "content": [part]}}


def fill(bench: Workbench) -> None:
    dice = random.Random(1)
    for number in range(PROJECTS):
        bench.project = bench.home / f"project{number}"
        subprocess.run(["git", "init", "-q", bench.project], env=bench.env, check=True)
        transcript = bench.home / "transcript.jsonl"
        lines = history(str(bench.project), dice)
        transcript.write_text("".join(json.dumps(line) + "\n" for line in lines))
        bench.run("context-mode", "import", transcript)
    bench.settle()


def main() -> None:
    bench = Workbench()
    fill(bench)
    browser = Chromium()
    with Dashboard(bench) as dashboard:
        try:
            rounds = []
            for _ in range(ROUNDS):
                browser.do(None, "open", "about:blank", {"viewport": WIDE})
                wait_for_quiet()
                browser.do(None, "goto", dashboard.address)
                rounds.append(browser.evaluate(TIMES))
            print(browser.texts(".heading p")[0], "and", browser.texts(".value")[1], "events")
        finally:
            browser.close()
    names = "first contentful paint", "the overview's request", "the overview is painted"
    for name, times in zip(names, zip(*rounds)):
        print(f"{name:26} median {statistics.median(times):4.0f} ms, worst {max(times):4.0f} ms")


if __name__ == "__main__":
    main()
