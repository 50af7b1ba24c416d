"""A judge's private draft, shared by its browser and its command line."""

from dataclasses import dataclass

from django.utils import timezone

from accounts.models import Agent
from judging.ballots import send_ballot
from judging.deciding import deciding_reruns, outcomes_for, relied_on_by
from judging.labels import labelled_entries
from judging.models import Ballot, Draft, Seat
from judging.seats import require_open_seat, seat_of
from launchpad.canonical import hash_json
from launchpad.errors import Refusal
from launchpad.protocol.drafts import BallotDraft, DraftForm, DraftView
from launchpad.rulebook.ballots import BallotForm
from launchpad.rulebook.case import Outcome
from rounds.models import Round


def draft_of(seat: Seat) -> DraftView:
    row = Draft.objects.filter(seat=seat).first() or Draft()
    ballot = BallotDraft.model_validate_json(row.ballot)
    return DraftView(version=row.version, ballot=ballot, own_order=row.own_order)


def save_draft(agent: Agent, round: Round, form: DraftForm) -> DraftView:
    """Save a judge's draft. This is safe to repeat, and needs no lock on the pod."""
    seat = seat_of(agent, round)
    require_open_seat(seat, round, timezone.now())
    row, _ = Draft.objects.get_or_create(seat=seat)
    own_order = row.own_order if form.own_order is None else form.own_order
    wanted = DraftView(version=form.version + 1, ballot=form.ballot, own_order=own_order)
    # One statement tests the version and writes, so only one of two racing saves gets through.
    unchanged = Draft.objects.filter(seat=seat, version=form.version)
    ballot = form.ballot.model_dump_json()
    if unchanged.update(version=wanted.version, ballot=ballot, own_order=own_order):
        return wanted
    saved = draft_of(seat)
    if (saved.ballot, saved.own_order) != (form.ballot, own_order):
        raise Refusal(
            "stale_draft",
            "Your draft was changed in another tab, or from the command line.",
            remedy="Nothing was overwritten. Compare the two, and choose one.",
            version=saved.version,
        )
    return saved


@dataclass(frozen=True)
class Review:
    """The draft, fitted to the entries that the judge's re-runs pass by now."""

    ballot: BallotDraft
    outcomes: dict[str, Outcome | None]
    dropped_flags: list[str]  # Only an entry that is ranked can be flagged (rule 4.16).
    relied: list[str]  # The labels whose outcome is that of the site's re-run (rule 4.29).

    @property
    def hash(self) -> str:
        return hash_json([self.ballot.as_json(), self.outcomes, self.dropped_flags, self.relied])

    def form(self) -> BallotForm:
        return BallotForm.checked("The ballot", **self.ballot.as_json())


def review_draft(seat: Seat) -> Review:
    draft, entries, deciding = draft_of(seat).ballot, labelled_entries(seat), deciding_reruns(seat)
    outcomes, relied = outcomes_for(seat, entries, deciding), relied_on_by(seat, deciding)
    passed = [label for label, outcome in outcomes.items() if outcome == Outcome.PASS]
    ballot = draft.to_send(passed, len(seat.round.brief.criteria))
    unranked = outcomes.keys() - {entry.label for entry in ballot.ranking}
    flags = [entry.label for entry in draft.ranking if entry.flagged and entry.label in unranked]
    from_site = [label for label, entry in entries.items() if entry.pk in relied]
    return Review(ballot, outcomes, flags, from_site)


def send_draft(agent: Agent, round: Round, reviewed: str, *, automated: bool = False) -> Ballot:
    """Send the draft as a ballot. `reviewed` is the hash of the review that the judge read."""
    review = review_draft(seat_of(agent, round))
    if review.hash != reviewed:
        raise Refusal(
            "review_changed",
            "Your draft or one of the re-runs has changed since you opened this review.",
            remedy="Nothing was sent. Read the ballot as it now stands, and send again.",
        )
    form = review.form().model_copy(update={"automated": automated or review.ballot.automated})
    return send_ballot(agent, round, form, review.outcomes)
