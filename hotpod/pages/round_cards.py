"""Summaries of rounds, for templates/parts/round_card.html."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, QuerySet

from hotpod.pages.timeline import Deadline, Stage, running_deadline, stages_of
from points.places import with_result
from rounds.models import Round


@dataclass(frozen=True)
class RoundCard:
    round: Round
    stages: list[Stage]
    deadline: Deadline | None


def listed_rounds() -> QuerySet[Round]:
    rounds = with_result(Round.objects.with_base_state()).select_related("pod", "brief", "panel")
    return rounds.defer("brief__text", "pod__written_pitch").annotate(entry_count=Count("entries"))


def cards_of(rounds: Iterable[Round]) -> list[RoundCard]:
    """Return a card for each round from `listed_rounds`."""
    return [RoundCard(round, stages_of(round), running_deadline(round)) for round in rounds]
