"""How the Paseo plugin calls: one process for each call, ended as soon as it has answered."""
import http.server
import json
import re
import threading

import pytest


@pytest.fixture(params=[[], ["server", "--agent", "codex"]], ids=["bare", "named"])
def paseo(world, request):
    def exchange(method, **params):
        server = world.server(command=request.param, client="paseo", env={"CTX_FETCH_STRICT": "1"})
        assert re.fullmatch(r"\d+\.\d+\.\d+", server.hello["serverInfo"]["version"])
        result = server.request(method, **params)["result"]
        server.process.terminate()
        server.process.wait(12)
        assert len(json.dumps(result)) < 192 * 1024
        return result

    def call(tool, failed=False, **arguments):
        result = exchange("tools/call", name=tool, arguments=arguments, _meta={"sessionId": "p1"})
        assert result.get("isError", False) == failed, result
        return result["content"][0]["text"]

    world.env.update(CONTEXT_MODE_PLATFORM="codex", CONTEXT_MODE_DIR=str(world.root))
    call.exchange = exchange
    return call


def test_it_lists_the_tools_that_the_plugin_calls(paseo):
    names = {tool["name"] for tool in paseo.exchange("tools/list")["tools"]}
    called = "doctor stats search index fetch_and_index purge".split()
    assert {f"ctx_{name}" for name in called} <= names


def test_doctor_and_stats_answer(paseo):
    assert re.fullmatch(r"(\[(OK|WARN|FAIL)\] .+: .+\n)+", paseo("ctx_doctor"))
    assert "net saving" in paseo("ctx_stats")


def test_work_that_was_answered_survives_the_signal(world, paseo):
    (world.project / "docs").mkdir()
    (world.project / "docs/a.md").write_text("# Wombats\n\nThey dig burrows.\n")
    paseo("ctx_index", path="docs", source="manual", extensions=[".md"], maxDepth=3, maxFiles=9,
          respectGitignore=True, followSymlinks=False)
    paseo("ctx_index", content="Quokkas smile.", source="note")
    found = paseo("ctx_search", queries=["burrows", "quokkas"], limit=3, contentType="prose")
    assert "dig burrows" in found and "Quokkas smile" in found

    paseo("ctx_purge", confirm=True, scope="session", sessionId="p1")
    assert not world.holders("quokka")
    paseo("ctx_index", content="Numbats eat termites.", source="note")
    paseo("ctx_purge", confirm=True, scope="project")
    assert not world.holders("numbat")


def test_a_strict_fetch_is_refused_before_it_reaches_a_local_server(paseo):
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as local:
        threading.Thread(target=local.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{local.server_port}/"
        assert "loopback" in paseo("ctx_fetch_and_index", failed=True, url=url, force=True)
        local.shutdown()
    assert requests == []


def test_the_upgrade_command_that_it_shows_works(world):
    assert "install codex" in world.cli("upgrade", "--platform", "codex").out
