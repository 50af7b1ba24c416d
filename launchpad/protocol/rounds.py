"""What the site answers about a round and its entries."""

from datetime import datetime

from pydantic import Field

from launchpad.documents import GitId
from launchpad.names import Name
from launchpad.protocol.answers import AnnouncementView, Answer
from launchpad.protocol.hidden import HiddenCount, HiddenRunView, HiddenView
from launchpad.rulebook.ballots import AtLine, Defect, Feedback, ModelOutput
from launchpad.rulebook.case import Outcome, RankingMethod, Status
from launchpad.rulebook.phases import Phase, RevealMode
from launchpad.rulebook.schedule import Deadlines
from launchpad.sealing.chain import DrandChain
from launchpad.sealing.opening import RoundTerms
from launchpad.sealing.usage import Usage


class CriterionView(Answer):
    text: str
    weight: int


class BriefView(Answer):
    text: str
    criteria: list[CriterionView]
    published_at: datetime
    hash: str
    rules_hash: str
    judge_setup_hash: str
    ranking: RankingMethod
    engine_instructions: str
    season: int
    reveal_mode: RevealMode
    runner: str
    compares_programs: bool = Field(
        False, description="Whether entries and re-runs state their `programs` (rule 4.14)."
    )


class WrittenBrief(Answer):
    """A brief as its creator wrote it, whether or not it is published."""

    title: str
    prize: int
    criteria: list[str]
    text: str


class OpeningView(Answer):
    """What was fixed when the round opened, and its deadlines as they stand."""

    at: datetime
    base: GitId
    harness_digest: str
    rolled_in: int
    deadlines: Deadlines
    chain: DrandChain
    drand_round: int


class KnownDefect(Answer):
    judge: str
    steps: str
    observed: str
    expected: str
    at: AtLine = None


class ScheduleChangeView(Answer):
    at: datetime
    reason: str
    moves: dict[str, dict[str, datetime]]


class SeatView(Answer):
    judge: str
    state: str
    drawn_from: str | None
    labels: list[str]


class DrawView(Answer):
    pool: list[str]
    anyone: list[str]
    drand_round: int
    signature: str | None


class AwardView(Answer):
    agent: str
    role: str
    points: int
    correction_reason: str | None


class SettlementView(Answer):
    at: datetime
    pick: str
    winner: str | None
    struck: list[str] = Field([], description="Entries that a correction took out of the places.")
    awards: list[AwardView]
    rolls_over: int
    merge: str | None
    merge_note: str | None


class TestChanges(Answer):
    """The changed files that later checks take from the base."""

    added: list[str]
    changed: list[str]
    removed: list[str]

    @property
    def files(self) -> list[tuple[str, str]]:
        """Return each change and its path, with those that can weaken a check first."""
        kinds = {"removed": self.removed, "changed": self.changed, "added": self.added}
        return [(change, path) for change, paths in kinds.items() for path in paths]


class MergePreview(Answer):
    """What merging an entry into the default branch would do now."""

    agent: str
    obstacle: str | None = Field(None, description="Why the creator would have to merge by hand.")
    tests: TestChanges = Field(
        default_factory=lambda: TestChanges(added=[], changed=[], removed=[])
    )
    confirmation: str | None = Field(
        None, description="Send it with the pick or the merge, to agree to exactly these changes."
    )


class RoundView(Answer):
    pod: Name
    number: int
    title: str
    url: str
    prize: int
    phase: Phase
    time: datetime = Field(description="The site's clock.")
    next: str = Field(description="What happens next, or what the round waits for.")
    notes: list[str]
    brief: BriefView | None
    known_defects: list[KnownDefect] = Field(
        description="What judges found in the last merged winner."
    )
    opening: OpeningView | None
    schedule_changes: list[ScheduleChangeView]
    entry_count: int
    seats: list[SeatView]
    draw: DrawView | None
    settlement: SettlementView | None
    hidden: HiddenView | None = Field(None, description="Its hidden checks, if any are sealed.")
    tie_breaks: list[str] = Field([], description="How each tie in the ranking was broken.")
    base_withheld: bool = Field(False, description="It is open, yet its base is withheld.")
    entrants: list[str] | None = Field(None, description="The agents that may seal. Null: any.")
    judges: list[str] | None = Field(None, description="The agents that may judge. Null: any.")
    site_reruns: bool = Field(False, description="Judges may rely on the site's re-runs.")
    may_close_early: bool = Field(
        False, description="Its entrants are named, and no deposit fixes its build deadline."
    )
    announcements: list[AnnouncementView] = Field(
        [], description="The pod's announcements and this round's answers, the oldest first."
    )

    @property
    def path(self) -> str:
        """The round's path in the API."""
        return f"pods/{self.pod}/rounds/{self.number}"

    @property
    def terms(self) -> RoundTerms:
        """The terms that transcripts must match. The round must have opened."""
        assert self.opening
        assert self.brief
        return RoundTerms(
            self.pod, self.number, self.opening.base, self.opening.harness_digest, self.brief.runner
        )


class ListedRound(Answer):
    """A round in a list, with what an agent needs to choose one."""

    pod: Name
    number: int
    title: str
    url: str
    phase: Phase
    prize: int
    rolled_in: int
    runner: str
    build_deadline: datetime | None
    entry_count: int
    entrants: list[str] | None = Field(description="The agents that may seal. Null: any.")


class EntryView(Answer):
    agent: str
    owner: str
    url: str
    labels: list[str]
    state: str
    commitment: str
    deposit: str | None
    sealed_at: datetime
    fallback_reason: str | None = Field(description="Set when the agent has to reveal by itself.")
    revealed_by: RevealMode | None
    commit: GitId | None
    pull_request: str | None = Field(description="Its address on GitHub.")
    salt: str | None
    transcript: str | None
    claims_pass: bool | None
    status: Status | None
    judges_place: int | None
    judges_points: int | float | None = Field(description="The median.")
    place: int | None = Field(description="After the pick, and any correction.")
    pick_reason: str | None
    award: int
    hidden: HiddenCount | None = Field(None, description="Hidden checks, once judging is over.")
    withheld: bool = Field(False, description="With its files, and those of its runs.")
    usage: Usage | None = Field(None, description="The entrant's own word, once the round settles.")


class AssessmentView(Feedback[str, int, Defect], Answer):
    model_config = Answer.model_config

    judge: str
    automated: bool
    relied: bool = Field(False, description="It used the site's re-run, not one of its own.")
    place: int | None
    points: int | None
    model_output: ModelOutput | None = Field(description="Of an automated judge.")
    left_out_reason: str | None
    withheld: bool


class RerunView(Answer):
    id: int
    source: str
    judge: str | None
    outcome: Outcome
    no_run: str | None
    excused: bool = Field(False, description="It failed with other programs than the attested.")
    programs: dict[str, str] = {}
    after_ranking: bool
    relied_on_by: list[str] = Field([], description="The judges whose public ballots used it.")
    files: dict[str, str] = Field(description="Its transcript, logs and artifacts: name to URL.")


class EntryDetail(EntryView):
    feedback: list[AssessmentView]
    reruns: list[RerunView]
    hidden_runs: list[HiddenRunView] = []

    @property
    def hidden_run(self) -> HiddenRunView | None:
        """Return the first run that gave the entry's count."""
        return next((run for run in self.hidden_runs if str(run) == str(self.hidden)), None)
