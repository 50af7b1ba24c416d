"""What opens a seal of hidden checks, and what is kept of each run of them (rules 8.2 to 8.5)."""

from typing import Literal, Self

from launchpad.canonical import canonical_json, sha256
from launchpad.documents import Document, GitId, Sha256
from launchpad.errors import Invalid
from launchpad.gate.hidden_checks import HiddenChecks, HiddenResult
from launchpad.gate.transcript import RoundNumber


class HiddenOpening(Document):
    """Hidden checks with their salt. Hashed, they are the commitment; time-locked, the deposit."""

    protocol: Literal["launchpad-hidden/1"] = "launchpad-hidden/1"
    site: Sha256
    pod: str
    round: RoundNumber
    salt: Sha256
    checks: HiddenChecks

    def encode(self) -> bytes:
        return canonical_json(self.as_json())

    @classmethod
    def opened(cls, content: bytes, commitment: str, *, site: str, pod: str, round: int) -> Self:
        """Read the bytes that were sealed for this round, and refuse any others."""
        if sha256(content) != commitment:
            raise _mismatch("These hidden checks do not give the commitment.")
        opening = cls.parse(content, "The file of hidden checks")
        if (opening.site, opening.pod, opening.round) != (site, pod, round):
            raise _mismatch("These hidden checks were sealed for another site, pod or round.")
        return opening


class HiddenRunFile(Document):
    """One run of the hidden checks on one entry. Its salt keeps its hash from giving it away."""

    protocol: Literal["launchpad-hidden-run/1"] = "launchpad-hidden-run/1"
    salt: Sha256
    commitment: Sha256
    commit: GitId
    result: HiddenResult


def _mismatch(message: str) -> Invalid:
    remedy = "Use the very bytes that were sealed for this round."
    return Invalid("commitment_mismatch", message, remedy=remedy, rule="8.3")
