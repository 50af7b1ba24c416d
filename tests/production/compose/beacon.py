"""A drand relay for the other containers. The site's own stand-in listens only on loopback."""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from launchpad.sealing.local_beacon import LocalBeacon

beacon = LocalBeacon(bytes.fromhex(sys.argv[1]), genesis_time=int(sys.argv[2]))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, answer = beacon.answer(self.path)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())


ThreadingHTTPServer(("", 8000), Handler).serve_forever()
