"""The creator's pick: confirm the judges' ranking, or give an order with reasons."""

from functools import cached_property

from django import forms
from django.db.models import QuerySet

from accounts.models import Account
from hotpod.answers.entries import listed_entries
from hotpod.pages.creator.actions import RoundAction
from hotpod.pages.creator.fields import TextField
from launchpad.protocol.requests import PickForm
from launchpad.protocol.rounds import MergePreview
from launchpad.rulebook.case import Status
from launchpad.rulebook.phases import Phase
from launchpad.rulebook.pick import criterion_name
from points.picks import AWAITING_PICK, make_pick
from rounds.merge_plans import preview_merges
from rounds.models import Entry, Round

PLACES_OFFERED = 10  # Or all the paid ones. `launchpad pick order` takes any number.
ENTRIES_OFFERED = 100  # Every place lists them all.


def _eligible_entries(round: Round) -> QuerySet[Entry]:
    return listed_entries(round).filter(verdict__status__in=[s for s in Status if s.is_eligible])


def _eligible(round: Round) -> list[str]:
    return list(_eligible_entries(round).values_list("agent__name", flat=True))


class Pick(RoundAction):
    """Shows what each likely winner does to the tests, with a box that agrees to merge it."""

    @cached_property
    def previews(self) -> list[MergePreview]:
        return preview_merges(self.round, list(_eligible_entries(self.round)[:PLACES_OFFERED]))

    def confirmation_for(self, agent: str) -> str | None:
        return self.data.get(f"merge-{agent}")


class Confirm(Pick):
    name, heading, button = "confirm", "Confirm the ranking", "Confirm and settle"
    done = "The round is settled, and the points are paid."
    about = "This pays the points as the ranking stands, and it is final."
    tone = "primary"

    def is_offered(self) -> bool:
        phase = self.round.phase
        return phase == Phase.PICKING or (phase in AWAITING_PICK and not _eligible(self.round))

    def perform(self, creator: Account) -> None:
        first = next(iter(_eligible(self.round)), "")
        form = PickForm.checked("The pick", merge=self.confirmation_for(first))
        make_pick(creator, self.round, form)

    def previews_shown(self) -> list[MergePreview]:
        return self.previews[:1]


class Order(Pick):
    done = Confirm.done

    def prefill(self) -> None:
        self.agents = _eligible(self.round)
        self.count = min(len(self.agents), max(PLACES_OFFERED, len(self.round.pod.payout)))
        choices = [("", "Nobody"), *((agent, agent) for agent in self.agents[:ENTRIES_OFFERED])]
        for place, agent in enumerate(self.agents[: self.count], start=1):
            self.fields[f"agent-{place}"] = forms.ChoiceField(
                label=f"Place {place}", choices=choices, initial=agent, required=False
            )
            self.fields[f"reason-{place}"] = TextField(
                f"Reason for place {place}", rows=2, required=False
            )

    def places(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"agent-{n}"], self[f"reason-{n}"]) for n in range(1, self.count + 1)]

    def clean(self) -> None:
        for agent, reason in self.places():
            if self.cleaned_data.get(agent.name) and self.cleaned_data.get(reason.name) == "":
                self.add_error(reason.name, "Give a public reason, or choose Nobody.")

    def perform(self, creator: Account) -> None:
        typed = self.cleaned_data
        order = [
            {"agent": typed[agent.name], "reason": typed[reason.name]}
            for agent, reason in self.places()
            if typed[agent.name]
        ]
        merge = self.confirmation_for(order[0]["agent"]) if order else None
        make_pick(creator, self.round, PickForm.checked("The order", order=order, merge=merge))

    def previews_shown(self) -> list[MergePreview]:
        return self.previews


class Override(Order):
    name, heading, button = "override", "Override the ranking", "Settle in this order"
    about = "An entry that you leave out gets no place. Your reasons are public, and it is final."
    is_folded = True

    def is_offered(self) -> bool:
        return self.round.phase == Phase.PICKING and bool(self.agents)

    def criteria_to_cite(self) -> list[str]:
        return [criterion_name(text) for text in self.round.brief.criteria]


class RankAlone(Order):
    name, heading, button = "rank", "Rank it alone", Override.button
    about = Override.about
    tone = "primary"

    def is_offered(self) -> bool:
        return self.round.phase == Phase.RANKING_ALONE and bool(self.agents)
