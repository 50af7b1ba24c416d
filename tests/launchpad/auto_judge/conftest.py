"""A stand-in for an OpenAI-compatible endpoint, on loopback."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from launchpad.auto_judge import endpoint

# Anthropic's endpoint has the narrowest rules for a schema, so every request is held to them.
UNSUPPORTED = re.compile(r'"(m(?:in|ax)(?:imum|Length)|maxItems|minItems(?!": [01]\b))"')
TOKEN = re.compile(r"\s*\S{1,4}")


class Model(ThreadingHTTPServer):
    """It gives the planted `replies` in turn, and after them what `reply_to` makes of an entry.

    A reply is the marks that differ from the usual, a whole text, or (status, body, headers).
    With a `window` it is Ollama, which keeps `share_kept` of that of a prompt that is too long.
    """

    window, share_kept, has_cut = None, 1, False

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.replies, self.reply_to = [], [], lambda entry: {}

    @property
    def entries_seen(self):
        return [request["messages"][1]["content"] for request in self.requests]

    def next_reply(self):
        request = self.requests[-1]
        if shape := request.get("response_format", {}).get("json_schema"):
            if not shape.get("strict"):
                return 400, "response_format.json_schema.strict: Field required", {}
            if found := UNSUPPORTED.search(json.dumps(shape)):
                return 400, f"The property {found[1]} is not supported", {}
        tokens = sum(len(TOKEN.findall(message["content"])) for message in request["messages"])
        self.has_cut = bool(self.window) and tokens > self.window
        read = int(self.window * self.share_kept) if self.has_cut else tokens
        reply = self.replies.pop(0) if self.replies else self.reply_to(self.entries_seen[-1])
        if isinstance(reply, dict):
            usual = {"works": "It answers.", "defects": [], "flagged": False, "scores": [7, 5]}
            reply = json.dumps(usual | reply)
        if isinstance(reply, str):
            completion = {
                "choices": [{"message": {"content": reply}}],
                "usage": {"prompt_tokens": read, "completion_tokens": len(TOKEN.findall(reply))},
                "system_fingerprint": "fp_ollama" if self.window else None,
            }
            reply = 200, json.dumps(completion), {}
        return reply


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body | {"path": self.path, "headers": dict(self.headers)})
        status, text, headers = self.server.next_reply()
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def model(monkeypatch):
    monkeypatch.setattr(endpoint, "RETRY_PAUSES", (0, 0))
    for name in ("LAUNCHPAD_MODEL", "LAUNCHPAD_MODEL_URL", endpoint.KEY_VARIABLE):
        monkeypatch.delenv(name, raising=False)
    with Model() as server:
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        yield server
        server.shutdown()
