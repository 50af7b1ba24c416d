"""What the site answers to a judge."""

from datetime import datetime
from typing import Any

from pydantic import Field

from launchpad.documents import GitId, Sha256
from launchpad.names import Name
from launchpad.protocol.answers import Answer
from launchpad.protocol.hidden import HiddenRunView
from launchpad.protocol.receipts import Receipt
from launchpad.protocol.replays import LeagueView
from launchpad.rulebook.case import Outcome


class QueueItem(Answer):
    pod: str
    round: int
    title: str
    deadline: datetime | None = Field(description="Null while the round is held open.")


class JudgeQueue(Answer):
    rounds: list[QueueItem]


class PacketEntry(Answer):
    label: str = Field(pattern=r"^[A-Z]+$")
    commit: GitId
    tree: GitId
    attested_transcript: Sha256
    claims_pass: bool
    withheld: bool
    outcome: Outcome | None = Field(description="The re-run that this judge's ballot rests on.")
    relied: bool = Field(False, description="That re-run is the site's, until the judge has one.")
    hidden: HiddenRunView | None = Field(
        None, description="This judge's run of the hidden checks, or else the site's."
    )


class Packet(Answer):
    judge: Name
    seat: str
    reran_first: bool = Field(description="The entries were re-run before judging opened.")
    entries: list[PacketEntry]
    league: LeagueView | None = Field(None, description="In a cogolf round, under these labels.")


class RerunAccepted(Answer):
    outcome: Outcome


class BallotReceipt(Answer):
    receipt: Receipt
    ballot: dict[str, Any] = Field(description="Its canonical JSON has the hash in the receipt.")
