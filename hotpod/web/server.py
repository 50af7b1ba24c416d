"""Gunicorn, with the heartbeat and the clock inside its processes."""

import fcntl
import gc
import socket
import threading
from importlib import import_module
from typing import Any

from django.conf import settings
from django.db import connections
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from hotpod.clock.heartbeat import start_beating
from hotpod.clock.loop import run_clock
from hotpod.wsgi import application

THREADS = 8


class _SiteLogger(Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        """Send gunicorn's errors to the site's log, and set up no log of its own."""
        self.error_log.propagate = True


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, listener: socket.socket, *, processes: int, with_clock: bool) -> None:
        self.descriptor, self.processes, self.with_clock = listener.detach(), processes, with_clock
        self.stop = threading.Event()
        import_module(settings.ROOT_URLCONF)  # Now, and not in each first request.
        connections.close_all()  # No process may inherit a connection.
        gc.freeze()  # Requests then never look for garbage among the loaded modules.
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self.descriptor}",
            "worker_class": "gthread",
            "workers": self.processes,
            "threads": THREADS,
            "graceful_timeout": 5,
            "logger_class": _SiteLogger,
            "forwarded_allow_ips": "",  # The settings say which headers to believe.
            "control_socket_disable": True,
            "post_worker_init": lambda worker: self._start_threads(),
            "worker_exit": lambda server, worker: self.stop.set(),
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return application

    def _start_threads(self) -> None:
        start_beating(self.stop)
        if self.with_clock:
            threading.Thread(target=self._keep_the_clock, name="clock", daemon=True).start()

    def _keep_the_clock(self) -> None:
        # One is enough. If its process dies, the next takes the lock.
        with (settings.DATA_DIR / "clock.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            run_clock(self.stop)
