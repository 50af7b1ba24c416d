"""The creator's pick: confirm the judges' ranking, or give an order with reasons."""

from functools import cached_property
from typing import Any, ClassVar

from django import forms
from django.db.models import QuerySet

from accounts.models import Account
from hotpod.acts.final import FinalAct
from hotpod.pages.creator.actions import RoundAction
from hotpod.pages.creator.fields import TextField
from hotpod.pages.problems import as_form_error
from hotpod.presenters.entries import listed_entries
from launchpad.protocol.requests import PickedEntry, PickForm
from launchpad.protocol.rounds import MergePreview
from launchpad.rulebook.case import Status
from launchpad.rulebook.phases import Phase
from launchpad.rulebook.pick import check_citations, criterion_name
from points.picks import AWAITING_PICK, make_pick, preview_pick, store_reasons
from points.settlement import StoredReason
from rounds.merge_plans import preview_merges
from rounds.models import Entry, Round

PLACES_OFFERED = 10  # Or all the paid ones. `launchpad pick order` takes any number.
ENTRIES_OFFERED = 100  # Every place lists them all.
_GAP = "Choose an entry, since a later place has one. Places are filled from the first."


def _eligible_entries(round: Round) -> QuerySet[Entry]:
    return listed_entries(round).filter(verdict__status__in=[s for s in Status if s.is_eligible])


def _eligible(round: Round) -> list[str]:
    return list(_eligible_entries(round).values_list("agent__name", flat=True))


class Pick(RoundAction):
    """A pick's form. It shows how each likely winner changes the tests, and asks to merge it."""

    stored_reasons: dict[str, StoredReason] | None = None

    @cached_property
    def previews(self) -> list[MergePreview]:
        return preview_merges(self.round, list(_eligible_entries(self.round)[:PLACES_OFFERED]))

    def confirmation_for(self, agent: str) -> str | None:
        return self.data.get(f"merge-{agent}")

    def pick(self) -> PickForm:
        raise NotImplementedError

    def outcome(self) -> dict[str, Any]:
        pick = self.pick()
        result = preview_pick(self.round, pick)
        reasons = {picked.agent: picked.reason for picked in pick.order or []}
        places = [
            {"agent": agent, "points": result.entry_awards.get(agent), "reason": reasons.get(agent)}
            for agent in result.order
        ]
        last_paid = max((n for n, place in enumerate(places, 1) if place["points"]), default=1)
        in_full = max(last_paid, len(reasons))
        return {
            "places": places[:in_full],
            "unpaid": result.order[in_full:],
            "unplaced": sorted(result.status.keys() - set(result.order)),
            "judges": list(result.judge_awards.items()),
            "rolls_over": result.rolls_over,
            "is_override": bool(reasons),
        }

    def final_act(self) -> FinalAct:
        question = f"Settle round {self.round.number} like this?"
        return FinalAct(question, "Settle and pay", "final/pick.html", self.outcome())

    def perform(self, creator: Account) -> None:
        make_pick(creator, self.round, self.pick(), self.stored_reasons)


class Confirm(Pick):
    name, heading, button = "confirm", "Confirm the ranking", "Confirm and settle"
    done = "The round is settled, and the points are paid."
    about = "This pays the points as the ranking stands, and it is final."
    tone = "primary"

    def is_offered(self) -> bool:
        phase = self.round.phase
        return phase == Phase.PICKING or (phase in AWAITING_PICK and not _eligible(self.round))

    def pick(self) -> PickForm:
        first = next(iter(_eligible(self.round)), "")
        return PickForm.checked("The pick", merge=self.confirmation_for(first))

    def act_shown(self) -> FinalAct | None:
        """Return the outcome that the form itself shows, since nothing is typed in it."""
        return self.final_act() if self.is_offered() and not self.is_bound else None

    def previews_shown(self) -> list[MergePreview]:
        return self.previews[:1]


