"""Writes the main figures between the markers of docs/performance.md, and the chart beside it."""
import os
import platform
import re
import subprocess
from pathlib import Path
from typing import Iterable, Sequence

import chart
import headlines
from report import Row, Section, markdown, result

BEGIN, END = "<!-- make bench-docs writes from here -->", "<!-- to here -->"


def machine() -> str:
    model = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) \
        or [platform.machine()]
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    compiler = subprocess.getoutput("${CC:-cc} --version")
    return (f"Measured on {os.cpu_count()} cores of {model[0]} with {memory / 2 ** 30:.0f} GB, "
            f"{platform.freedesktop_os_release()['PRETTY_NAME']}, {compiler.splitlines()[0]}.")


def measured(row: Row) -> str:
    """With the ratios that its missed targets speak of."""
    targets = " ".join(row.missed)
    return result(row) + (f", {row.overhead:.2f}x bare" if "bare" in targets else "") + \
        (f", a lead of {row.lead:.1f}x" if "lead" in targets else "")


def missed(sections: Iterable[Section]) -> str:
    rows = [(section.title, row) for section in sections for row in section.rows]
    verdicts = [verdict for _, row in rows for verdict in row.verdicts if verdict.met is not None]
    misses = [[title, row.name, measured(row), "; ".join(row.missed)]
              for title, row in rows if row.missed]
    met = sum(1 for verdict in verdicts if verdict.met)
    summary = f"Apart from those in the hosts, {met} of {len(verdicts)} are met."
    if not misses:
        return f"## Targets\n\n{summary}\n"
    table = markdown([["Under", "Operation", "Measured", "Target"], *misses])
    return f"## Targets\n\n{summary} These are missed:\n\n{table}\n"


def write(path: Path, notes: Sequence[str], parts: dict[str, Section]) -> None:
    before, _, rest = path.read_text().partition(BEGIN)
    image = path.with_suffix(".svg")
    tables = headlines.choose(parts)
    image.write_text(chart.draw(parts.values()))
    texts = [BEGIN + "\n", "\n".join(notes) + "\n", *map(str, tables),
             f"![Median times as a project grows]({image.name})\n", str(parts["hosts"]),
             missed(section for name, section in parts.items() if name != "hosts"), END]
    path.write_text(before + "\n".join(texts) + rest.partition(END)[2])
