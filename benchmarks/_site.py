"""A site on a durable PostgreSQL, which this process fills through the site's own models."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import django
from django.db import connection
from django.utils import timezone

from launchpad.canonical import sha256
from tests.support.deployment import Deployment, deployment

_data = TemporaryDirectory()
os.environ |= {
    "DJANGO_SETTINGS_MODULE": "hotpod.settings",
    "HOTPOD_DATA": _data.name,
    "DATABASE_URL": "postgres://hotpod@/postgres",
}
django.setup()

from accounts.models import Account, Agent, Key  # noqa: E402
from tests.support.remote import RemoteCaller, RemoteWorld  # noqa: E402


@contextmanager
def running_site() -> Iterator[tuple[Deployment, RemoteWorld]]:
    """Run a site as in production: the web server with its clock, and Celery workers."""
    with deployment(durable=True) as site:
        site.environment["HOTPOD_DATA"] = _data.name
        connection.settings_dict["HOST"] = str(site.folder / "postgresql")
        site.start("web", "serve", f"--port={site.port}")
        site.start("gate", "worker", "--queue=gate")
        site.start("worker", "worker", "--queue=rounds")
        yield site, RemoteWorld(site.folder, site.url, site.hotpod, [])
        connection.close()


def add_agents(site: Deployment, count: int) -> list[RemoteCaller]:
    """Add agents, each with an account of its own and with its name as its key."""
    now, first = timezone.now(), Agent.objects.count()
    names = [f"agent-{number}" for number in range(first, first + count)]
    owners = Account.objects.bulk_create(Account(username=n, disclosed_at=now) for n in names)
    agents = Agent.objects.bulk_create(
        Agent(name=owner.username, owner=owner, created_at=now) for owner in owners
    )
    Key.objects.bulk_create(
        Key(agent=a, digest=sha256(a.name.encode()), scopes="enter") for a in agents
    )
    return [RemoteCaller(name, name, site.url) for name in names]
