"""The first record of the site's chain names its key."""

from django.db import connection

from launchpad.errors import MachineFault
from launchpad.protocol.records import SiteCreated
from ledger.locking import lock_chain
from ledger.models import Record
from ledger.signing import site_key


def site_exists() -> bool:
    """Safe to ask of a database that has no tables yet."""
    tables = connection.introspection.table_names()
    return Record._meta.db_table in tables and Record.objects.exists()


def establish_identity() -> bool:
    """True for a new site. Stops a process with the wrong key before it signs anything."""
    with lock_chain() as chain:
        first = chain.row.records.filter(kind=SiteCreated.kind).first()
        if first is None:
            chain.record(SiteCreated(key=site_key()))
        elif first.read(SiteCreated).key != site_key():
            raise MachineFault(
                "wrong_signing_key",
                "This database belongs to a site with another signing key.",
                remedy="Give every process the same HOTPOD_SIGNING_KEY, or the same data folder.",
            )
        return first is None
