"""A creator's seal on one round's hidden checks: keeping its secret, sending and revealing it."""

from dataclasses import dataclass
from pathlib import Path

from launchpad.canonical import canonical_json, sha256
from launchpad.client.api import Client
from launchpad.client.timelocks import DepositLock
from launchpad.errors import Refusal
from launchpad.gate.hidden_checks import HiddenChecks
from launchpad.home.files import round_folder, save_private
from launchpad.protocol.receipts import Receipt
from launchpad.protocol.rounds import RoundView
from launchpad.rulebook import refusals
from launchpad.sealing.commitment import new_salt
from launchpad.sealing.hidden import HiddenOpening

OPENING = "hidden-checks.json"


@dataclass(frozen=True)
class HiddenSealer:
    client: Client
    round: RoundView
    site_key: str

    def folder(self, commitment: str) -> Path:
        """Return a seal's own folder. A replacement that fails then loses nothing."""
        no_agents_name = "_hidden"
        kept = round_folder(self.site_key, self.round.pod, self.round.number, no_agents_name)
        return kept / commitment

    def saved_opening(self) -> HiddenOpening | None:
        """Return the opening of the round's seal, if it has one that was made on this machine."""
        path = self.folder(self.round.hidden.commitment) / OPENING if self.round.hidden else None
        return HiddenOpening.parse(path.read_bytes(), str(path)) if path and path.exists() else None

    def seal(self, checks: HiddenChecks, *, with_deposit: bool, replace: bool) -> Receipt:
        """Save the checks, and then seal them. The same checks again get the same receipt."""
        view, opening = self.round, self.saved_opening()
        if opening is None or opening.checks != checks:
            opening = HiddenOpening(
                site=self.site_key, pod=view.pod, round=view.number, salt=new_salt(), checks=checks
            )
        commitment = sha256(content := opening.encode())
        save_private(self.folder(commitment) / OPENING, content)
        lock = DepositLock(self.client, view, self.folder(commitment))
        deposit = lock.deposit(content) if with_deposit else b""
        path = f"{view.path}/hidden/seal"
        receipt = self.client.call(
            Receipt, "PUT", path, deposit, commitment=commitment, replace=replace
        )
        self._save_receipt(
            receipt, "hidden.sealed", commitment, deposit=sha256(deposit) if deposit else None
        )
        lock.note_sealed(with_deposit=with_deposit)
        return receipt

    def reveal(self) -> Receipt:
        view, opening = self.round, self.saved_opening()
        if not (view.hidden and view.opening):
            raise refusals.no_hidden_checks(f"{view.pod}/{view.number}")
        folder = self.folder(commitment := view.hidden.commitment)
        if opening is None:
            raise Refusal(
                "salt_not_here",
                f"This machine does not have the hidden checks of the seal {commitment}.",
                remedy=f"Reveal from the machine that sealed them, or copy its folder to {folder}.",
                rule="8.3",
            )
        # Stopped here, because the site would see them even as it refused them.
        if view.time < view.opening.deadlines.build:
            raise refusals.reveal_early(view.opening.deadlines.build, view.time)
        DepositLock(self.client, view, folder).require_unlocked()
        receipt = self.client.call(Receipt, "PUT", f"{view.path}/hidden/reveal", opening.encode())
        self._save_receipt(receipt, "hidden.revealed", commitment)
        return receipt

    def _save_receipt(
        self, receipt: Receipt, kind: str, commitment: str, **facts: str | None
    ) -> None:
        receipt.verify(self.site_key, kind, round=self.round.number, commitment=commitment, **facts)
        path = self.folder(commitment) / f"{kind}.receipt.json"
        save_private(path, canonical_json(receipt.as_json()))
