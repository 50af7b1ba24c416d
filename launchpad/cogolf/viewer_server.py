"""Serves the viewer and one replay to this machine alone."""

import secrets
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from launchpad.cogolf.viewer import CONTENT_POLICY, MEDIA_TYPES, viewer_file

POLICY_HEADER = "; ".join(" ".join([name, *sources]) for name, sources in CONTENT_POLICY.items())


class ViewerServer(ThreadingHTTPServer):
    def __init__(self, replay: bytes, port: int = 0) -> None:
        # Other users of this machine, and pages that rebind a name to it, cannot guess this.
        self.folder = f"/{secrets.token_urlsafe(12)}"
        self.files = {
            f"{self.folder}/{name}": (media_type, viewer_file(name))
            for name, media_type in MEDIA_TYPES.items()
        } | {f"{self.folder}/replay.json": ("application/json", replay)}
        super().__init__(("127.0.0.1", port), _Handler)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}{self.folder}/index.html#replay=replay.json"


class _Handler(BaseHTTPRequestHandler):
    server: ViewerServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        file = self.server.files.get(self.path.partition("?")[0])
        if file is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        media_type, content = file
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", media_type)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Content-Security-Policy", POLICY_HEADER)
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: Any) -> None:
        """Keep requests out of the output."""
