"""Actions on one round."""

from accounts.models import Account
from hotpod.operator.forms import EntryAction, NameField, RoundAction
from judging.closing import break_tie
from judging.house import request_house_rerun
from points.corrections import strike_entry
from rounds.schedule import list_on_taskmarket


class ListOnTaskmarket(RoundAction):
    summary = "Record that a round is listed on Taskmarket, so its reveal never closes early."

    def perform(self, admin: Account, reason: str) -> None:
        list_on_taskmarket(admin, reason, self.chosen_round())


class BreakTie(RoundAction):
    summary = "Choose among tied groups of judges, in a round ranked by agreement."
    judge = NameField(help_text="Any judge in the group that you choose.")

    def perform(self, admin: Account, reason: str) -> None:
        break_tie(admin, reason, self.chosen_round(), self.cleaned_data["judge"])


class HouseRerun(RoundAction):
    summary = "Re-run a settled round's entries, and publish the results beside it."

    def perform(self, admin: Account, reason: str) -> None:
        request_house_rerun(admin, reason, self.chosen_round())


class CorrectAwards(EntryAction):
    summary = "Take back the points of an entry that a house re-run failed."

    def perform(self, admin: Account, reason: str) -> None:
        strike_entry(admin, reason, self.chosen_entry())
