"""Clients: of our MCP server or the npm tool's, and of the dashboard."""
import functools
import http.client
import json
import re
import subprocess
from pathlib import Path
from typing import Any, Callable, Iterable, Sequence

from timing import Figure, T, time_calls
from workbench import BIN, Workbench


class Server:
    def __init__(self, bench: Workbench) -> None:
        self.bench = bench
        self.number = 0
        self.process = subprocess.Popen(bench.server_argv(), env=bench.env, cwd=bench.project,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.request("initialize", protocolVersion="2025-06-18", capabilities={},
                     clientInfo={"name": "claude-code", "version": "1"})
        self.write(method="notifications/initialized")

    def write(self, **message: Any) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def request(self, method: str, **params: Any) -> Any:
        assert self.process.stdout
        self.number += 1
        self.write(id=self.number, method=method, params=params)
        while (reply := json.loads(self.process.stdout.readline())).get("id") != self.number:
            continue
        return reply["result"]

    def call(self, tool: str, **arguments: Any) -> str:
        result = self.request("tools/call", name=tool, arguments=arguments)
        text = str(result["content"][0]["text"])
        assert not result.get("isError"), text
        return text

    def search(self, query: str, **filters: str) -> str:
        return self.call("ctx_search", queries=[query], **filters)

    def memory(self, field: str = "VmHWM") -> float:
        """Megabytes: the peak, or with VmRSS what it holds now."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(rf"{field}:\s*(\d+)", status)[0]) * 1024 / 1e6

    def close(self) -> None:
        self.process.terminate()
        self.process.communicate()
        self.bench.settle()


def time_servers(servers: Sequence[Server], inputs: Iterable[T],
                 call: Callable[[Server, T], object]) -> list[Figure]:
    """Gives each input to each server in turn."""
    figures = time_calls(inputs, *(functools.partial(call, server) for server in servers))
    for server, figure in zip(servers, figures):
        figure.memory, figure.runtime = server.memory(), server.bench.runtime
    return figures


def time_tools(servers: Sequence[Server], rounds: int, tool: str, **arguments: Any) -> list[Figure]:
    return time_servers(servers, range(rounds), lambda server, _: server.call(tool, **arguments))


def time_tool(server: Server, rounds: int, tool: str, **arguments: Any) -> Figure:
    return time_tools([server], rounds, tool, **arguments)[0]


class Dashboard:
    def __init__(self, bench: Workbench) -> None:
        self.process = subprocess.Popen(
            [BIN / "context-mode", "dashboard", "--no-open"], env=bench.env, cwd=bench.project,
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        assert self.process.stdout
        self.address = self.process.stdout.readline().strip()
        host, self.token = self.address.removeprefix("http://").split("/#token=")
        self.connection = http.client.HTTPConnection(host)

    def __enter__(self) -> "Dashboard":
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()
        self.process.terminate()
        self.process.communicate()

    def call(self, name: str, arguments: dict[str, Any]) -> None:
        self.connection.request("POST", f"/api/{name}/", json.dumps(arguments).encode(),
                                {"Authorization": f"Bearer {self.token}"})
        response = self.connection.getresponse()
        body = response.read()
        assert response.status == 200, body

    def time(self, name: str, calls: Iterable[dict[str, Any]]) -> Figure:
        return time_calls(calls, functools.partial(self.call, name))[0]
