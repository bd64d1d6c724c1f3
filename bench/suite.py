"""Times every feature: see docs/performance.md. Each part is a module with a measure()."""
import argparse
import pickle
import sys
import time
import traceback
from pathlib import Path
from typing import Callable

import browser
import events
import hooks
import large
import page
import peer
import projects
import search
import server
import transfer
from plan import Plan
from report import Section
from workbench import BUILD

PARTS: dict[str, Callable[[Plan], Section]] = {
    part.__name__: part.measure
    for part in (hooks, server, search, large, events, projects, transfer, browser)
}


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


def run_part(name: str, plan: Plan, saved: Path) -> bool:
    """A part that fails does not cost the others their results."""
    start = time.monotonic()
    saved.unlink(missing_ok=True)
    try:
        section = PARTS[name](plan)
    except Exception:
        traceback.print_exc()
        return False
    saved.write_bytes(pickle.dumps(section))
    print(f"{section}\n({name}: {time.monotonic() - start:.0f} s)\n", flush=True)
    return True


def main() -> None:
    args = arguments()
    plan = Plan(args.scale, args.data and args.data.resolve())
    notes = [page.machine()]
    if plan.scale != 1:
        notes.append(f"This is a trial run, at a scale of {plan.scale:g}.")
    saved = {name: BUILD / f"bench/{name}-{plan.scale:g}.pickle" for name in PARTS}
    names = args.parts or [name for name in PARTS if name != "browser" or browser.is_possible()]
    # The browser's driver comes from npm, so it goes before the network is shut off.
    failed = [name for name in names if name == "browser" and not run_part(name, plan, saved[name])]
    if args.peer:
        notes += admit_peer(plan, args.peer.resolve(), [path.resolve() for path in args.runtime])
    print(*notes, "", sep="\n", flush=True)
    failed += [name for name in names
               if name != "browser" and not run_part(name, plan, saved[name])]

    if absent := [name for name in PARTS if not saved[name].exists()]:
        notes.append(f"Not measured: {', '.join(absent)}.")
    if args.page:
        page.write(args.page, notes, [pickle.loads(saved[name].read_bytes())
                                      for name in PARTS if name not in absent])
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
