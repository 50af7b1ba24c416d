"""Forms for a round that has no ballot, and for a winner that the site could not merge."""

from contextlib import AbstractContextManager, nullcontext
from functools import cached_property

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Account, Switches
from hotpod.acts.final import FinalAct, dry_run, in_sentences
from hotpod.pages.creator.actions import RoundAction
from hotpod.pages.creator.fields import TextField
from judging.models import Seat, SeatState
from judging.seats import outstanding_seats
from judging.unjudged import go_on_without_judges, hand_back
from launchpad.protocol.rounds import MergePreview
from launchpad.rulebook.phases import Phase
from launchpad.times import stamp
from rounds.merge_plans import preview_merges
from rounds.merges import confirm_merge, decline_merge
from rounds.models import Merge


class SkipJudges(RoundAction):
    name, heading, button = "skip", "Go on without judges", "Go on without them"
    done = "The house re-runs the entries."
    about = "No ballot is on its way. The house re-runs the entries, and then you rank them alone."

    def is_offered(self) -> bool:
        round = self.round
        if round.phase != Phase.JUDGING:
            return False
        overdue = round.panel.held_open and timezone.now() >= round.deadlines.judges
        answered = round.seats.filter(state=SeatState.ANSWERED).exists()
        return overdue or not (answered or outstanding_seats().filter(round=round).exists())

    def final_act(self) -> FinalAct:
        with dry_run():
            self.perform(self.round.pod.creator)
            missed = _judges(self.round.seats.filter(state=SeatState.MISSED))
        return in_sentences(
            "Go on without judges?",
            "End the judging",
            "Judging ends at once, with no ballot.",
            *([f"The round counts as a miss for {missed}."] if missed else []),
            "The site re-runs each entry that GitHub Actions has not run."
            if Switches.current().house_engine
            else "House runs are switched off, so only the runs of GitHub Actions count.",
            "You then rank the entries that pass. If an entry that claims a pass has no run, "
            "the round opens to judges again instead.",
        )

    def perform(self, creator: Account) -> None:
        go_on_without_judges(creator, self.round)


class HandBack(RoundAction):
    name, heading, button = "hand-back", "Hand it back to the judges", "Hand it back"
    done = "The round is with the judges again."
    about = "They get at least 60 more minutes. You can do this once."
    is_folded = True

    def is_offered(self) -> bool:
        round = self.round
        has_judges = round.pod.judges != []
        return has_judges and round.phase == Phase.RANKING_ALONE and not round.panel.handed_back

    def final_act(self) -> FinalAct:
        round, before = self.round, self.round.deadlines
        with dry_run():
            self.perform(round.pod.creator)
            seated = _judges(outstanding_seats().filter(round=round))
        return in_sentences(
            "Hand the round back to the judges?",
            "Open the judging again",
            f"These judges are asked for a ballot: {seated}."
            if seated
            else "No judge is seated now. A judge who registers gets a seat.",
            f"Judging is open until {stamp(before.judges)}."
            if round.deadlines == before
            else "Judging is open for 60 minutes from when you press the button. "
            "A later deadline that would fall in that time moves to its end.",
            "You cannot rank the entries until judging ends, and you cannot hand it back again.",
        )

    def perform(self, creator: Account) -> None:
        hand_back(creator, self.round)


class MergeWinner(RoundAction):
    name, heading, button = "merge", "Merge the winner", "Merge it"
    done = "The site is merging the winner."
    about = "The site merges it into the default branch, and the next round starts from it."
    tone = "primary"

    @cached_property
    def previews_shown(self) -> list[MergePreview]:
        waits = self.round.merge == Merge.NEEDS_CREATOR
        return (
            preview_merges(self.round, [self.round.winner]) if waits and self.round.winner else []
        )

    def is_offered(self) -> bool:
        return any(not preview.obstacle for preview in self.previews_shown)

    def lock(self) -> AbstractContextManager[object]:
        return nullcontext()  # `confirm_merge` runs git, and the merge checks what was confirmed.

    def perform(self, creator: Account) -> None:
        confirm_merge(creator, self.round, self.data.get("confirmation"))


class DeclineMerge(RoundAction):
    name, heading, button = "decline", "Decline to merge the winner", "Decline it"
    done = "The winner is declined."
    about = "The winner keeps its points, and the next round opens without its work."
    tone, is_folded = "danger", True
    reason = TextField("Public reason", rows=2)

    def is_offered(self) -> bool:
        return self.round.merge == Merge.NEEDS_CREATOR

    def final_act(self) -> FinalAct | None:
        if not self.is_offered():
            return None  # `decline_merge` says why not.
        question = f"Decline to merge {self.round.winner}?"
        return in_sentences(question, "Decline it for good", self.about, "This cannot be undone.")

    def perform(self, creator: Account) -> None:
        decline_merge(creator, self.round, self.cleaned_data["reason"])


def _judges(seats: QuerySet[Seat]) -> str:
    return ", ".join(sorted(seats.values_list("agent__name", flat=True)))
