"""Rows, their targets, and the Markdown tables that show them."""
from dataclasses import dataclass, field
from typing import Callable, NamedTuple, Sequence

from timing import ENOUGH_FOR_P95, Figure


def number(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def amount(value: float, unit: str) -> str:
    return f"{number(value / 1000)} s" if unit == "ms" and value >= 1000 else \
        f"{number(value)} {unit}"


class Verdict(NamedTuple):
    target: str
    met: bool | None  # None if it needs the npm tool, which did not run


@dataclass
class Row:
    name: str
    ours: Figure
    # What it is held against: an empty process, or the bare command.
    bare: Figure | None = None
    peer: Figure | None = None
    verdicts: list[Verdict] = field(default_factory=list)

    @property
    def overhead(self) -> float:
        assert self.bare
        return self.ours.median / self.bare.median

    @property
    def lead(self) -> float:
        assert self.peer
        ratio = self.peer.median / self.ours.median
        return 1 / ratio if self.ours.unit == "MB/s" else ratio

    @property
    def missed(self) -> list[str]:
        return [verdict.target for verdict in self.verdicts if verdict.met is False]


Target = Callable[[Row], Verdict]


def under(limit: float) -> Target:
    return lambda row: Verdict(f"under {limit:,g} {row.ours.unit}", row.ours.median < limit)


def at_least(limit: float) -> Target:
    return lambda row: Verdict(f"{limit:g} {row.ours.unit} or more", row.ours.median >= limit)


def p95_under(ms: float) -> Target:
    return lambda row: Verdict(f"p95 under {ms:g} ms", row.ours.p95 < ms)


def memory_under(mb: float) -> Target:
    return lambda row: Verdict(f"under {mb:g} MB", row.ours.memory < mb)


def within(times: float) -> Target:
    return lambda row: Verdict(f"within {times:g}x of bare", row.overhead <= times)


def adds_at_most(ms: float) -> Target:
    return lambda row: Verdict(f"bare + {ms:g} ms",
                               row.ours.median - row.bare.median <= ms if row.bare else None)


def leads_by(times: float) -> Target:
    return lambda row: Verdict(f"a lead of {times:g}x", row.lead >= times if row.peer else None)


def result(row: Row) -> str:
    return amount(row.ours.median, row.ours.unit)


def memory(figure: Figure | None) -> str:
    return f"{figure.memory:.{1 if figure.memory < 10 else 0}f} MB" \
        if figure and figure.memory else ""


def outcome(row: Row) -> str:
    if row.missed:
        return "**no**"
    met = {verdict.met for verdict in row.verdicts}
    return "not compared" if None in met else "yes" if met else ""


COLUMNS: dict[str, Callable[[Row], str]] = {
    "Operation": lambda row: row.name,
    "Median": result,
    "p95": lambda row: amount(row.ours.p95, row.ours.unit)
    if len(row.ours.values) >= ENOUGH_FOR_P95 else "",
    "Memory": lambda row: memory(row.ours),
    "Bare": lambda row: f"{amount(row.bare.median, 'ms')} ({row.overhead:.2f}x)"
    if row.bare else "",
    "npm tool": lambda row: ", ".join(filter(None, [
        amount(row.peer.median, row.peer.unit), memory(row.peer), row.peer.runtime.split()[0],
    ])) if row.peer else "",
    "Lead": lambda row: f"{row.lead:.{1 if row.lead < 100 else 0}f}x" if row.peer else "",
    "Target": lambda row: "; ".join(f"**{target}**" if met is False else target
                                    for target, met in row.verdicts),
    "Met": outcome,
}


def markdown(lines: Sequence[Sequence[str]]) -> str:
    """A table under its first line, without the columns that are empty."""
    columns = [column for column in zip(*lines) if any(column[1:])]
    head, *body = (f"| {' | '.join(line)} |" for line in zip(*columns))
    return "\n".join([head, "|---" * len(columns) + "|", *body])


@dataclass
class Section:
    """What one part of the suite found."""

    title: str
    rows: list[Row] = field(default_factory=list)
    # How times grow: for each operation, milliseconds by size. `axis` says what a size counts.
    axis: str = ""
    growth: dict[str, dict[int, float]] = field(default_factory=dict)

    def add(self, name: str, ours: Figure, *targets: Target, bare: Figure | None = None,
            peers: Sequence[Figure] = ()) -> None:
        """Of the npm tool's figures, one for each runtime, its best counts: our least lead."""
        row = min((Row(name, ours, bare, peer) for peer in peers), key=lambda row: row.lead,
                  default=Row(name, ours, bare))
        row.verdicts = [target(row) for target in targets]
        self.rows.append(row)

    def grow(self, name: str, size: int, figure: Figure) -> None:
        self.growth.setdefault(name, {})[size] = figure.median

    def __str__(self) -> str:
        parts = [f"## {self.title}", markdown(
            [list(COLUMNS), *([cell(row) for cell in COLUMNS.values()] for row in self.rows)])]
        if self.growth:
            sizes = list(next(iter(self.growth.values())))
            parts.append(markdown([
                [f"Median, by {self.axis}", *(f"{size:,}" for size in sizes)],
                *([name, *(amount(times[size], "ms") for size in sizes)]
                  for name, times in self.growth.items())]))
        return "\n\n".join(parts) + "\n"
