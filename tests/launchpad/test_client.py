"""Retries, against a server on loopback that answers from a script."""

import io
import json
import socket
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from launchpad.client import api, retries
from launchpad.client.api import Client
from launchpad.errors import MachineFault, Problem, WrongUsage
from launchpad.sealing.chain import QUICKNET

OK = (200, {}, b"done")
LOST = None  # The request is read, and the connection closed.
CUT_SHORT = (200, {"Content-Length": "100"}, b"the first half")


def proxy(status, **headers):
    return (status, {"Content-Type": "text/html", **headers}, b"<h1>Sorry</h1>")


def problem(status, code, **headers):
    body = {"type": "about:blank", "title": "", "status": status, "code": code, "detail": "No."}
    headers = {"Content-Type": "application/problem+json", **headers}
    return (status, headers, json.dumps(body | {"remedy": "The site's own."}).encode())


def limited(seconds):
    return problem(429, "rate_limited", **{"Retry-After": str(seconds)})


def site(**more):
    view = {"url": "x", "key": "0" * 64, "time": "2030-01-01T00:00:00Z", "season": 0, "wheel": "x"}
    view |= {"chain": QUICKNET.as_json(), "rules_hash": "", "has_github": False}
    return (200, {}, json.dumps(view | more).encode())


@pytest.fixture(scope="module")
def server():
    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            running.bodies.append(self.rfile.read(int(self.headers.get("Content-Length", 0))))
            running.keys.append(self.headers.get("Idempotency-Key"))
            if scripted := running.script.pop(0):
                status, headers, body = scripted
                self.send_response_only(status)
                for name, value in ({"Content-Length": len(body)} | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

        do_GET = do_PUT = do_POST = answer  # noqa: N815

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        Thread(target=running.serve_forever, args=[0.01]).start()
        running.keys = []
        running.client = Client(f"http://127.0.0.1:{running.server_port}")
        yield running
        running.shutdown()


@pytest.fixture
def pauses(monkeypatch):
    monkeypatch.setattr(api.time, "sleep", (slept := []).append)
    return slept


@pytest.fixture
def send(server, pauses):
    def request(method, *script):
        server.script, server.bodies, server.keys = list(script), [], []
        try:
            return server.client.fetch(method, "anything", b"a seal")
        except Problem as refusal:
            return refusal

    return request


@pytest.mark.parametrize(
    "failure", [LOST, CUT_SHORT, proxy(502), proxy(503), proxy(504), problem(500, "site_fault")]
)
def test_a_request_that_may_have_worked_is_repeated_only_if_that_is_safe(server, send, failure):
    assert send("PUT", failure, failure, OK) == b"done"
    assert server.bodies == [b"a seal"] * 3

    running = problem(409, "still_running", **{"Retry-After": "1"})
    assert send("POST", failure, site(acts_once=True), running, OK) == b"done"
    [key, _, *repeats] = server.keys
    assert (len(key), repeats) == (36, [key, key])

    fault = send("POST", failure, site(), OK)  # An older site, which would act twice.
    assert (type(fault), server.bodies.count(b"a seal")) == (MachineFault, 1)
    assert server.keys[0] != key
    assert "may have done it anyway" in fault.remedy


@pytest.mark.parametrize("method", ["GET", "PUT", "POST"])
def test_any_request_waits_as_long_as_a_rate_limit_asks(send, pauses, method):
    assert send(method, limited(60), proxy(429, **{"Retry-After": "soon"}), OK) == b"done"
    assert (60 < pauses[0] < 61, 0 < pauses[1] <= 1) == (True, True)


@pytest.mark.parametrize(
    ("failure", "tries", "code"),
    [
        (proxy(502), 7, "site_down"),
        (proxy(429), 7, "rate_limited"),
        (limited(60), 3, "rate_limited"),
        (limited(86400), 1, "rate_limited"),
        (problem(503, "storage_down"), 3, "storage_down"),
        (problem(409, "seal_late"), 1, "seal_late"),
        (proxy(404), 1, "not_the_api"),
    ],
)
def test_it_gives_up_in_the_end_and_says_why(server, send, pauses, failure, tries, code):
    assert (send("PUT", *[failure] * 10).code, len(server.bodies)) == (code, tries)
    assert sum(pauses) <= retries.LONGEST_WAIT_SECONDS


def test_a_fault_that_the_site_explains_keeps_its_remedy(send):
    assert send("POST", problem(503, "storage_down"), site()).remedy == "The site's own."


def test_a_post_that_never_connected_is_tried_again(pauses):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(MachineFault) as fault:
            Client(f"http://127.0.0.1:{closed.getsockname()[1]}").fetch("POST", "pods")
    assert (len(pauses), "Nothing was lost" in fault.value.remedy) == (2, True)


def test_a_download_that_broke_starts_again(server, pauses):
    server.script, server.bodies = [CUT_SHORT, OK], []
    server.client.download("anything", target := io.BytesIO())
    assert target.getvalue() == b"done"


def test_a_malformed_address_is_wrong_usage():
    with pytest.raises(WrongUsage, match="not an address"):
        Client("http://127.0.0.1:port")
