"""Blind labels: each judge has its own names for the entries, in its own order (rule 4.5)."""

import hmac
from string import ascii_uppercase

from judging.models import Seat
from launchpad.errors import NotFound
from rounds.models import Entry


def labelled_entries(seat: Seat) -> dict[str, Entry]:
    secret = bytes.fromhex(seat.round.panel.blind_salt)

    def sort_key(entry: Entry) -> bytes:
        return hmac.digest(secret, f"{seat.account_id}/{entry.commitment}".encode(), "sha256")

    entries = sorted(seat.round.entries.revealed(), key=sort_key)
    return {_label(position): entry for position, entry in enumerate(entries)}


def entry_labelled(seat: Seat, label: str) -> Entry:
    entries = labelled_entries(seat)
    if label not in entries:
        raise NotFound(
            "unknown_label", f"Your packet has no entry {label}.", remedy="Fetch it again."
        )
    return entries[label]


def _label(position: int) -> str:
    """Return the label at a position: A to Z, then AA, AB and so on."""
    before, last = divmod(position, len(ascii_uppercase))
    return (_label(before - 1) if before else "") + ascii_uppercase[last]