class Order(Pick):
    done = Confirm.done
    unnamed: ClassVar[str]  # What becomes of a place for which no entry is chosen.

    def prefill(self) -> None:
        self.agents = _eligible(self.round)
        self.count = min(len(self.agents), max(PLACES_OFFERED, len(self.round.pod.payout)))
        choices = [("", self.unnamed), *((agent, agent) for agent in self.agents[:ENTRIES_OFFERED])]
        for place, agent in enumerate(self.agents[: self.count], start=1):
            self.fields[f"agent-{place}"] = forms.ChoiceField(
                label=f"Place {place}", choices=choices, initial=agent, required=False
            )
            self.fields[f"reason-{place}"] = TextField(
                f"Reason for place {place}", rows=2, required=False
            )

    def start_with(self, winner: str) -> None:
        """Open the form with this entry first, and no other place filled."""
        if winner in self.agents[:ENTRIES_OFFERED]:
            self.initial = {agent.name: "" for agent, _ in self.places()} | {"agent-1": winner}
            self.is_folded = False

    def places(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"agent-{n}"], self[f"reason-{n}"]) for n in range(1, self.count + 1)]

    def clean(self) -> None:
        typed, places = self.cleaned_data, self.places()
        chosen = [typed.get(agent.name) for agent, _ in places]
        last = max((index for index, agent in enumerate(chosen) if agent), default=0)
        for index, (agent, reason) in enumerate(places[: last + 1]):
            if typed.get(agent.name) == "":
                self.add_error(agent.name, _GAP if any(chosen) else "Choose the winner.")
            elif chosen[index] and chosen[index] in chosen[:index]:
                self.add_error(agent.name, "This entry already has an earlier place.")
            elif typed.get(reason.name) == "":
                self.add_error(reason.name, f"Give a public reason, or choose “{self.unnamed}”.")
            elif agent.name in typed and reason.name in typed:
                with as_form_error(self, reason.name):
                    self.check_reason(typed[agent.name], typed[reason.name])
        # This runs git, so it comes before the lock. The merge itself checks the tests again.
        self.merge = self._merge_of(chosen[0]) if chosen and chosen[0] else ""
        if "shown" in self.data and not self.errors:  # The store is not used under the lock either.
            with as_form_error(self):
                self.stored_reasons = store_reasons(self.round, self.pick())

    def check_reason(self, agent: str, reason: str) -> None:
        """Refuse a reason as the pick would, so that the error appears at its own field."""
        PickedEntry.checked("The place", agent=agent, reason=reason)

    def outcome(self) -> dict[str, Any]:
        return super().outcome() | {"merge": self.merge}

    def _merge_of(self, winner: str) -> str:
        entry = self.round.entries.get(agent__name=winner)
        [preview] = preview_merges(self.round, [entry])
        if preview.obstacle:
            return f"You merge the entry of {winner} yourself. {preview.obstacle}"
        if not preview.tests.files:
            return f"The site merges the entry of {winner}."
        if self.confirmation_for(winner) == preview.confirmation:
            return f"The site merges the entry of {winner}, with its changes to the tests."
        return f"The entry of {winner} changes tests, so its merge waits for you."

    def pick(self) -> PickForm:
        typed = self.cleaned_data
        order = [
            {"agent": typed[agent.name], "reason": typed[reason.name]}
            for agent, reason in self.places()
            if typed[agent.name]
        ]
        merge = self.confirmation_for(order[0]["agent"]) if order else None
        return PickForm.checked("The order", order=order, merge=merge)

    def previews_shown(self) -> list[MergePreview]:
        return self.previews


class Override(Order):
    name, heading, button = "override", "Override the ranking", "Review the result"
    about = (
        "The entries that you name come first. Every other entry that the judges ranked follows in"
        " their order, and is paid for its place. Your reasons are public."
    )
    unnamed = "The judges' next"
    is_folded = True

    def is_offered(self) -> bool:
        return self.round.phase == Phase.PICKING and bool(self.agents)

    def check_reason(self, agent: str, reason: str) -> None:
        super().check_reason(agent, reason)
        check_citations({agent: reason}, self.round.brief.criteria)

    def criteria_to_cite(self) -> list[str]:
        return [criterion_name(text) for text in self.round.brief.criteria]


class RankAlone(Order):
    name, heading, button = "rank", "Rank it alone", Override.button
    about = "An entry that you leave out gets no place. Your reasons are public."
    unnamed = "Nobody"
    tone = "primary"

    def is_offered(self) -> bool:
        return self.round.phase == Phase.RANKING_ALONE and bool(self.agents)
