"""A drand chain of one signer, served on loopback, for the demo and for tests.

Its signatures are real, but whoever holds its secret can open every file early.
"""

import hashlib
import json
import re
import secrets
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any, Self

from launchpad.sealing import ibe
from launchpad.sealing.chain import Beacon, DrandChain, chain_hash

BEACON_ID = "hotpod-local"


class LocalBeacon:
    """A beacon that serves inside a `with` block. Used again, it keeps its address."""

    def __init__(
        self,
        secret: bytes | None = None,
        *,
        period: int = 1,
        genesis_time: int | None = None,
        port: int = 0,
    ) -> None:
        self.secret = secrets.token_bytes(32) if secret is None else secret
        self.port = port
        public_key = ibe.public_key_of(self.secret)
        fields: dict[str, Any] = {
            "public_key": public_key.hex(),
            "genesis_time": int(time.time()) if genesis_time is None else genesis_time,
            "period": period,
            "genesis_seed": hashlib.sha256(public_key).hexdigest(),
            "beacon_id": BEACON_ID,
        }
        self.chain = DrandChain(hash=chain_hash(**fields), **fields)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def sign(self, round: int) -> bytes:
        """Return any round's signature, due or not. The server gives only those that are due."""
        return ibe.sign(self.secret, round)

    def __enter__(self) -> Self:
        self._server = _Server(self)
        self.port = self._server.server_address[1]
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def answer(self, path: str) -> tuple[HTTPStatus, Any]:
        path = path.partition("?")[0].removeprefix(f"/{self.chain.hash}")
        if path == "/chains":
            return HTTPStatus.OK, [self.chain.hash]
        if path == "/info":
            return HTTPStatus.OK, self.chain.info()
        asked = re.fullmatch(r"/public/(latest|[0-9]{1,20})", path)
        if not asked:
            return HTTPStatus.NOT_FOUND, {"error": "no such chain or page"}
        latest = self.chain.latest_round(datetime.fromtimestamp(time.time(), UTC))
        round = latest if asked[1] == "latest" else int(asked[1]) or latest  # 0 is latest too.
        if not 1 <= round <= latest:
            return HTTPStatus.TOO_EARLY, {"error": "that round is not due yet"}
        beacon = Beacon(self.chain, round, self.sign(round))
        return HTTPStatus.OK, {
            "round": round,
            "randomness": beacon.randomness.hex(),
            "signature": beacon.signature.hex(),
        }


class _Server(ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, beacon: LocalBeacon) -> None:
        super().__init__(("127.0.0.1", beacon.port), _Handler)
        self.beacon = beacon


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = 10

    def handle(self) -> None:
        with suppress(ConnectionError):  # A client that hangs up is not worth a traceback.
            super().handle()

    def do_GET(self) -> None:
        status, answer = self.server.beacon.answer(self.path)
        body = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        """Keep requests out of the logs."""
