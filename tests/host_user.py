"""A host's hooks, run from the files that `install` wrote, as that host would run them."""
import json
import subprocess


def tree(folder):
    """All that is in a folder, apart from our storage."""
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")
            if ".context-mode" not in path.parts}


def run_line(world, line, payload):
    return subprocess.run(["/bin/sh", "-c", line], input=json.dumps(payload), text=True,
                          capture_output=True, cwd=world.home, env=world.env, timeout=60)


def deny(world, *rules):
    path = world.home / ".claude/settings.json"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"permissions": {"deny": rules}}))
