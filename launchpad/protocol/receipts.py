"""Ledger records, and the receipts that prove the site wrote them."""

from contextlib import suppress
from typing import Any, Literal

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from rfc8785 import CanonicalizationError

from launchpad.canonical import canonical_json, sha256
from launchpad.documents import Document, Sha256
from launchpad.errors import Invalid

NO_PREVIOUS = "0" * 64


class LedgerRecord(Document):
    protocol: Literal["hotpod-ledger/1"] = "hotpod-ledger/1"
    chain: str
    index: int
    previous: Sha256
    at: str
    kind: str
    actor: str
    data: dict[str, Any]

    def canonical(self) -> bytes:
        return canonical_json(self.as_json())

    def follows(self, index: int, digest: str) -> bool:
        return (self.index, self.previous) == (index + 1, digest)


class Receipt(Document):
    record: LedgerRecord
    hash: Sha256
    signature: str

    def signed_body(self, site_key: str) -> bytes:
        """Return the record's bytes, or refuse if the signature or the hash does not match."""
        with suppress(CanonicalizationError):  # What has no canonical form was never signed.
            body = self.record.canonical()
            if sha256(body) == self.hash and is_signed(site_key, body, self.signature):
                return body
        raise Invalid("bad_receipt", "The record is not as the site's key signed it.")

    def verify(self, site_key: str, kind: str, **facts: Any) -> None:
        """Refuse unless the site signed a record of this kind that states these facts."""
        self.signed_body(site_key)
        stated = {name: self.record.data.get(name) for name in facts}
        if (self.record.kind, stated) != (kind, facts):
            raise Invalid("bad_receipt", "The receipt does not record what was sent.")


def is_signed(site_key: str, message: bytes, signature: str) -> bool:
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(site_key))
        key.verify(bytes.fromhex(signature), message)
    except (InvalidSignature, ValueError):
        return False
    return True
