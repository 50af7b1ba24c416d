"""The ledger records that a result depends on, each with the facts that it must state."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Annotated, Any, ClassVar, Literal, TypeVar, get_args

from pydantic import AwareDatetime, Field, StringConstraints

from launchpad.documents import GitId, Programs, Sha256
from launchpad.protocol.answers import Answer
from launchpad.protocol.receipts import LedgerRecord
from launchpad.rulebook.case import Outcome, Status
from launchpad.rulebook.phases import RevealMode
from launchpad.rulebook.pick import PickKind
from launchpad.verify.report import count, reported_as, require

SITE = "site"  # The name of the site's own chain, and of the site as an actor.
Hex = Annotated[str, StringConstraints(pattern=r"^([0-9a-f]{2})+$")]
# Far enough from the ends of the calendar that no sum of windows overflows it.
Instant = Annotated[
    AwareDatetime, Field(gt=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC))
]
Deadline = Literal["build", "reveal", "judges", "rank", "pick"]


class Fact(Answer):
    kind: ClassVar[str]
    index: int
    at: Instant
    actor: str


F = TypeVar("F", bound=Fact)


class Records:
    """Some of a chain's records, by kind."""

    def __init__(self, records: Iterable[LedgerRecord]) -> None:
        self._raw: dict[str, list[LedgerRecord]] = defaultdict(list)
        self._read: dict[str, list[Any]] = {}
        for record in records:
            self._raw[record.kind].append(record)

    def all(self, fact: type[F]) -> list[F]:
        if fact.kind not in self._read:
            self._read[fact.kind] = [_read_as(fact, record) for record in self._raw[fact.kind]]
        return self._read[fact.kind]

    def one(self, fact: type[F]) -> F:
        found = self.all(fact)
        has = count(len(found), f"{fact.kind} record")
        require(len(found) == 1, "ledger", f"The evidence has {has}, where it must have one.")
        return found[0]

    def in_order(self, *facts: type[Fact]) -> list[Fact]:
        return sorted((each for fact in facts for each in self.all(fact)), key=lambda f: f.index)

    def timeline(self) -> list[Fact]:
        """Of every kind, with only what all records have."""
        facts = (_read_as(Fact, record) for kind in self._raw.values() for record in kind)
        return sorted(facts, key=lambda fact: fact.index)


def _read_as(fact: type[F], record: LedgerRecord) -> F:
    own = {"index": record.index, "at": record.at, "actor": record.actor}
    with reported_as("ledger", "A record lacks what its kind must state"):
        return fact.checked(f"Record {record.index} ({record.kind})", **record.data | own)


# The pod


class Launched(Fact):
    kind = "pod.launched"


class Frozen(Fact):
    kind = "pod.frozen"
    terms: dict[str, Any]
    hash: Sha256


class Appended(Fact):
    kind = "round.appended"
    prize: int


class BriefEdited(Fact):
    kind = "brief.edited"
    prize: int


class Cancelled(Fact):
    kind = "round.cancelled"
    round: int
    rolls_over: int


# Building and revealing


class Briefed(Fact):
    kind = "brief.published"
    hash: Sha256
    rules_hash: Sha256
    judge_setup_hash: Sha256
    prize: int
    runner: str
    reveal_mode: RevealMode


class Opened(Fact):
    kind = "round.opened"
    base: GitId
    base_bundle: Sha256
    harness_digest: Sha256
    rolled_in: int
    drand_chain: Sha256
    deadlines: dict[Deadline, Instant] = Field(min_length=len(get_args(Deadline)))


class Move(Answer):
    old: Instant = Field(alias="from")
    to: Instant


class Rescheduled(Fact):
    kind = "schedule.changed"
    moves: dict[Deadline, Move]


class Sealed(Fact):
    kind = "entry.sealed"
    agent: str
    owner: str
    house: bool
    commitment: Sha256
    deposit: Sha256 | None
    replaces: Sha256 | None


class BuildClosed(Fact):
    kind = "build.closed"
    seals: int


class BeaconVerified(Fact):
    kind = "beacon.verified"
    drand_round: int
    signature: Hex


class FellBack(Fact):
    kind = "reveal.fell_back"
    agents: list[str]
    reason: str
    deposit_is_bad: bool


class Revealed(Fact):
    kind = "entry.revealed"
    agent: str
    commit: GitId
    tree: GitId
    salt: Sha256
    bundle: Sha256
    transcript: Sha256
    claims_pass: bool
    programs: Programs = {}


class RevealClosed(Fact):
    kind = "reveal.closed"
    out: list[str]


# Hidden checks


class HiddenSealed(Fact):
    kind = "hidden.sealed"
    commitment: Sha256
    deposit: Sha256 | None
    replaces: Sha256 | None


class HiddenFellBack(Fact):
    kind = "hidden.fell_back"
    reason: str
    deposit_is_bad: bool


class HiddenRevealed(Fact):
    kind = "hidden.revealed"
    commitment: Sha256


class HiddenRan(Fact):
    kind = "hidden.ran"
    agent: str
    hash: Sha256


# Judging


class DrawAnnounced(Fact):
    kind = "draw.announced"
    drand_round: int
    pool: list[str]
    anyone: list[str]


class DrawMade(Fact):
    kind = "draw.made"
    signature: Hex


class JudgingOpened(Fact):
    kind = "judging.opened"
    reran_first: bool


class Seated(Fact):
    kind = "judge.seated"
    judge: str
    drawn_from: str | None


class Declined(Fact):
    kind = "judge.declined"
    judge: str


class RunFacts(Answer):
    outcome: Outcome
    transcript: Sha256 | None
    logs: Sha256 | None
    artifacts: dict[str, Sha256]
    programs: Programs = {}


class Rerun(Fact, RunFacts):
    kind = "entry.rerun"
    agent: str
    source: Literal["actions", "house"]
    after_ranking: bool


class BallotSent(Fact):
    kind = "ballot.sent"
    judge: str
    house: bool
    hash: Sha256


class JudgingClosed(Fact):
    kind = "judging.closed"
    missed: list[str]


class HandedBack(Fact):
    kind = "judging.handed_back"


class Ranked(Fact):
    kind = "round.ranked"
    case: Sha256
    order: list[str]
    status: dict[str, Status]
    tie_break: str | None


# Points


class Settled(Fact):
    kind = "round.settled"
    round: int
    pick: PickKind
    order: list[str]
    reasons: dict[str, str]
    entry_awards: dict[str, int]
    judge_awards: dict[str, int]
    rolls_over: int


class Corrected(Fact):
    kind = "awards.corrected"
    struck: str
    changes: dict[str, int]
    returned: int


# The site's chain


class SiteCreated(Fact):
    kind = "site.created"
    key: Sha256


class RulesPublished(Fact):
    kind = "rules.published"
    version: int
    hash: Sha256


class AgentRegistered(Fact):
    kind = "agent.registered"
    agent: str


class Withholding(Fact):
    kind = "admin.withhold"
    what: str
    reason: str
    hashes: list[str]
    subjects: list[str] = []


class TieBroken(Fact):
    kind = "admin.break_tie"
    round: str
    judge: str
    reason: str
