"""A made-up year of work on one repository, as an export: many sessions, hosts and files.

Words and files are drawn by Zipf's law. One host does most sessions, one was used only in the first
month, and one only now and then. A few commands are run again and again.
"""
import itertools
import json
import random
import time
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, Iterator

DAY = 86_400
SESSION_EVENTS = 300
FILES = 5000
# The commonest words, the commonest first.
COMMON = ["value", "handler", "request", "buffer", "config", "parser", "result", "client"]
USUAL_HOST, OLD_HOST, RARE_HOST = "claude-code", "gemini-cli", "pi"
CHECKS = ["make test", "git status --short", "git diff --stat", "make lint"]
SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]

Record = dict[str, Any]


def zipf(chance: random.Random, choices: list[str]) -> Iterator[str]:
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(choices) + 1)))
    while True:
        yield from chance.choices(choices, cum_weights=weights, k=10_000)


def session_name(number: int) -> str:
    return f"session{number:06}"


def file_name(number: int) -> str:
    """The lower the number, the more often it is edited and read."""
    return f"src/part{number % 50}/file{number}.c"


class Year:
    def __init__(self, project: Path) -> None:
        self.project = project
        self.chance = random.Random(1)
        made_up = ["".join(self.chance.choices(SYLLABLES, k=3)) for _ in range(20_000)]
        self.words = zipf(self.chance, COMMON + made_up)
        self.files = zipf(self.chance, [file_name(number) for number in range(FILES)])

    def say(self, count: int) -> str:
        return " ".join(itertools.islice(self.words, count))

    def ref(self) -> str:
        return f"{self.chance.getrandbits(48):012x}"

    def event(self, kind: str, subject: str, **fields: Any) -> Record:
        return {"event": {"ref": self.ref(), "kind": kind, "flags": 0, "exit_code": -1,
                          "subject": subject, "said": len(subject), **fields}}

    def command(self) -> Record:
        is_check = self.chance.random() < 0.3
        line = self.chance.choice(CHECKS) if is_check else \
            f"grep -n '{self.say(2)}' {next(self.files)}"
        output, ref = f"{self.say(8)}\n{self.say(8)}", self.ref()
        record = self.event("command", line, tool="Bash", exit_code=0, output=ref,
                            offered=len(output), sent=len(output))
        if is_check and self.chance.random() < 0.2:
            record["event"].update(flags=17, exit_code=2, detail=output[:40])
        return {**record, "item": {"ref": ref, "kind": "output", "source": line, "text": output}}

    def step(self) -> Record:
        draw = self.chance.random()
        if draw < 0.4:
            return self.command()
        path = f"{self.project}/{next(self.files)}"
        if draw < 0.7:
            return self.event("read", path, tool="Read", loaded=4000)
        if draw < 0.999:
            return self.event("edit", path, tool="Edit",
                              detail=f"-{self.say(4)}\n+{self.say(6)}\n")
        return self.event("plan", self.say(20), tool="TodoWrite")

    def work(self) -> Iterator[Record]:
        while True:
            yield self.event("prompt", self.say(15))
            yield from (self.step() for _ in range(self.chance.randrange(2, 30)))
            yield self.event("reply", self.say(30))

    def host(self, number: int, share: float) -> str:
        if share < 1 / 12 and number % 2:
            return OLD_HOST
        return RARE_HOST if number % 200 == 100 else "codex" if number % 5 == 4 else USUAL_HOST

    def records(self, events: int) -> Iterator[Record]:
        """Two sessions run at a time."""
        start = time.time() - 365 * DAY
        works = [self.work(), self.work()]
        for index in range(events):
            pair, turn = divmod(index, 2 * SESSION_EVENTS)
            number, share = 2 * pair + turn % 2, (index - turn) / events
            moment = start + 364 * DAY * share + min(20, 364 * DAY / events) * turn
            yield {"type": "record", "host": self.host(number, share),
                   "time": datetime.fromtimestamp(moment, timezone.utc).isoformat(
                       timespec="milliseconds"),
                   "session": session_name(number), "worktree": str(self.project),
                   **next(works[turn % 2])}


def write_year(path: Path, project: Path, events: int) -> None:
    lines = itertools.chain(
        [{"type": "context-mode-export", "version": 1, "project": str(project)}],
        Year(project).records(events), [{"type": "end", "lines": events + 2}])
    with path.open("w") as file:
        file.writelines(json.dumps(line) + "\n" for line in lines)
