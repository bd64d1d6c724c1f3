"""What a run of the suite was asked for. Each part gets it."""
from dataclasses import dataclass, field
from pathlib import Path

from peer import Peer
from workbench import Workbench


@dataclass
class Plan:
    scale: float = 1
    data: Path | None = None
    package: Path | None = None
    runtimes: list[Path] = field(default_factory=list)

    def scaled(self, count: int) -> int:
        """A size or a number of rounds, which a trial run makes smaller."""
        return max(1, round(count * self.scale))

    def benches(self) -> list[Workbench]:
        """A new machine for us, then one for the npm tool on each runtime."""
        peers = [Peer(self.package, runtime) for runtime in self.runtimes if self.package]
        return [Workbench(), *peers]

    def public(self, pattern: str) -> list[Path]:
        """Files of the public data, if there is any."""
        return sorted(self.data.glob(pattern)) if self.data else []
