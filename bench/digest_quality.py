#!/usr/bin/env python3
"""Scores `context-mode fold` on labelled CI logs. The method is in docs/digests.md."""
import argparse
import hashlib
import json
import os
import re
import subprocess
from pathlib import Path
from statistics import mean
from typing import Any

TOP = Path(__file__).resolve().parent.parent
BIN = Path(os.environ.get("CONTEXT_MODE_BIN", TOP / "build/bin"))
COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
COMPARED_CHARACTERS = 160
BUDGETS = (4096, 2048)

Case = dict[str, Any]
Spans = list[list[int]]


def cases(data: Path, name: str) -> list[Case]:
    folder = data / "ci-logs"
    rows = map(json.loads, (folder / f"{name}.jsonl").read_text().splitlines())
    return [{**row, "path": folder / row["log"]} for row in rows]


def repository(case: Case) -> str:
    return str(case["path"].parent.name)


def is_held_out(case: Case) -> bool:
    """About a third of the repositories, which neither rules nor weights are drawn from."""
    return hashlib.sha256(repository(case).encode()).digest()[0] % 3 == 0


def bare(text: str) -> str:
    return "".join(COLOUR.sub("", text).split())


def lines_of(case: Case) -> list[str]:
    return str(case["path"].read_bytes().decode(errors="replace")).split("\n")


def fold(case: Case, budget: int, status: int) -> str:
    """With exit 0 the budget is left to the digest, as in a hook."""
    options = [f"--exit={status}", *([f"--budget={budget}"] if status else [])]
    with case["path"].open("rb") as log:
        digest = subprocess.check_output([BIN / "context-mode", "fold", *options], stdin=log)
    assert len(digest) <= budget, case["log"]
    return bare(digest.decode())


def share_shown(lines: list[str], spans: Spans, digest: str) -> float:
    """Of repeated spans, the best counts."""
    labelled = ([bare(line)[:COMPARED_CHARACTERS] for line in lines[first - 1:last] if bare(line)]
                for first, last in spans)
    return max((mean(line in digest for line in span) for span in labelled if span), default=0)


def score(case: Case, budget: int, status: int = 1) -> float:
    lines, digest = lines_of(case), fold(case, budget, status)
    signals = case.get("signals") or [case["spans"]]
    return mean(share_shown(lines, spans, digest) for spans in signals)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds ci-logs/")
    data = parser.parse_args().data
    travis = cases(data, "travis")
    parts = {"Travis, development": [case for case in travis if not is_held_out(case)],
             "Travis, held out": [case for case in travis if is_held_out(case)],
             "Actions": cases(data, "actions")}
    for name, part in parts.items():
        scores = (f"{mean(score(case, size) for case in part):.3f} at {size}" for size in BUDGETS)
        hidden = mean(score(case, BUDGETS[0], status=0) for case in part)
        print(f"{name} ({len(part)} logs): {', '.join(scores)}; {hidden:.3f} with exit 0")


if __name__ == "__main__":
    main()
