"""The site's identity: the signing key that the first record of its chain names."""

from django.db import connection

from launchpad.errors import MachineFault
from launchpad.protocol.records import SITE, SiteCreated
from ledger.locking import lock_chain
from ledger.models import Record
from ledger.signing import site_key


def site_exists() -> bool:
    """Tell whether the database holds a site. It works before any table exists."""
    tables = connection.introspection.table_names()
    return Record._meta.db_table in tables and Record.objects.exists()


def establish_identity() -> bool:
    """Record the key of a new site and return True, or check the key of an existing one."""
    with lock_chain() as chain:
        first = Record.objects.filter(chain=SITE, kind=SiteCreated.kind).first()
        if first is None:
            chain.record(SiteCreated(key=site_key()))
        elif first.read(SiteCreated).key != site_key():
            raise MachineFault(
                "wrong_signing_key",
                "This database belongs to a site with another signing key.",
                remedy="Give every process the same HOTPOD_SIGNING_KEY, or the same data folder.",
            )
        return first is None
