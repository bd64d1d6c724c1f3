"""The chart in docs/performance.md, of how times grow. All its axes are logarithmic."""
import math
from html import escape
from pathlib import Path
from typing import Iterable, Iterator, Sequence

from report import Section, amount

WIDTH = 920
TOP = 30
PLOT_WIDTH, PLOT_HEIGHT = 250, 220
LABEL_HEIGHT = 14


class Axis:
    """From the power of ten below the values to the one above, between two coordinates."""

    def __init__(self, values: Sequence[float], start: float, end: float, snap: bool = True):
        self.low, self.high = math.log10(min(values)), math.log10(max(values))
        if snap:
            self.low, self.high = math.floor(self.low), math.floor(self.high) + 1
        self.start, self.end = start, end

    def __call__(self, value: float) -> float:
        share = (math.log10(value) - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self) -> Iterator[tuple[float, str]]:
        for power in range(int(self.low), int(self.high) + 1):
            ms = 10.0 ** power
            yield self(ms), f"{ms / 1000:g} s" if ms >= 1000 else f"{ms:g} ms"


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" class="{style}">{escape(words.replace("`", ""))}</text>'


def line(points: Iterable[tuple[float, float]], style: str) -> str:
    return f'<polyline points="{" ".join(f"{x},{y}" for x, y in points)}" class="{style}"/>'


def dot(x: float, y: float, style: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="4" class="{style}"/>'


def growth(section: Section, left: int, top: int) -> Iterator[str]:
    sizes = list(next(iter(section.growth.values())))
    bottom = top + 20 + PLOT_HEIGHT
    across = Axis(sizes, left + 55, left + 55 + PLOT_WIDTH, snap=False)
    up = Axis([ms for times in section.growth.values() for ms in times.values()], bottom, top + 20)
    yield text(left, top, f"Median time, by {section.axis}", "title")
    for tick, label in up.ticks():
        yield line([(across.start, tick), (across.end, tick)], "grid")
        yield text(across.start - 8, tick + 4, label, "end faint")
    for size in sizes:
        yield text(across(size), bottom + 18, f"{size:,}", "middle faint")
    label_y = 0.0
    slowest_first = sorted(section.growth.items(), key=lambda series: -series[1][sizes[-1]])
    for number, (name, times) in enumerate(slowest_first):
        points = [(across(size), up(ms)) for size, ms in times.items()]
        yield f"<g><title>{escape(name)}: {amount(times[sizes[-1]], 'ms')}</title>"
        yield line(points, f"s{number}") + "".join(dot(x, y, f"s{number}") for x, y in points)
        label_y = max(points[-1][1] + 4, label_y + LABEL_HEIGHT)
        yield text(across.end + 10, label_y, name, f"s{number}") + "</g>"


def draw(sections: Iterable[Section]) -> str:
    growing = enumerate(section for section in sections if section.growth)
    shapes = [shape for number, section in growing
              for shape in growth(section, 20 + number * WIDTH // 2, TOP)]
    style = Path(__file__).with_name("chart.css").read_text()
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {TOP + PLOT_HEIGHT + 60}">',
        f"<style>\n{style}</style>", '<rect width="100%" height="100%" rx="6"/>', *shapes,
        "</svg>\n"])
