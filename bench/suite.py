"""Times every feature: see docs/performance.md. Each part is a module with a measure()."""
import argparse
import os
import pickle
import sys
import time
import traceback
from pathlib import Path
from typing import Callable

import browser
import digests
import events
import hooks
import hosts
import large
import page
import peer
import projects
import recall
import search
import server
import transfer
import upkeep
from plan import Plan
from report import Section
from timing import wait_for_quiet
from workbench import BUILD

PARTS: dict[str, Callable[[Plan], Section]] = {
    part.__name__: part.measure
    for part in (hooks, digests, server, search, recall, large, events, projects, transfer, upkeep,
                 browser, hosts)
}
# These take programs from npm, so they go before the network is shut off.
FROM_NPM = ("browser", "hosts")


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    parser.add_argument("--scale", type=float, default=1, help="of sizes and rounds, from 0.05")
    parser.add_argument("--data", type=Path, help="the folder of public data")
    parser.add_argument("--peer", type=Path, help="a folder where npm installed context-mode")
    parser.add_argument("--runtime", type=Path, action="append", default=[], help="node or bun")
    parser.add_argument("--page", type=Path, help="the page to write the figures into")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no part is named {unknown.pop()}: choose from {', '.join(PARTS)}")
    for folder in args.data, args.peer and args.peer / "node_modules/context-mode":
        if folder and not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    return args


def admit_peer(plan: Plan, folder: Path, runtimes: list[Path]) -> list[str]:
    """Puts the runtimes on which the npm tool works in the plan, and says which they are."""
    plan.package = folder / "node_modules/context-mode"
    peer.isolate([Path.cwd(), BUILD, folder, *([plan.data] if plan.data else []),
                  *(runtime.parent.parent for runtime in runtimes)])
    names, notes = [], []
    for runtime in runtimes:
        bench = peer.Peer(plan.package, runtime)
        if fault := bench.fault():
            notes.append(f"On {bench.runtime} it did not work ({fault}).")
        else:
            plan.runtimes.append(runtime)
            names.append(bench.runtime)
    if not names:
        sys.exit(" ".join(["The npm tool needs a runtime: set RUNTIMES.", *notes]))
    return [f"The npm tool is version {peer.version(plan.package)}, on {' and '.join(names)}.",
            *notes]


def saved(name: str, plan: Plan) -> Path:
    return BUILD / f"bench/{name}-{plan.scale:g}.pickle"


def run_part(name: str, plan: Plan, notes: list[str]) -> bool:
    """A part that fails does not cost the others their results."""
    wait_for_quiet()
    start = time.monotonic()
    saved(name, plan).unlink(missing_ok=True)
    try:
        section = PARTS[name](plan)
    except Exception:
        traceback.print_exc()
        return False
    saved(name, plan).write_bytes(pickle.dumps((notes, section)))
    print(f"{section}\n({name}: {time.monotonic() - start:.0f} s)\n", flush=True)
    return True


def write_page(path: Path, plan: Plan) -> None:
    """From each part's last run, with what was noted of the conditions of those runs."""
    if lacking := [name for name in PARTS if not saved(name, plan).exists()]:
        sys.exit(f"{path} needs a run of these parts too: {' '.join(lacking)}")
    runs = {name: pickle.loads(saved(name, plan).read_bytes()) for name in PARTS}
    notes = dict.fromkeys(note for noted, _ in runs.values() for note in noted)
    page.write(path, list(notes), {name: section for name, (_, section) in runs.items()})


def main() -> None:
    args = arguments()
    plan = Plan(args.scale, args.data and args.data.resolve())
    notes = [page.machine()]
    print(f"The load average is {os.getloadavg()[0]:.1f}.\n")
    if plan.scale != 1:
        notes.append(f"This is a trial run, at a scale of {plan.scale:g}.")
    left_out = [] if args.page else ["hosts"] if browser.is_possible() else ["hosts", "browser"]
    names = args.parts or [name for name in PARTS if name not in left_out]
    failed = [name for name in names if name in FROM_NPM and not run_part(name, plan, notes)]
    if args.peer:
        notes += admit_peer(plan, args.peer.resolve(), [path.resolve() for path in args.runtime])
    failed += [name for name in names if name not in FROM_NPM and not run_part(name, plan, notes)]
    print(*notes, sep="\n")
    if args.page:
        write_page(args.page, plan)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
