"""What ctx_execute adds to a bare command, and the server's memory under 1 GB of output."""
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROGRAM = Path(sys.argv[1] if len(sys.argv) > 1 else "build/bin").resolve() / "context-mode"
ROUNDS = 500
GIGABYTE = "seq -f 'step %.0f of the build has been completed' 99999999 | head -c 1000000000"


def call(server: "subprocess.Popen[bytes]", code: str) -> None:
    assert server.stdin and server.stdout
    params = {"name": "ctx_execute", "arguments": {"language": "shell", "code": code}}
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    server.stdin.write(json.dumps(request).encode() + b"\n")
    server.stdin.flush()
    result = json.loads(server.stdout.readline())["result"]
    assert not result.get("isError"), result


def main(home: str) -> None:
    env = {"HOME": home, "PATH": os.environ["PATH"]}
    server = subprocess.Popen([PROGRAM, "server"], cwd=home, env=env, stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE)
    bare, ours = [], []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        subprocess.run(["bash", "-c", "echo hi"], env=env, stdin=subprocess.DEVNULL,
                       stdout=subprocess.PIPE, check=True)
        middle = time.perf_counter()
        call(server, "echo hi")
        bare.append(middle - start)
        ours.append(time.perf_counter() - middle)
    for name, times in ("bash -c 'echo hi'", bare), ("through ctx_execute", ours):
        print(f"{name}: median {statistics.median(times) * 1000:.2f} ms")

    call(server, GIGABYTE)
    assert server.stdin
    server.stdin.close()
    peak = os.wait4(server.pid, 0)[2].ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"1 GB of output: peak memory {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        main(folder)
