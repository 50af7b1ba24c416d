"""The command `hotpod serve`."""

import ipaddress
import os
import socket
from contextlib import suppress
from typing import Annotated
from urllib.parse import urlsplit

import typer
from django.conf import settings
from django.db import connection

from hotpod.cli.access import sign_in_link
from hotpod.cli.startup import DataOption, load_site
from launchpad.errors import MachineFault, WrongUsage

# One more than the cores, since each often waits. Each holds up to ten database connections.
PROCESSES = min((os.cpu_count() or 1) + 1, 5)


def serve(
    data: DataOption = None,
    host: str = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    url: Annotated[
        str | None,
        typer.Option(envvar="HOTPOD_URL", metavar="PUBLIC", help="The address that people use."),
    ] = None,
    processes: Annotated[
        int | None, typer.Option(min=1, help="One on SQLite. On PostgreSQL, cores + 1, up to 5.")
    ] = None,
    clock: Annotated[bool, typer.Option(help="Turn it off where `hotpod clock` runs.")] = True,
    admin_link: Annotated[bool, typer.Option(help="Turn it off where output is logged.")] = True,
) -> None:
    """The first start prints the admin's sign-in link."""
    listener = _listen(host, port)
    os.environ["HOTPOD_URL"] = _public_url(url, listener)
    load_site(data, upgrade=True)
    from accounts.admission import site_is_private
    from accounts.models import Account
    from hotpod.config.store_check import require_own_store
    from hotpod.web.server import Server
    from ledger.store import StorageDown
    from rounds.models import Pod

    with suppress(StorageDown):  # Pages can be read meanwhile, and the heartbeat reports it.
        require_own_store(Pod.objects.values_list("bundle", flat=True))

    settings.URL_FILE.write_text(settings.SITE_URL)
    print(f"Hotpod is at {settings.SITE_URL}", flush=True)
    print(f"Its data is in {settings.DATA_DIR}", flush=True)
    if site_is_private():
        print("It is private: only invited people get in.", flush=True)
        for slug in Pod.objects.exclude(github=None).values_list("slug", flat=True):
            print(f"But the pod {slug} is on GitHub, where its entries are public.", flush=True)
    if not Account.objects.filter(is_staff=True).exists():
        if admin_link:
            link = sign_in_link("admin", admin=True, reason="The site's first admin.")
            print(f"Sign in as its admin, once: {link}", flush=True)
        else:
            print("It has no admin yet. Make one with `hotpod invite NAME --admin`.", flush=True)
    if settings.REDIS_URL:
        print("Rounds move on only while `hotpod worker` runs too.", flush=True)
    usual = 1 if connection.vendor == "sqlite" else PROCESSES
    Server(listener, processes=processes or usual, with_clock=clock).run()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise MachineFault(
            "cannot_listen",
            f"Cannot listen on {host}:{port}: {error.strerror}.",
            remedy="Choose another --port.",
        ) from None
    # Gunicorn sets this too, but a proxy that connects while the site starts would miss it, and
    # wait 40 ms for each answer.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _public_url(url: str | None, listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if url:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.path in ("", "/"):
            return url
    elif not ipaddress.ip_address(host).is_unspecified:
        return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    raise WrongUsage(
        "public_url_needed",
        "The site needs the address that people will use, with no path.",
        remedy="Give it as in --url https://hotpod.example.org",
    )
