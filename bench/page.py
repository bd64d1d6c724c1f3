"""Writes the figures into docs/performance.md, between its markers, and the chart beside it."""
import os
import platform
import re
import subprocess
from pathlib import Path
from typing import Sequence

import chart
from report import Section, markdown

BEGIN, END = "<!-- make bench-docs writes from here -->", "<!-- to here -->"


def machine() -> str:
    model = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) \
        or [platform.machine()]
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    compiler = subprocess.getoutput("${CC:-cc} --version")
    return (f"Measured on {os.cpu_count()} cores of {model[0]} with {memory / 2 ** 30:.0f} GB, "
            f"{platform.freedesktop_os_release()['PRETTY_NAME']}, {compiler.splitlines()[0]}.")


def missed(sections: Sequence[Section]) -> str:
    rows = [(section, row) for section in sections for row in section.rows]
    verdicts = [verdict for _, row in rows for verdict in row.verdicts if verdict.met is not None]
    misses = [[section.title, row.name, "; ".join(row.missed)] for section, row in rows
              if row.missed]
    summary = f"{sum(1 for verdict in verdicts if verdict.met)} of {len(verdicts)} targets are met."
    if not misses:
        return f"## Targets\n\n{summary}\n"
    table = markdown([["Under", "Operation", "Target"], *misses])
    return f"## Targets\n\n{summary} These are missed:\n\n{table}\n"


def write(path: Path, notes: Sequence[str], sections: Sequence[Section]) -> None:
    before, _, rest = path.read_text().partition(BEGIN)
    image = path.with_suffix(".svg")
    image.write_text(chart.draw(sections))
    parts = [BEGIN + "\n", "\n".join(notes) + "\n",
             f"![Median times beside the npm tool's, and as a project grows]({image.name})\n",
             missed(sections), *map(str, sections), END]
    path.write_text(before + "\n".join(parts) + rest.partition(END)[2])
