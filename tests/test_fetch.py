"""Fetching pages. Addresses are judged without connecting, and only loopback is ever fetched."""
import gzip
import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from harness import BIN, REF, wait_for

TOOL = "ctx_fetch_and_index"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path == "/slow":
            self.rfile.read()
            self.server.asked.append("hung up")
            return
        status, headers, body = self.server.pages.get(self.path, (404, {}, b"gone"))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.asked = {}, []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def page(self, path, body, kind="text/html", status=200, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        body = body.encode() if isinstance(body, str) else body
        self.pages[path] = (status, {"Content-Type": kind, **headers}, body)
        return self.url + path

    def redirect(self, path, target):
        return self.page(path, "", status=302, Location=target)


@pytest.fixture
def site():
    with Site() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def judge(policy, *hops):
    return subprocess.run([BIN.parent / "tests/address", policy, *hops], check=True,
                          capture_output=True, text=True).stdout.strip()


@pytest.mark.parametrize("name, lenient, strict, addresses", [
    ("public", "allowed", "allowed", "8.8.8.8 172.32.0.1 2606:4700::1 64:ff9b::808:808"),
    ("loopback", "allowed", "refused", "127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1"),
    ("private", "allowed", "refused",
     "10.0.0.1 172.31.255.255 192.168.1.1 100.64.0.1 fd12::1 2002:a00:1::1"),
    ("link-local", "refused", "refused", "169.254.0.1 fe80::1 febf::1"),
    ("cloud metadata", "refused", "refused",
     "169.254.169.254 100.100.100.200 fd00:ec2::254 ::ffff:169.254.169.254 64:ff9b::a9fe:a9fe"),
    ("multicast", "refused", "refused", "224.0.0.1 239.1.1.1 ff02::1"),
    ("reserved", "refused", "refused",
     "0.0.0.0 255.255.255.255 198.19.0.1 :: ::7f00:1 2001::1 64:ff9b:1::1 fec0::1"),
])
def test_addresses_are_judged_by_their_class(name, lenient, strict, addresses):
    for address in addresses.split():
        assert judge("lenient", address) == f"{name}: {lenient}"
        assert judge("strict", address) == f"{name}: {strict}"


def test_a_public_address_may_not_redirect_to_a_local_one():
    assert judge("lenient", "8.8.8.8", "127.0.0.1") == "loopback: refused"
    assert judge("lenient", "10.0.0.1", "8.8.8.8", "10.0.0.1") == "private: refused"
    assert judge("lenient", "10.0.0.1", "127.0.0.1") == "loopback: allowed"


def test_a_page_is_stored_as_markdown_after_its_redirects(world, site):
    site.page("/new", "<h1>Café</h1><nav>menu</nav>".encode("latin-1"), "text/html; charset=latin1")
    reply = world.server().call(TOOL, url=site.redirect("/old", "/new"))
    assert world.show(REF.findall(reply)[-1]) == "# Café\n"


def test_ctx_index_refuses_loopback_even_from_the_cache(world, site):
    server = world.server()
    server.call(TOOL, url=site.page("/", "walrus"))
    assert "loopback" in server.call("ctx_index", url=site.url, failed=True)
    assert site.asked == ["/"]


def test_strict_mode_refuses_loopback(world, site):
    server = world.server(env={"CTX_FETCH_STRICT": "1"})
    assert "loopback" in server.call(TOOL, url=site.page("/", "walrus"), failed=True)
    assert not site.asked


def test_only_http_is_fetched_also_after_a_redirect(world, site):
    (world.project / "a").write_text("walrus")
    target = f"file://{world.project}/a"
    for url in (target, site.redirect("/", target)):
        assert "only http" in world.cli("index", url, status=1).err


def test_a_proxy_from_the_environment_is_not_used(world, site):
    world.cli("index", site.page("/a", "x"), env={"http_proxy": site.url, "ALL_PROXY": site.url})
    assert site.asked == ["/a"]


def test_rules_are_asked_again_after_a_redirect(world, site):
    (world.project / ".claude").mkdir()
    (world.project / ".claude/settings.json").write_text(
        json.dumps({"permissions": {"deny": ["WebFetch(domain:localhost)"]}}))
    url = site.redirect("/a", site.page("/b", "x").replace("127.0.0.1", "localhost"))
    assert "WebFetch(domain:localhost)" in world.server().call(TOOL, url=url, failed=True)
    assert site.asked == ["/a"]


def test_endless_redirects_are_refused(world, site):
    assert "redirects more than" in world.cli("index", site.redirect("/", "/"), status=1).err


def test_the_limit_on_size_counts_decompressed_bytes(world, site):
    url = site.page("/", gzip.compress(b"a" * 51000000, 1), "text/plain", Content_Encoding="gzip")
    assert "limit of 50 MB" in world.cli("index", url, status=1).err


def test_a_binary_answer_is_refused(world, site):
    url = site.page("/", b"%PDF-1.7 x", "application/pdf")
    assert "binary" in world.cli("index", url, status=1).err


@pytest.mark.parametrize("arguments, fetches", [({}, 1), ({"force": True}, 2), ({"ttl": 0}, 2)])
def test_a_page_is_cached_unless_the_caller_says_otherwise(world, site, arguments, fetches):
    server = world.server()
    server.call(TOOL, url=site.page("/", "walrus"))
    server.call(TOOL, url=site.page("/", "penguin") + "#top", **arguments)
    assert len(site.asked) == fetches
    assert bool(world.search("walrus")) == (fetches == 1)


def test_a_failed_fetch_keeps_the_earlier_copy(world, site):
    world.cli("index", site.page("/", "walrus"))
    url = site.page("/", "x", status=500)
    assert "HTTP 500" in world.cli("index", url, "--force", status=1).err
    assert world.search("walrus")


def test_credentials_are_neither_stored_nor_shown(world, site):
    url = site.page("/", "walrus").replace("//", "//aladdin:sesame@")
    shown = world.cli("index", url).out + world.cli("index", url + "x", status=1).err
    assert "aladdin" not in shown
    assert not world.holders("sesame") and not world.holders("aladdin")


def test_one_failure_among_requests_spoils_no_other(world, site):
    urls = [site.page("/a", "walrus"), site.url + "/missing", site.page("/b", "penguin")]
    reply = world.server().call(TOOL, requests=[{"url": url, "source": "s"} for url in urls],
                                concurrency=2)
    assert "HTTP 404" in reply and world.search("walrus") and world.search("penguin")


def test_cancelling_ends_a_fetch(world, site):
    server = world.server()
    number = server.ask("tools/call", name=TOOL, arguments={"url": site.url + "/slow"})
    wait_for(lambda: site.asked)
    server.write({"jsonrpc": "2.0", "method": "notifications/cancelled",
                  "params": {"requestId": number}})
    assert wait_for(lambda: "hung up" in site.asked)


def test_purge_takes_the_url_as_typed(world, site):
    world.cli("index", site.page("/", "walrus"), "--source", "home")
    world.cli("purge", "--source", site.url + "#top", "--yes")
    assert not world.holders("walrus")
