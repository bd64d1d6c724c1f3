"""Runs a program with inject.c preloaded."""
import functools
import os
import random
import subprocess

import pytest
from harness import BIN

LIBRARY = BIN.parent / "tests/inject.so"
THOROUGH = bool(os.environ.get("THOROUGH"))


@functools.cache
def is_usable():
    """A sanitizer's runtime wants the allocator for itself, and tells of its options if asked."""
    asking = {f"{name}SAN_OPTIONS": "help=1" for name in "AMT"}
    return LIBRARY.exists() and not subprocess.run(
        [BIN / "context-mode", "--version"], env=asking, capture_output=True).stderr


def injecting(**variables):
    """The environment of a program that is to meet a fault."""
    if not is_usable():
        pytest.skip("the fault injector cannot be preloaded into these programs")
    return {"LD_PRELOAD": str(LIBRARY), **{name: str(value) for name, value in variables.items()}}


def clock(seconds):
    return injecting(FAULT_CLOCK=seconds)


def trace(scenario, fault=""):
    """Runs a scenario unharmed, and gives its points as (call, path, second path)."""
    file = scenario.world.folder / "trace"
    file.write_text("")
    scenario.restore()
    done = scenario.run(injecting(FAULT=fault, FAULT_TRACE=file))
    assert done.returncode == 0, done.err
    return [tuple(line.split("\t")) for line in file.read_text().splitlines()]


def choose(points, seed, share, most):
    """Numbers of points: a seeded share, or in a thorough run all up to `most`.

    Writes far outnumber the other calls, which therefore get half of the choice.
    """
    count = most if THOROUGH else share
    numbers = random.Random(seed).sample(range(1, len(points) + 1), len(points))
    rare = [number for number in numbers if points[number - 1][0] != "write"][:count // 2]
    return sorted(rare + [number for number in numbers if number not in rare][:count - len(rare)])


def each_case(scenario, fault, check):
    """Has the scenario meet the fault at each chosen point, and calls `check` with the run."""
    points = trace(scenario, fault)
    numbers = choose(points, f"{type(scenario).__name__} {fault}", 2, scenario.most_points)
    assert numbers
    for number in numbers:
        scenario.restore()
        done = scenario.run(injecting(FAULT=fault, FAULT_AT=number))
        try:
            check(done)
        except AssertionError as failure:
            raise AssertionError(f"{fault} at {number}, {points[number - 1]}: status "
                                 f"{done.returncode}, {done.err!r}\n{failure}") from failure
    print(f"{type(scenario).__name__} {fault}: {len(numbers)} of {len(points)} points")
