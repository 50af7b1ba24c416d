"""One model for each kind of ledger record, shared by those who write it and read it.

docs/formats.md lists the kinds. Those of the admin log are in `admin_records.py`.
"""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import (
    AwareDatetime,
    ConfigDict,
    Field,
    PlainSerializer,
    StringConstraints,
    ValidationError,
)

from launchpad import limits
from launchpad.documents import LEFT_OUT_IF_EMPTY, Document, GitId, Programs, Sha256
from launchpad.protocol.receipts import LedgerRecord
from launchpad.rulebook.case import Outcome, Status
from launchpad.rulebook.phases import RevealMode
from launchpad.rulebook.pick import PickKind
from launchpad.rulebook.terms import PickRule, Windows
from launchpad.times import stamp

SITE = "site"  # The name of the site's own chain, and of the site as an actor.

Hex = Annotated[str, StringConstraints(pattern=r"^([0-9a-f]{2})+$")]
# Far enough from the ends of the calendar that no sum of windows overflows it.
Instant = Annotated[
    AwareDatetime,
    Field(gt=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC)),
    PlainSerializer(stamp),
]
Deadline = Literal["build", "reveal", "judges", "rank", "pick"]
Window = Literal["brief", "build", "reveal", "rank", "pick"]


class _Header(Document):
    index: int
    at: Instant
    actor: str


class RecordData(Document):
    """The `data` of a record. Building one refuses an unknown or a missing key.

    One that was read from a signed record also has that record's `index`, `at` and `actor`.
    """

    kind: ClassVar[str]

    _header: _Header

    @classmethod
    def read(cls, record: LedgerRecord) -> Self:
        """Read a signed record of this kind. Keys that a later version added are ignored."""
        what = f"Record {record.index} ({record.kind})"
        try:
            data = cls.model_validate(cls.upgraded(record.data), extra="ignore")
        except ValidationError as error:
            raise cls._refusal(error, what, record.data) from None
        data._header = _Header.checked(what, index=record.index, at=record.at, actor=record.actor)
        return data

    @classmethod
    def upgraded(cls, data: Mapping[str, Any]) -> Mapping[str, Any]:
        """Return signed data with any key filled in that an earlier version did not write."""
        return data

    @property
    def index(self) -> int:
        return self._header.index

    @property
    def at(self) -> datetime:
        return self._header.at

    @property
    def actor(self) -> str:
        return self._header.actor


class RoundRecord(RecordData):
    round: int


# The pod


class PodTerms(Document):
    payout: list[int]
    pick: PickRule
    seconds: dict[Window, Annotated[int, Field(ge=0, le=limits.WINDOW_HOURS * 3600)]]
    prizes: list[int]
    # Left out where anyone may, so that such terms have the hash that they always had.
    entrants: list[str] | None = Field(None, exclude_if=lambda names: names is None)
    judges: list[str] | None = Field(None, exclude_if=lambda names: names is None)
    site_reruns: Annotated[bool, LEFT_OUT_IF_EMPTY] = False

    @property
    def windows(self) -> Windows:
        return Windows(**{str(name): timedelta(seconds=n) for name, n in self.seconds.items()})


class PodLaunched(RecordData):
    kind = "pod.launched"
    head: GitId
    bundle: Sha256
    github: int | None
    terms: PodTerms


class PodEdited(RecordData):
    kind = "pod.edited"
    terms: PodTerms


class PodFrozen(RecordData):
    kind = "pod.frozen"
    terms: PodTerms
    hash: Sha256


class PodAnnounced(RecordData):
    kind = "pod.announced"
    hash: Sha256


class BranchMoved(RecordData):
    kind = "branch.moved"
    head: GitId
    bundle: Sha256


class PoolJoined(RecordData):
    kind = "pool.joined"
    judge: str


class PoolLeft(RecordData):
    kind = "pool.left"
    judge: str


class AccountBarred(RecordData):
    kind = "account.barred"
    account: str
    season: int
    cause: str


# A round's brief and schedule


class RoundAppended(RoundRecord):
    kind = "round.appended"
    prize: int


class BriefEdited(RoundRecord):
    kind = "brief.edited"
    prize: int


class BriefPublished(RoundRecord):
    kind = "brief.published"
    hash: Sha256
    rules_hash: Sha256
    judge_setup_hash: Sha256
    # The brief has these too. They let a round be verified when its brief is withheld.
    prize: int
    runner: str
    reveal_mode: RevealMode


class RoundOpened(RoundRecord):
    kind = "round.opened"
    base: GitId
    base_bundle: Sha256
    harness_digest: Sha256
    rolled_in: int
    drand_chain: Sha256
    deadlines: dict[Deadline, Instant] = Field(min_length=len(get_args(Deadline)))


class QuestionAnswered(RoundRecord):
    kind = "question.answered"
    hash: Sha256


class RoundListed(RoundRecord):
    kind = "round.listed"
    market: str


class RoundCancelled(RoundRecord):
    kind = "round.cancelled"
    reason: str
    rolls_over: int


class Move(Document):
    model_config = ConfigDict(validate_by_name=True)

    old: Instant = Field(alias="from")
    to: Instant


class ScheduleChanged(RoundRecord):
    kind = "schedule.changed"
    reason: str
    moves: dict[Deadline, Move]


# Sealing and revealing


class EntrySealed(RoundRecord):
    kind = "entry.sealed"
    agent: str
    owner: str
    house: bool
    commitment: Sha256
    deposit: Sha256 | None
    replaces: Sha256 | None


