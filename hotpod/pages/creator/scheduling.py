"""Moving a round's deadlines, or cancelling it."""

from django import forms

from accounts.models import Account
from hotpod.acts.deadlines import deadline_moves
from hotpod.acts.fields import InstantField
from hotpod.acts.final import FinalAct, dry_run, in_sentences
from hotpod.pages.creator.actions import RoundAction
from hotpod.pages.creator.fields import TextField
from launchpad.protocol.requests import ScheduleForm
from launchpad.rulebook.phases import UNOPENED, Phase
from launchpad.rulebook.schedule import SHORTENING_WARNING
from rounds.cancelling import cancel_round, points_freed_by_cancelling
from rounds.schedule import (
    CREATOR_MAY_MOVE,
    all_entrants_have_sealed,
    close_build_early,
    reschedule,
)


class Reschedule(RoundAction):
    done = "The schedule is as shown."
    is_folded = True

    def final_act(self) -> FinalAct | None:
        before = self.round.deadlines
        with dry_run():
            self.perform(self.round.pod.creator)
        if self.round.deadlines == before:
            return None
        outcome = {
            "rounds": [deadline_moves(str(self.round.number), before, self.round.deadlines)],
            "note": f"{self.about} The change and your reason are public at once.",
        }
        return FinalAct("Move these deadlines?", "Move them", "final/deadlines.html", outcome)

    def perform(self, creator: Account) -> None:
        reschedule(creator, self.round, ScheduleForm.checked("The change", **self.cleaned_data))


class MoveBuild(Reschedule):
    name, heading, button = "build", "Move the build deadline", "Move it"
    about = "The later deadlines move with it. After the first seal it can only move earlier."
    build_deadline = InstantField()
    reason = TextField("Public reason", rows=2)

    def prefill(self) -> None:
        self.initial = {"build_deadline": self.round.build_deadline}

    def is_offered(self) -> bool:
        return self.round.phase == Phase.BUILDING and not self.round.timelocked


class CloseBuild(RoundAction):
    name, heading, button = "close-build", "Close the build now", "Close it"
    done = "The build is closed. The entrants can now reveal."
    about = "Every named entrant has sealed, so you need not wait for the build deadline."

    def is_offered(self) -> bool:
        return self.round.may_close_early and all_entrants_have_sealed(self.round)

    def final_act(self) -> FinalAct:
        with dry_run():
            self.perform(self.round.pod.creator)
        return in_sentences(
            "Close the build now?",
            "Close the build",
            "No entrant can replace its seal afterwards, and you can seal no hidden checks.",
            "The reveal starts at once. The later deadlines stay as they are.",
        )

    def perform(self, creator: Account) -> None:
        close_build_early(creator, self.round)


class Shorten(Reschedule):
    name, heading, button = "close", "Shorten judging and the pick", "Shorten them"
    about = SHORTENING_WARNING
    close = InstantField(label="One close for both")
    reason = TextField("Public reason", rows=2)
    accept_warning = forms.BooleanField(label="I understand that this close can still move")

    def prefill(self) -> None:
        self.initial = {"close": self.round.pick_deadline}

    def is_offered(self) -> bool:
        return self.round.phase in CREATOR_MAY_MOVE


class Cancel(RoundAction):
    name, heading, button = "cancel", "Cancel the round", "Cancel it"
    done = "The round is cancelled."
    about = "You can until the first seal. Its prize rolls into the next round."
    tone, is_folded = "danger", True
    reason = TextField("Public reason", rows=2)

    def is_offered(self) -> bool:
        return self.round.phase in (*UNOPENED, Phase.BUILDING) and not self.round.entries.exists()

    def final_act(self) -> FinalAct:
        points = points_freed_by_cancelling(self.round)
        return in_sentences(
            f"Cancel round {self.round.number}?",
            "Cancel it for good",
            "The round ends with no winner, and cannot be opened again.",
            f"Its points, {points:,} in all, roll into the next round that opens, if there is one.",
        )

    def perform(self, creator: Account) -> None:
        cancel_round(creator, self.round, self.cleaned_data["reason"])
