"""The site's Ed25519 key, which is also its identity, and the key that is derived from it."""

import hmac
from functools import cache

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from django.conf import settings

from launchpad.errors import MachineFault


@cache
def _private_key(seed: str) -> Ed25519PrivateKey:
    try:
        return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(seed))
    except ValueError:  # HOTPOD_SIGNING_KEY was checked as it was read.
        raise MachineFault(
            "bad_signing_key",
            f"{settings.DATA_DIR / 'signing.key'} does not hold 64 hex digits.",
            remedy="Put it back from a backup, whose manifest.json has it.",
        ) from None


def site_key() -> str:
    return _private_key(settings.SIGNING_KEY).public_key().public_bytes_raw().hex()


def sign(message: bytes) -> str:
    return _private_key(settings.SIGNING_KEY).sign(message).hex()


def usage_key() -> X25519PrivateKey:
    """Return the key that opens declared usage. A backup that has the site's key has this too."""
    seed = _private_key(settings.SIGNING_KEY).private_bytes_raw()
    return X25519PrivateKey.from_private_bytes(hmac.digest(seed, b"declared usage", "sha256"))
