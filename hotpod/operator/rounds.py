"""Actions on rounds."""

from collections.abc import Iterable

from django.db.models import QuerySet

from accounts.models import Account
from hotpod.acts.deadlines import deadline_moves
from hotpod.acts.fields import InstantField
from hotpod.acts.final import FinalAct, dry_run, in_sentences
from hotpod.operator.forms import Action, EntryAction, NameField, RoundAction
from hotpod.presenters.lookups import find_pod
from judging.closing import break_tie, case_with_tie_broken
from judging.house import request_house_rerun
from launchpad.rulebook.case import Status
from launchpad.rulebook.tally import rank
from launchpad.rulebook.terms import PickRule
from points.corrections import changes_by_striking, strike_entry
from rounds.models import Pod, Round
from rounds.schedule import list_on_taskmarket
from rounds.unseen_outages import give_outage_back, rounds_under_way


class ListOnTaskmarket(RoundAction):
    summary = "Record that a round is listed on Taskmarket, so its reveal never closes early."

    def final_act(self, admin: Account) -> FinalAct:
        with dry_run():
            self.run(admin)
        return in_sentences(
            f"List round {self.chosen_round()} on Taskmarket?",
            "List it",
            "Its reveal stays open until the reveal deadline, even if every entry is revealed "
            "sooner. Judging opens only after that.",
            "The listing goes on the ledger, and cannot be removed.",
        )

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

    def final_act(self, admin: Account) -> FinalAct:
        with dry_run():
            self.run(admin)
        round = self.chosen_round()
        agents = sorted(round.entries.revealed().values_list("agent__name", flat=True))
        return in_sentences(
            f"Re-run round {round}?",
            "Re-run it",
            f"The site runs the checks of these entries again: {', '.join(agents)}.",
            "The results are published beside the round, and cannot be removed. No place and no "
            "points change, unless an admin then corrects the awards.",
            tone="primary",
        )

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

    def pods(self) -> Iterable[Pod]:
        return [round.pod for round in self._rounds()]

    def final_act(self, admin: Account) -> FinalAct:
        before = list(self._rounds())
        with dry_run():
            self.run(admin)
            after = Round.objects.in_bulk([round.pk for round in before])
        rounds = [deadline_moves(str(r), r.deadlines, after[r.pk].deadlines) for r in before]
        outcome = {
            "rounds": [each for each in rounds if each["moves"]],
            "note": "No other deadline moves. The change is public, and cannot be undone.",
        }
        return FinalAct("Give this time back?", "Give it back", "final/deadlines.html", outcome)

    def _rounds(self) -> QuerySet[Round]:
        slug = self.cleaned_data["pod"]
        return rounds_under_way(find_pod(slug) if slug else None)

    def perform(self, admin: Account, reason: str) -> None:
        start, end, slug = (self.cleaned_data[name] for name in ("start", "end", "pod"))
        give_outage_back(admin, reason, start, end, find_pod(slug) if slug else None)
