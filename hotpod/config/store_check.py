"""The check that a process has the site's files as well as its database."""

from collections.abc import Iterable

from django.conf import settings

from launchpad.errors import MachineFault
from ledger import store


def require_own_store(bundles: Iterable[str]) -> None:
    """Refuse a store that has none of the pods' bundles. A few missing must not stop a backup."""
    bundles = list(bundles)
    if bundles and not any(map(store.has, bundles)):
        options = settings.STORAGES["default"]["OPTIONS"]
        raise MachineFault(
            "wrong_store",
            f"The site's files are not in {options.get('bucket_name') or options['location']}.",
            remedy="Give every process the same HOTPOD_S3_BUCKET, or the same data folder.",
        )
