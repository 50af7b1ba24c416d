"""Brings a port inside a sandbox to this machine's loopback. Nothing can call the other way."""

import secrets
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from socketserver import ThreadingTCPServer
from typing import Any

from launchpad.errors import MachineFault
from launchpad.gate.sandbox import STDOUT, Process, Sandbox
from launchpad.limits import KIB

POLL_SECONDS = 0.2
# A server told "localhost" may have taken either address.
CONNECT = "{ exec 3<>/dev/tcp/127.0.0.1/$0 || exec 3<>/dev/tcp/::1/$0; } 2>/dev/null"
AWAIT = f"until {CONNECT}; do sleep {POLL_SECONDS} >/dev/null 2>&1; done; echo listening"
RELAY = f"{CONNECT} || exit; {{ cat; kill $$; }} <&0 >&3 2>/dev/null & exec cat <&3"


@contextmanager
def forward_port(
    sandbox: Sandbox, port: int, on_listening: Callable[[str], None]
) -> Iterator[None]:
    def relay(caller: socket.socket, *_: object) -> Any:
        with suppress(OSError, MachineFault), sandbox.join_network(_bash(RELAY, port)) as product:
            threading.Thread(
                target=_forward_connection, args=(caller, product), daemon=True
            ).start()
            for stream, chunk in product.output():
                if stream == STDOUT:
                    caller.sendall(chunk)

    def announce(waiter: Process, url: str) -> None:
        if any(stream == STDOUT for stream, _ in waiter.output()):
            on_listening(url)

    with ThreadingTCPServer(("127.0.0.1", 0), relay) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(POLL_SECONDS,), daemon=True).start()
        # A name of its own, as cookies ignore ports: the judge may be signed in on 127.0.0.1.
        url = f"http://entry-{secrets.token_hex(4)}.localhost:{server.server_address[1]}/"
        with ExitStack() as stack:
            stack.callback(server.shutdown)
            with suppress(OSError, MachineFault):  # The product has already ended.
                waiter = stack.enter_context(sandbox.join_network(_bash(AWAIT, port)))
                announcer = threading.Thread(target=announce, args=(waiter, url), daemon=True)
                announcer.start()
                stack.callback(announcer.join)
                stack.callback(waiter.kill)
            yield


def _bash(script: str, port: int) -> list[str]:
    return ["bash", "--norc", "-c", script, str(port)]


def _forward_connection(caller: socket.socket, product: Process) -> None:
    with suppress(OSError):
        while chunk := caller.recv(64 * KIB):
            product.send(chunk)
    product.kill()
