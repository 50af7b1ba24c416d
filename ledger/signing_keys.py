"""The public keys with which participants sign their acts."""

from collections.abc import Collection

from launchpad import limits
from launchpad.errors import Invalid, Refusal
from launchpad.protocol.signatures import KeyAdded, KeyForm
from ledger.locking import lock_chain
from ledger.models import Record, SigningKey
from ledger.signing import site_key


def key_records(signers: Collection[str]) -> list[Record]:
    rows = SigningKey.objects.filter(signer__in=signers).select_related("record")
    return [row.record for row in rows]


def add_signing_key(signer: str, form: KeyForm) -> Record:
    """Record a key that signed for itself, or its endorsement by another of the signer's."""
    if not form.is_valid(site_key(), signer):
        raise Invalid(
            "wrong_signature",
            f"That is not a signature by {form.by} of this key's statement.",
            remedy=f"The statement names this site's key, and {signer} as the signer.",
        )
    with lock_chain() as chain:
        rows = list(SigningKey.objects.filter(signer=signer))
        for row in rows:
            if (row.key, row.by) == (form.key, form.by):
                return row.record
        if form.by != form.key:
            require_on_ledger(signer, [row.key for row in rows], form.key, form.by)
        # Endorsements have their own room, so that keys from many fresh machines cannot fill it.
        alike = [row for row in rows if (row.by == row.key) == (form.by == form.key)]
        if len(alike) >= limits.SIGNING_KEYS:
            raise Refusal(
                "too_many_signing_keys",
                f"A signer has at most {limits.SIGNING_KEYS} keys, and as many endorsements.",
                remedy="Keep LAUNCHPAD_HOME between runs, since each new one makes a new key.",
            )
        record = chain.record(KeyAdded(**dict(form)), signer)
        SigningKey.objects.create(signer=signer, key=form.key, by=form.by, record=record)
        return record


def require_on_ledger(signer: str, recorded: Collection[str], *keys: str) -> None:
    for key in keys:
        if key not in recorded:
            raise Refusal(
                "unknown_signing_key",
                f"The ledger has no signing key {key} for {signer}.",
                remedy="Add it first, signed by itself.",
            )
