"""What the tests of several hosts put in a project, and look for."""
from harness import TOP
from mock_model import Say

DONE = Say("Done.")
GUIDANCE = (TOP / "hooks/guidance.txt").read_text().strip()

# The error is in the command's output alone, so that nothing else can supply it. On a busy machine
# Qwen Code loses the output of a command that exits at once.
BUILD_SCRIPT = "echo 'parser.c:12: error: unknown type quokka_t' >&2\nsleep 1\nexit 2\n"
ERROR = "unknown type quokka_t"

MAKEFILE = """test:
\t@seq -f 'ok %g - one of the many checks that pass' 25000
\t@echo 'ledger.c:41: error: the balance is off by one'
\t@seq -f 'ok %g - one of the later checks that pass' 25000
\t@exit 1
"""

# An MCP server whose one tool, "dump", gives 20,000 rows.
BULKY_SERVER = """import json, sys
RESULTS = {
    "initialize": {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}},
                   "serverInfo": {"name": "bulky", "version": "1"}},
    "tools/list": {"tools": [{"name": "dump", "inputSchema": {"type": "object"}}]},
    "tools/call": {"content": [{"type": "text",
                                "text": "".join(f"row {n}\\n" for n in range(20000))}]},
}
for request in map(json.loads, sys.stdin):
    if "id" in request:
        result = RESULTS.get(request["method"])
        reply = {"result": result} if result else {"error": {"code": -32601, "message": "no"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
"""
