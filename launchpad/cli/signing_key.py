"""The commands that show this machine's signing keys, and endorse those of another."""

from typing import Annotated

import typer

from launchpad.cli.output import show
from launchpad.cli.target import connect
from launchpad.client.signing import Signers
from launchpad.errors import NotFound
from launchpad.home.signing import own_keys
from launchpad.protocol.acts import name_of
from launchpad.protocol.signatures import endorsed_keys

STATES = {
    "first": "the first key",
    "endorsed": "endorsed",
    "unendorsed": "not endorsed, so what it signs is marked as the site's word",
}


def show_keys() -> None:
    """Others can give one to `launchpad verify --signer`, so that they need not trust the site."""
    signers = Signers(connect())
    agent, account = signers.listed.agent, signers.listed.account
    # Only a machine that has launched a pod or picked a winner has a key for the account.
    names = [agent, account] if account in own_keys(signers.client.pin().key) else [agent]
    keys = []
    for own in map(signers.publish, names):
        signers.warn_about_keys(own)
        records = signers.records_of(own.signer)
        state = "endorsed" if own.public in endorsed_keys(records) else "unendorsed"
        is_first = [record.key for record in records[:1]] == [own.public]
        keys.append(
            {"signer": own.signer, "key": own.public, "state": "first" if is_first else state}
        )
    show(
        {"keys": keys},
        *(f"{name_of(key['signer'])}={key['key']} ({STATES[key['state']]})" for key in keys),
    )


def endorse(
    key: Annotated[str, typer.Argument(help="As `launchpad signing-key show` prints it there.")],
) -> None:
    """All that the key has signed, and will sign, then counts as your own word. That is final, so
    copy the key from your other machine, never from the site or from a warning."""
    signers, key = Signers(connect()), key.rpartition("=")[2].strip().lower()
    for signer in (signers.listed.agent, signers.listed.account):
        if key in {record.key for record in signers.records_of(signer)}:
            signers.endorse(signer, key)
            return show({"signer": signer, "key": key}, f"Endorsed {key} for {name_of(signer)}.")
    raise NotFound(
        "unknown_signing_key",
        "The ledger has no such signing key for this agent or its account.",
        remedy="Run `launchpad signing-key show` on the other machine, and copy all 64 digits.",
    )
