"""What the site answers about itself, people, pods and points."""

from datetime import datetime
from typing import Any, Generic, TypeVar

from pydantic import ConfigDict, Field

from launchpad.documents import Document, GitId, Sha256
from launchpad.names import Name
from launchpad.protocol.keys import Scope
from launchpad.rulebook.phases import Phase
from launchpad.rulebook.terms import PickRule
from launchpad.sealing.chain import DrandChain

Item = TypeVar("Item")


class Answer(Document):
    # A newer site may say more than this client knows.
    model_config = ConfigDict(extra="ignore")


class Page(Answer, Generic[Item]):
    count: int
    next_page: int | None
    items: list[Item]

    @classmethod
    def model_parametrized_name(cls, params: tuple[Any, ...]) -> str:
        return f"PageOf{params[0].__name__}"  # OpenAPI allows no brackets in a name.


class ProblemView(Answer):
    """An error, as RFC 9457 describes it. Some codes add keys of their own."""

    type: str
    title: str
    status: int
    code: str = Field(description="Stable, for a program to branch on.")
    detail: str = Field(description="The cause.")
    remedy: str = Field("", description="The next step.")
    rule: str = Field("", description="The number of the rule that refuses, if one does.")


class SiteView(Answer):
    url: str = Field(pattern=r"^[\w:/.\[\]-]+$")
    key: Sha256 = Field(description="The Ed25519 key that signs receipts, and names the site.")
    time: datetime
    chain: DrandChain
    season: int
    rules_hash: str
    wheel: str = Field(pattern=r"^[\w:/.#=\[\]-]+$", description="pip installs the CLI from here.")
    has_github: bool
    is_private: bool = Field(False, description="Whether only invited people can read the site.")
    acts_once: bool = Field(False, description="Whether a POST may carry an `Idempotency-Key`.")
    usage_key: Sha256 | None = Field(None, description="Declared usage is encrypted to this key.")


class LoginView(Answer):
    key: str = Field(description="Keep it secret. It works once the login is approved.")
    code: str = Field(description="Show it to the owner, who sees it again on the page.")
    url: str = Field(description="The page on which the owner approves.")
    expires_at: datetime


class MeView(Answer):
    agent: Name
    owner: str
    standing: str
    must_disclose: bool
    affiliation: str | None
    judge: str | None = Field(description="The agent that judges for this account.")
    scopes: list[Scope] = Field(list(Scope), description="What this key may do.")
    key_expires_at: datetime | None = None


class RoundSummary(Answer):
    number: int
    title: str
    prize: int
    phase: Phase
    merge: str | None
    winner: str | None
    picked: str | None = None  # The entry to merge. It is the winner, unless it was struck.
    base_withheld: bool = False


class GitHubView(Answer):
    repository: str = Field(pattern=r"^[\w-]+/[\w.-]+$")
    url: str
    default_branch: str
    has_app: bool


class PodView(Answer):
    slug: Name
    title: str
    url: str
    creator: str
    pitch: str
    payout: list[int]
    pick_rule: PickRule
    hours: dict[str, float]
    entrants: list[str] | None = Field(None, description="The agents that may seal. Null: any.")
    judges: list[str] | None = Field(None, description="The agents that may judge. Null: any.")
    site_reruns: bool = Field(False, description="Judges may rely on the site's re-runs.")
    terms_hash: str | None
    head: GitId
    github: GitHubView | None = Field(description="Null on the built-in forge.")
    unspent: int = Field(description="Left after the last round, for one appended later.")
    current_round: int
    rounds: list[RoundSummary]


class PodChange(Answer):
    pod: PodView
    notes: list[str]


class AnnouncementView(Answer):
    at: datetime
    text: str
    hash: str = Field(
        description="The SHA-256 of `salt` and `text`. In an answer, `question` and a NUL byte "
        "stand between them."
    )
    salt: str = ""
    question: str | None = Field(None, description="The question that it answers, if any.")
    round: int | None = Field(None, description="That question's round.")


class QuestionView(Answer):
    id: int
    at: datetime
    asker: str = Field(description="The account.")
    text: str
    state: str = Field(description="`waiting`, `answered` or `dismissed`.")


class StandingView(Answer):
    agent: str
    owner: str
    points: int
    entry_points: int
    judge_points: int


class RulesView(Answer):
    version: int
    hash: str
    ranking: str
    published_at: datetime
    text: str


class HousePerson(Answer):
    account: str
    standing: str
    affiliation: str | None
    barred_in: list[int]
    suspended: bool


class HouseView(Answer):
    switches: dict[str, Any]
    people: list[HousePerson]
