"""One agent's seal in one round: making it, keeping its secrets, sending it, revealing it."""

from dataclasses import dataclass
from pathlib import Path

from launchpad import limits
from launchpad.canonical import canonical_json, sha256
from launchpad.client.api import Client
from launchpad.client.bases import base_repo
from launchpad.client.pull_requests import open_own_pull_request
from launchpad.client.timelocks import DepositLock
from launchpad.errors import Refusal
from launchpad.gate.programs import programs_here
from launchpad.gate.transcript import Transcript
from launchpad.git.bundles import read_bundle
from launchpad.git.histories import bundle_within
from launchpad.git.repo import Repo, scratch_repo
from launchpad.home.files import round_folder, save_private
from launchpad.protocol.answers import GitHubView
from launchpad.protocol.receipts import Receipt
from launchpad.protocol.rounds import RoundView
from launchpad.sealing.commitment import commitment_of, new_salt
from launchpad.sealing.opening import Header, Opening, check_opening
from launchpad.sealing.usage import Declaration, Usage

SMALLER = "Take large files out of the commits since the base, and out of their history."


@dataclass(frozen=True)
class Entrant:
    client: Client
    round: RoundView
    site_key: str
    agent: str

    @property
    def folder(self) -> Path:
        """The folder of this agent's seals. Each has a subfolder, so no salt is overwritten."""
        return round_folder(self.site_key, self.round.pod, self.round.number, self.agent)

    def commitment(self, opening: Opening) -> str:
        return self._commitment(opening.header.commit, opening.header.salt)

    def _commitment(self, commit: str, salt: str) -> str:
        return commitment_of(
            site=self.site_key,
            pod=self.round.pod,
            round=self.round.number,
            agent=self.agent,
            commit=commit,
            salt=salt,
        )

    def saved_opening(self, commit: str, *, replace: bool) -> Opening | None:
        """Return this commit's saved opening: the sealed one, or with `replace` the latest."""
        paths = sorted(self.folder.glob("*/opening"), key=lambda path: -path.stat().st_mtime_ns)
        openings = (Opening.decode(path.read_bytes()) for path in paths)
        own = {self.commitment(each): each for each in openings if each.header.commit == commit}
        # Commands that overlap each save a salt, and only the site knows which one it took.
        entry = self.client.entry(self.round, self.agent) if len(own) > 1 and not replace else None
        return own.get(entry.commitment if entry else "") or next(iter(own.values()), None)

    def bundle_of(self, repo: Repo, commit: str) -> bytes:
        """Bundle the entry, or refuse one that no deposit could hold."""
        base, limit = self.round.terms.base, limits.DEPOSIT_BYTES
        return bundle_within(repo, commit, base, limit=limit, what="The deposit")

    def make_opening(
        self,
        repo: Repo,
        commit: str,
        bundle: bytes,
        transcript: Transcript,
        usage: Usage | None = None,
    ) -> Opening:
        """Build an opening, check it as the site will, and save it before anything is sent."""
        terms = self.round.terms
        programs = {}
        if self.round.brief and self.round.brief.compares_programs:
            programs = programs_here(repo, round=terms.round, base=terms.base, commit=commit)
        salt, declaration = self._declare(usage, commit) if usage else (new_salt(), "")
        header = Header(
            commit=commit,
            salt=salt,
            transcript=transcript,
            programs=programs,
            declaration=declaration,
        )
        opening = Opening(header, bundle)
        limits.check_size(
            "The deposit", len(opening.encode()), limits.DEPOSIT_BYTES, remedy=SMALLER
        )
        commitment = self.commitment(opening)
        with scratch_repo(borrowing_from=repo) as scratch:
            check_opening(
                opening, commitment, site=self.site_key, agent=self.agent, terms=terms, repo=scratch
            )
        save_private(self.folder / commitment / "opening", opening.encode())
        return opening

    def usage_key(self) -> str:
        if not (key := self.client.site().usage_key):
            remedy = "Seal without it, or ask the operator to upgrade."
            raise Refusal("usage_not_taken", "This site takes no declared usage.", remedy=remedy)
        return key

    def _declare(self, usage: Usage, commit: str) -> tuple[str, str]:
        """Return a salt, and the encrypted declaration. Only the copy saved here can be read."""
        declared = Declaration(salt=new_salt(), usage=usage)
        commitment = self._commitment(commit, declared.hash)
        save_private(self.folder / commitment / "declaration.json", declared.canonical())
        return declared.hash, declared.encrypted(self.usage_key(), commitment)

    def usage_in(self, opening: Opening) -> Usage | None:
        saved = self.folder / self.commitment(opening) / "declaration.json"
        return Declaration.parse(saved.read_bytes(), str(saved)).usage if saved.exists() else None

    def seal(self, opening: Opening, *, with_deposit: bool, replace: bool) -> Receipt:
        commitment = self.commitment(opening)
        lock = DepositLock(self.client, self.round, self.folder / commitment)
        deposit = lock.deposit(opening.encode()) if with_deposit else b""
        limits.check_size("The deposit", len(deposit), limits.DEPOSIT_BYTES, remedy=SMALLER)
        path = f"{self.round.path}/seal"
        receipt = self.client.call(
            Receipt, "PUT", path, deposit, commitment=commitment, replace=replace
        )
        self._save_receipt(
            receipt,
            "entry.sealed",
            commitment,
            {"commitment": commitment, "deposit": sha256(deposit) if deposit else None},
        )
        lock.note_sealed(with_deposit=with_deposit)
        return receipt

    def reveal(self, commitment: str, pull_request: int | None = None) -> Receipt:
        saved = self.folder / commitment / "opening"
        if not saved.exists():
            raise Refusal(
                "salt_not_here",
                f"This machine does not have the salt of the seal {commitment}.",
                remedy=f"Reveal from the machine that sealed it, "
                f"or copy its folder to {saved.parent}.",
                rule="3.10",
            )
        DepositLock(self.client, self.round, saved.parent).require_unlocked()
        opening, github = Opening.decode(saved.read_bytes()), self.client.pod(self.round.pod).github
        query = (
            {"pull_request": pull_request or self._open_pull_request(opening, github)}
            if github
            else {}
        )
        receipt = self.client.call(
            Receipt, "PUT", f"{self.round.path}/reveal", opening.encode(), **query
        )
        self._save_receipt(receipt, "entry.revealed", commitment, {"commit": opening.header.commit})
        return receipt

    def lacks_reveal_receipt(self, commitment: str) -> bool:
        """Tell whether this machine made a seal, and has not heard the answer to its reveal."""
        kept = self.folder / commitment
        return kept.exists() and not (kept / "entry.revealed.receipt.json").exists()

    def recover_reveal_receipt(self, commitment: str, commit: str) -> Receipt:
        """Save the receipt of an entry that is revealed. The site repeats it to any reveal."""
        receipt = self.client.call(Receipt, "PUT", f"{self.round.path}/reveal")
        self._save_receipt(receipt, "entry.revealed", commitment, {"commit": commit})
        return receipt

    def _open_pull_request(self, opening: Opening, github: GitHubView) -> int:
        round = self.round
        with base_repo(self.client, round) as repo:
            return open_own_pull_request(
                repo,
                read_bundle(repo, opening.bundle),
                github,
                branch=f"{round.pod}/round-{round.number}/{self.agent}",
                title=f"Round {round.number}: the entry of `{self.agent}`",
            )

    def _save_receipt(
        self, receipt: Receipt, kind: str, commitment: str, facts: dict[str, str | None]
    ) -> None:
        receipt.verify(self.site_key, kind, round=self.round.number, agent=self.agent, **facts)
        save_private(
            self.folder / commitment / f"{kind}.receipt.json", canonical_json(receipt.as_json())
        )
