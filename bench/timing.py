"""The two things that are timed, whole processes and calls, and the figure that both give."""
import itertools
import os
import statistics
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Iterable, NamedTuple, Sequence, TypeVar

from workbench import BIN, BUILD, Argv, Payload, Workbench

T = TypeVar("T")
WARM_UP = 2
# Fewer times than this have no 95th percentile to speak of.
ENOUGH_FOR_P95 = 20
QUIET_TRIES = 50
first_rounds = itertools.count(0, 1000)


@dataclass
class Figure:
    values: list[float] = field(default_factory=list)
    unit: str = "ms"
    memory: float = 0
    runtime: str = ""

    @property
    def median(self) -> float:
        return statistics.median(self.values)

    @property
    def p95(self) -> float:
        return sorted(self.values)[len(self.values) * 95 // 100]

    def rate(self, size: int) -> "Figure":
        return Figure([size / 1000 / ms for ms in self.values], "MB/s", self.memory, self.runtime)


def merged(figures: Sequence[Figure]) -> Figure:
    return Figure([value for figure in figures for value in figure.values], figures[0].unit,
                  max(figure.memory for figure in figures), figures[0].runtime)


class Process(NamedTuple):
    argv: Argv
    stdin: bytes = b""


EMPTY = Process([BUILD / "bench/empty"])


def cli(*args: str | Path) -> Process:
    return Process([BIN / "context-mode", *args])


def hook(bench: Workbench, payload: Payload) -> Process:
    return Process(bench.hook_argv(payload), bench.encode(payload))


def redirected(process: Process, sign: str, path: Path) -> Process:
    """With its input (`<`) or output (`>`) in a file."""
    return Process(["sh", "-c", f'exec "$@" {sign}"$0"', path, *process.argv])


def busy_ticks() -> int:
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return user + nice + system


def wait_for_quiet() -> None:
    """Lets what came before end: files being written back, or a runtime collecting garbage."""
    os.sync()
    for _ in range(QUIET_TRIES):
        before = busy_ticks()
        time.sleep(0.2)
        if busy_ticks() - before <= 2:
            return


def time_processes(bench: Workbench, rounds: int, *processes: Process,
                   warm_up: int = WARM_UP) -> list[Figure]:
    """From start to exit, in turns. Each must exit with 0."""
    words: list[str | Path] = []
    for number, process in enumerate(processes):
        (bench.home / f"input{number}").write_bytes(process.stdin)
        words += [bench.home / f"input{number}", *process.argv, ";"]
    first = next(first_rounds)
    lines = subprocess.check_output(
        [BUILD / "bench/spawn", str(first), str(first + warm_up + rounds), *words[:-1]],
        env=bench.env, cwd=bench.project).splitlines()[warm_up * len(processes):]
    runs = [Figure([float(ms)], "ms", int(kb) * 1024 / 1e6, bench.runtime)
            for ms, kb in map(bytes.split, lines)]
    return [merged(runs[number::len(processes)]) for number in range(len(processes))]


def time_process(bench: Workbench, rounds: int, process: Process) -> Figure:
    return time_processes(bench, rounds, process)[0]


def time_once(bench: Workbench, *processes: Process) -> Figure:
    """Each runs once: for work that cannot be repeated, or for different inputs."""
    return merged(time_processes(bench, 1, *processes, warm_up=0))


def time_alone(bench: Workbench, process: Process) -> Figure:
    """Long work, once, with the machine to itself."""
    wait_for_quiet()
    return time_once(bench, process)


def time_calls(inputs: Iterable[T], *calls: Callable[[T], object]) -> list[Figure]:
    """From request to reply. Each input goes to each call in turn."""
    figures = [Figure() for _ in calls]
    for value in inputs:
        for call, figure in zip(calls, figures):
            start = time.perf_counter()
            call(value)
            figure.values.append((time.perf_counter() - start) * 1000)
    return figures
