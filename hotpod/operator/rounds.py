"""Actions on rounds."""

from accounts.models import Account
from hotpod.lookups import find_pod
from hotpod.operator.forms import Action, EntryAction, NameField, RoundAction
from hotpod.pages.creator.fields import InstantField
from judging.closing import break_tie
from judging.house import request_house_rerun
from points.corrections import strike_entry
from rounds.schedule import list_on_taskmarket
from rounds.unseen_outages import give_outage_back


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


class GiveTimeBack(Action):
    summary = (
        "Give back the time of an outage that the site could not see. Deadlines to reveal, judge "
        "and pick move later by its length. A phase that has closed does not open again."
    )
    start = InstantField(label="The outage started")
    end = InstantField(label="It ended")
    pod = NameField(required=False, help_text="Leave it empty for every pod.")

    def perform(self, admin: Account, reason: str) -> None:
        start, end, slug = (self.cleaned_data[name] for name in ("start", "end", "pod"))
        give_outage_back(admin, reason, start, end, find_pod(slug) if slug else None)
