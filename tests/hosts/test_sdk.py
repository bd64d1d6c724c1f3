"""The server, as the official MCP client sees it."""
import json
import subprocess
from pathlib import Path

import packages
from harness import BIN


def test_the_sdk_client_searches_reads_and_purges(world):
    installed = packages.program("@modelcontextprotocol/sdk", "1.32.3", "none").parent
    world.command("make", "the linker found no main", 2)
    seen = json.loads(subprocess.check_output(
        [packages.node_folder() / "node", Path(__file__).with_name("sdk_client.mjs"), installed,
         BIN / "context-mode"], cwd=world.project, env=world.env))
    assert {"ctx_search", "ctx_read", "ctx_purge"} <= set(seen["tools"])
    assert "the linker found no main" in seen["read"]["content"][0]["text"]
    assert "isError" not in seen["purged"] and seen["gone"]["isError"]
