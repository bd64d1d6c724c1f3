"""The net saving over recorded sessions: savings.py FOLDER...

Each folder holds sessions as Claude Code hook payloads, one a line. They go through the real
hooks, with a server that lists its tools once for each. Nobody reads a digest back.
"""
import json
import sys
from pathlib import Path
from typing import Any

from workbench import Workbench

PROGRAMS = {"SessionStart": "ctx-brief", "PreToolUse": "ctx-guard"}
LIST_TOOLS = b'{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}\n'


def send(bench: Workbench, payload: dict[str, Any]) -> Any:
    program = PROGRAMS.get(payload["hook_event_name"], "ctx-capture")
    return json.loads(bench.run(program, "claude-code", stdin=json.dumps(payload).encode()) or "0")


def as_the_host_would(bench: Workbench, payload: dict[str, Any]) -> dict[str, Any]:
    """A failure that ctx-guard appends to arrives as a success that ends in its sign."""
    if payload["hook_event_name"] != "PostToolUseFailure" or payload["tool_name"] != "Bash":
        return payload
    changed = send(bench, {**payload, "hook_event_name": "PreToolUse"})
    if not changed or not payload["error"].startswith("Exit code"):
        return payload
    output = payload["error"].partition("\n")[2] + "\n[command failed]"
    return {**payload, "hook_event_name": "PostToolUse", "tool_response": {"stdout": output},
            "tool_input": changed["hookSpecificOutput"]["updatedInput"]}


def replay(folder: Path) -> str:
    bench = Workbench()
    sessions = sorted(folder.glob("*.jsonl"))
    for session in sessions:
        for number, line in enumerate(session.read_bytes().splitlines()):
            payload = {**json.loads(line), "cwd": str(bench.project)}
            send(bench, as_the_host_would(bench, payload))
            if number == 0:
                bench.run("context-mode", "server", stdin=LIST_TOOLS)
    bench.settle()
    stats = json.loads(bench.run("context-mode", "stats", "--json"))
    total = stats["project"]
    listed = sum(row["added"] for row in stats["tools"] if row["name"] == "tool list")
    amounts = [total["offered"], total["offered"] - total["sent"], listed, total["added"] - listed,
               total["net"]]
    return (f"| {len(sessions)} in `{folder.name}` | {total['folds']} | "
            + " | ".join(f"{amount / 1000:,.0f} KB" for amount in amounts)
            + f" ({total['net'] / total['offered']:.1%}) |")


if __name__ == "__main__":
    print("| Sessions | Digests | Output without us | Saved by digests | Tool list "
          "| Guidance and briefs | Net |\n|---|---|---|---|---|---|---|")
    for name in sys.argv[1:]:
        print(replay(Path(name)), flush=True)