class BuildClosed(RoundRecord):
    kind = "build.closed"
    seals: int


class BeaconVerified(RoundRecord):
    kind = "beacon.verified"
    drand_round: int
    signature: Hex


class RevealFellBack(RoundRecord):
    kind = "reveal.fell_back"
    agents: list[str]
    reason: str
    deposit_is_bad: bool

    @classmethod
    def upgraded(cls, data: Mapping[str, Any]) -> Mapping[str, Any]:
        # The first sites said only in the reason that a deposit was bad.
        return {"deposit_is_bad": str(data.get("reason")).startswith("The deposit is bad"), **data}


class EntryRevealed(RoundRecord):
    kind = "entry.revealed"
    agent: str
    commit: GitId
    tree: GitId
    salt: Sha256
    bundle: Sha256
    transcript: Sha256
    claims_pass: bool
    pull_request: str | None
    programs: Programs = {}
    declares_usage: Annotated[bool, LEFT_OUT_IF_EMPTY] = False  # In the file that `salt` names.


class RevealClosed(RoundRecord):
    kind = "reveal.closed"
    out: list[str]


# Hidden checks


class HiddenSealed(RoundRecord):
    kind = "hidden.sealed"
    commitment: Sha256
    deposit: Sha256 | None
    replaces: Sha256 | None


class HiddenFellBack(RoundRecord):
    kind = "hidden.fell_back"
    reason: str
    deposit_is_bad: bool


class HiddenRevealed(RoundRecord):
    kind = "hidden.revealed"
    commitment: Sha256


class HiddenRan(RoundRecord):
    kind = "hidden.ran"
    agent: str
    hash: Sha256


# Judging


class DrawAnnounced(RoundRecord):
    kind = "draw.announced"
    drand_round: int
    pool: list[str]
    anyone: list[str]


class DrawMade(RoundRecord):
    kind = "draw.made"
    signature: Hex


class JudgingOpened(RoundRecord):
    kind = "judging.opened"
    reran_first: bool


class JudgeSeated(RoundRecord):
    kind = "judge.seated"
    judge: str
    drawn_from: str | None


class JudgeDeclined(RoundRecord):
    kind = "judge.declined"
    judge: str


class RunFacts(Document):
    """One re-run, as a ballot or an `entry.rerun` record states it.

    The file `details` has `no_run` and the numbered `artifacts`' names. Version 0.1 had no such
    file, and put that text here.
    """

    outcome: Outcome
    no_run: str | None
    transcript: Sha256 | None
    logs: Sha256 | None
    artifacts: dict[str, Sha256]
    programs: Programs = {}
    details: Annotated[Sha256 | None, LEFT_OUT_IF_EMPTY] = None


class EntryRerun(RoundRecord, RunFacts):
    kind = "entry.rerun"
    agent: str
    source: Literal["actions", "house"]
    after_ranking: bool


class BallotSent(RoundRecord):
    kind = "ballot.sent"
    judge: str
    house: bool
    hash: Sha256


class JudgingClosed(RoundRecord):
    kind = "judging.closed"
    missed: list[str]


class JudgingHandedBack(RoundRecord):
    kind = "judging.handed_back"


class RoundRanked(RoundRecord):
    kind = "round.ranked"
    case: Sha256
    order: list[str]
    status: dict[str, Status]
    tie_break: str | None


# Settling and merging


class RoundSettled(RoundRecord):
    kind = "round.settled"
    pick: PickKind
    order: list[str]
    reasons: dict[str, str] = {}  # Only version 0.1 put the creator's text here.
    reason_files: Annotated[dict[str, Sha256], LEFT_OUT_IF_EMPTY] = {}  # By agent.
    entry_awards: dict[str, int]
    judge_awards: dict[str, int]
    rolls_over: int

    @property
    def creators_order(self) -> list[str] | None:
        """The order, if it is the creator's own and not the judges' ranking."""
        return self.order if self.reasons or self.reason_files else None


class WinnerConfirmed(RoundRecord):
    kind = "winner.confirmed"
    confirmation: Sha256


class MergeOutcome(RoundRecord):
    note: str
    head: GitId


class WinnerMerged(MergeOutcome):
    kind = "winner.merged"


class WinnerNeedsCreator(MergeOutcome):
    kind = "winner.needs_creator"


class WinnerDeclined(MergeOutcome):
    kind = "winner.declined"


class AwardsCorrected(RoundRecord):
    kind = "awards.corrected"
    struck: str
    reason: str
    changes: dict[str, int]
    returned: int


# The site's chain


class SiteCreated(RecordData):
    kind = "site.created"
    key: Sha256


class RulesPublished(RecordData):
    kind = "rules.published"
    version: int
    hash: Sha256


class SeasonStarted(RecordData):
    kind = "season.started"
    season: int


class AgentRegistered(RecordData):
    kind = "agent.registered"
    agent: str
    owner: str


class AccountDisclosed(RecordData):
    kind = "account.disclosed"
    affiliation: str


class JudgeRegistered(RecordData):
    kind = "judge.registered"
    agent: str
    any_pod: bool
    browser_only: Annotated[bool, LEFT_OUT_IF_EMPTY] = False


class JudgeRetired(RecordData):
    kind = "judge.retired"


class ReplayUploaded(RecordData):
    kind = "replay.uploaded"
    replay: Sha256
    owner: str


class ReplayAttached(RoundRecord):
    kind = "replay.attached"
    replay: Sha256
    pod: str


class ReplayPlayed(RoundRecord):
    kind = "replay.played"
    replay: Sha256
    pod: str
