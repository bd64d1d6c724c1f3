"""What `ctx-capture` makes of a check that runs again, and of outputs that get a map."""
import difflib
from typing import Iterator

import corpus
from plan import Plan
from report import Section, under
from timing import hook, time_process
from workbench import MB, ROUND, Workbench, command

ROUNDS = 20


def source_files(size: int) -> Iterator[tuple[str, list[str]]]:
    for number, (suffix, text) in enumerate(corpus.take(corpus.files(), size)):
        yield f"src/part{number % 9}/unit{number}{suffix}", \
            text.decode(errors="replace").splitlines(keepends=True)


def diff(size: int) -> str:
    """Every seventh line goes."""
    return "".join(f"diff --git a/{path} b/{path}\n" + "".join(difflib.unified_diff(
        lines, [line for at, line in enumerate(lines) if at % 7], f"a/{path}", f"b/{path}")) + "\n"
        for path, lines in source_files(size))[:size]


def matches(size: int) -> str:
    return "".join(f"{path}:{at}:{line.rstrip()}\n" for path, lines in source_files(size)
                   for at, line in enumerate(lines, 1))[:size]


def diagnostics(size: int) -> str:
    """A compiler's errors of a few kinds, each with the line that it is about."""
    kinds = ["unknown type name", "implicit declaration of function", "conflicting types for"]
    return "".join(f"{path}:{at}:5: error: {kinds[at % 3]} '{line.split()[0]}'\n{at:5} | {line}"
                   for path, lines in source_files(size) for at, line in enumerate(lines, 1)
                   if line.strip())[:size]


def measure(plan: Plan) -> Section:
    section, bench = Section("Repeated checks and maps"), Workbench()
    for size, limit in (64_000, 4), (MB, 20):
        for name, line, output, expected in [
            ("a check that fails again", "make", diagnostics(size), "Since the last run"),
            ("a diff's map", "git diff", diff(size), "@"),
            ("a search's map", "grep -rn e src", matches(size), "@"),
        ]:
            payload = command(line, f"{output}\n{ROUND}\n")
            bench.send({**payload, "tool_use_id": f"first{size}{line}"})
            assert expected in bench.send(payload).replace(ROUND, ""), name
            bench.settle()
            figure = time_process(bench, plan.scaled(ROUNDS), hook(bench, payload))
            section.add(f"`ctx-capture`, {name}, {size // 1000:,} KB", figure, under(limit))
    bench.settle()
    return section
