"""A running container, as seen through the engine."""

import socket
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from docker import APIClient
from docker.errors import DockerException
from docker.utils.socket import frames_iter

from launchpad.errors import MachineFault
from launchpad.gate.runners.container_engine import engine_faults
from launchpad.gate.sandbox import ENTRY_ID, Process

KILLED = 128 + 9
OUT_OF_MEMORY = 251  # Our own code, which programs seldom use.


class Attachment:
    """The standard streams of a process in a container.

    On Windows they are a named pipe. Hanging up closes it, and its errors are not OSErrors."""

    def __init__(self, connection: Any) -> None:
        self._connection = connection
        self._socket = getattr(connection, "_sock", connection)  # Unix sockets come wrapped.
        self._socket.settimeout(None)
        self._sending = threading.Lock()  # A closed socket's number may name another file.

    def send(self, content: bytes) -> None:
        with self._sending:
            try:
                self._socket.sendall(content)
            except Exception as error:
                raise BrokenPipeError from error

    def output(self) -> Iterator[tuple[int, bytes]]:
        # A reset only says that it ended with input unread. `wait` finds an engine that died.
        with suppress(Exception):
            yield from frames_iter(self._connection, tty=False)

    def kill(self) -> None:
        with suppress(OSError, RuntimeError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        Attachment.kill(self)
        with self._sending:
            with suppress(ValueError):
                self._connection._response.close()
            self._socket.close()


class ContainerSandbox(Attachment):
    def __init__(self, api: APIClient, container: str) -> None:
        self._api = api
        self._container = container
        self._killed_here = False
        streams = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1}
        with engine_faults():
            super().__init__(api.attach_socket(container, streams))

    def kill(self) -> None:
        self._killed_here = True
        # Hanging up comes first: the engine waits for output that nobody reads.
        super().kill()
        with suppress(DockerException, OSError):
            self._api.kill(self._container)

    def wait(self) -> int:
        with engine_faults():
            code = int(self._api.wait(self._container)["StatusCode"])
        if code == KILLED and not self._killed_here and not self.limit_reached():
            raise MachineFault("sandbox_stopped", "Something outside stopped the container.")
        return code

    def limit_reached(self) -> str:
        with engine_faults():
            state = self._api.inspect_container(self._container)["State"]
        return "memory_limit" if state["OOMKilled"] or state["ExitCode"] == OUT_OF_MEMORY else ""

    @contextmanager
    def join_network(self, command: list[str]) -> Iterator[Process]:
        with engine_faults():
            user = f"{ENTRY_ID}:{ENTRY_ID}"
            joined = self._api.exec_create(self._container, command, stdin=True, user=user)
            connection = self._api.exec_start(joined["Id"], socket=True)
        with closing(Attachment(connection)) as process:
            yield process
