"""Time-locking what is sealed for a round, without taking the site's word for the lock."""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

from launchpad.client.api import Client
from launchpad.errors import Refusal
from launchpad.home.files import save_private
from launchpad.protocol.rounds import RoundView
from launchpad.rulebook import refusals
from launchpad.sealing import timelock
from launchpad.sealing.chain import QUICKNET
from launchpad.times import stamp

LOCKED_UNTIL = "locked-until"


def _save_unless_saved(path: Path, content: bytes) -> None:
    """Keep the first of two commands' files, so that both send the same, and a third does too."""
    save_private(own := path.with_suffix(f".{uuid4().hex}"), content)
    with suppress(OSError):
        path.hardlink_to(own)
    if path.exists():
        own.unlink()
    else:  # The disk has no hard links.
        own.replace(path)


@dataclass(frozen=True)
class DepositLock:
    client: Client
    round: RoundView
    folder: Path  # That of one seal.

    def deposit(self, content: bytes) -> bytes:
        """Lock `content`. The result is saved, since a repeated seal must send the same bytes."""
        assert self.round.opening
        chain = self.round.opening.chain
        trusted = (QUICKNET.hash, os.environ.get("LAUNCHPAD_TRUST_CHAIN"))
        if chain.hash not in trusted and not self.client.is_local:
            raise Refusal(
                "unknown_chain",
                "This site's timelock is not drand quicknet, "
                "so its operator could open a deposit early.",
                remedy=f"Seal with --no-deposit and reveal by yourself, "
                f"or set LAUNCHPAD_TRUST_CHAIN={chain.hash}.",
                rule="3.6",
            )
        # Worked out here: a site that named an earlier round could read the deposit early.
        drand_round = chain.first_round_not_before(self.round.opening.deadlines.build)
        path = self.folder / f"deposit-{drand_round}.age"
        if not path.exists():
            _save_unless_saved(path, timelock.encrypt(content, chain, drand_round))
        return path.read_bytes()

    def note_sealed(self, *, with_deposit: bool) -> None:
        path = self.folder / LOCKED_UNTIL
        if with_deposit and self.round.opening:
            save_private(path, stamp(self.round.opening.deadlines.build).encode())
        else:
            path.unlink(missing_ok=True)

    def require_unlocked(self) -> None:
        """Refuse to reveal before the deadline that the deposit fixed (rule 3.7)."""
        path, now = self.folder / LOCKED_UNTIL, datetime.now(UTC)
        if path.exists() and now < (deadline := datetime.fromisoformat(path.read_text())):
            raise refusals.reveal_early(deadline, now)
