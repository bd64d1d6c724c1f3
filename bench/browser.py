"""The dashboard's times. They come from dashboard.py, which needs Chromium and npm."""
import re
import shutil
import subprocess

from plan import Plan
from report import Section, under
from timing import Figure

FIRST_PAINT_MS = 300


def is_possible() -> bool:
    return any(map(shutil.which, ("chromium", "chromium-browser")))


def measure(_: Plan) -> Section:
    section = Section("The dashboard, with 50 projects and 100,000 events")
    printed = subprocess.check_output(["make", "-s", "bench-dashboard"], text=True)
    for name, ms in re.findall(r"^(.+?) +median +([\d.]+) ms", printed, re.MULTILINE):
        section.add(name.capitalize(), Figure([float(ms)]),
                    *([under(FIRST_PAINT_MS)] if "paint" in name else []))
    assert section.rows, printed
    return section
