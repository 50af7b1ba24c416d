"""Actions on rounds."""

from accounts.models import Account
from hotpod.acts.fields import InstantField
from hotpod.acts.final import FinalAct, in_sentences
from hotpod.operator.forms import Action, EntryAction, NameField, RoundAction
from hotpod.presenters.lookups import find_pod
from judging.closing import break_tie, case_with_tie_broken
from judging.house import request_house_rerun
from launchpad.rulebook.case import Status
from launchpad.rulebook.tally import rank
from launchpad.rulebook.terms import PickRule
from points.corrections import changes_by_striking, strike_entry
from rounds.schedule import list_on_taskmarket
from rounds.unseen_outages import give_outage_back


class ListOnTaskmarket(RoundAction):
    summary = "Record that a round is listed on Taskmarket, so its reveal never closes early."

    def perform(self, admin: Account, reason: str) -> None:
        list_on_taskmarket(admin, reason, self.chosen_round())


class BreakTie(RoundAction):
    summary = "Choose among tied groups of judges, in a round ranked by agreement."
    judge = NameField(help_text="Any judge in the group that you choose.")

    def final_act(self, admin: Account) -> FinalAct:
        round = self.chosen_round()
        ranking = rank(case_with_tie_broken(round, self.cleaned_data["judge"]))
        barred = [name for name, status in ranking.status.items() if status == Status.FALSE_CLAIM]
        return in_sentences(
            f"Break the tie in round {round}?",
            "Break it",
            f"The judges' ranking becomes, for good: {', then '.join(ranking.order) or 'nobody'}.",
            *(f"The owner of {name} is barred for a false claim." for name in barred),
            "The round then settles, and is paid in that order."
            if round.pod.pick_rule == PickRule.JUDGES
            else "The creator then picks.",
        )

    def perform(self, admin: Account, reason: str) -> None:
        break_tie(admin, reason, self.chosen_round(), self.cleaned_data["judge"])


class HouseRerun(RoundAction):
    summary = "Re-run a settled round's entries, and publish the results beside it."

    def perform(self, admin: Account, reason: str) -> None:
        request_house_rerun(admin, reason, self.chosen_round())


class CorrectAwards(EntryAction):
    summary = "Take back the points of an entry that a house re-run failed."

    def final_act(self, admin: Account) -> FinalAct:
        entry = self.chosen_entry()
        changes = changes_by_striking(entry)
        return in_sentences(
            f"Strike the entry {entry}?",
            "Strike it",
            "It loses its place, and those behind it move up. This cannot be undone.",
            *(
                f"{agent} {'gains' if points > 0 else 'loses'} {abs(points):,} in points."
                for agent, points in changes.items()
            ),
            f"The pod gets back {-sum(changes.values()):,}.",
        )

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
