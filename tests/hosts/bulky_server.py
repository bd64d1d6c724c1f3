"""An MCP server whose one tool, `dump`, gives as many rows as its argument says."""
import json
import sys

TEXT = "".join(f"row {number}\n" for number in range(int(sys.argv[1])))
TOOL = {"name": "dump", "description": "Dumps the ledger", "annotations": {"readOnlyHint": True},
        "inputSchema": {"type": "object", "properties": {}}}
RESULTS = {"initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
                          "serverInfo": {"name": "ledger", "version": "1"}},
           "tools/list": {"tools": [TOOL]},
           "tools/call": {"content": [{"type": "text", "text": TEXT}]}}

for request in map(json.loads, sys.stdin):
    result = RESULTS.get(request.get("method"))
    answer = {"result": result} if result else {"error": {"code": -32601, "message": "Unknown"}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
