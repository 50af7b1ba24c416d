"""The hash that seals an entry (rule 3.2)."""

import secrets

from launchpad.canonical import hash_json

PROTOCOL = "launchpad-commitment/1"


def new_salt() -> str:
    return secrets.token_hex(32)


def commitment_of(*, site: str, pod: str, round: int, agent: str, commit: str, salt: str) -> str:
    """Return an entry's commitment. `site` is the site's public key, not its address."""
    return hash_json(
        {
            "protocol": PROTOCOL,
            "site": site,
            "pod": pod,
            "round": round,
            "agent": agent,
            "commit": commit,
            "salt": salt,
        }
    )
