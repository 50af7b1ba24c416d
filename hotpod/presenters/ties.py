"""How the ties in a round's ranking were broken, in words (rules 4.12 and 4.25)."""

from itertools import pairwise

from django.db.models import Count

from judging.models import Verdict
from launchpad.protocol.admin_records import AdminBreakTie
from launchpad.rulebook.case import Case, RankingMethod
from launchpad.rulebook.median import median_places, rank_by_points
from launchpad.rulebook.phases import Phase
from launchpad.rulebook.tally import as_number
from ledger.admin_log import admin_log
from rounds.models import Round


def tie_breaks(round: Round) -> list[str]:
    if round.phase not in (Phase.PICKING, Phase.SETTLED):
        return []
    if round.brief.ranking == RankingMethod.AGREEMENT:
        return _by_an_admin(round)
    points = Verdict.objects.filter(entry__round=round).exclude(half_points=None)
    if not points.values("half_points").annotate(n=Count("pk")).filter(n__gt=1).exists():
        return []  # Spares most rounds the ranking.
    case = Case.model_validate(round.panel.case)
    ranking, places = rank_by_points(case), median_places(case)
    sentences = []
    for ahead, behind in pairwise(ranking.order):
        if (median := ranking.points[ahead]) != ranking.points[behind]:
            continue
        why = "Their median places are equal too, and it was sealed first"
        if places[ahead] != places[behind]:
            better, worse = as_number(places[ahead]), as_number(places[behind])
            why = f"Its median place on the ballots is better: {better} against {worse}"
        sentences.append(
            f"{ahead} and {behind} tied at {as_number(median)} points, and the judges' ranking "
            f"puts {ahead} ahead. {why}."
        )
    return sentences


def _by_an_admin(round: Round) -> list[str]:
    records = admin_log().filter(kind=AdminBreakTie.kind, body__contains=f'"round":"{round}"')
    return [
        f"The judges were tied, and an admin chose the ranking of {decision.judge}: "
        f"{decision.reason}"
        for decision in (record.read(AdminBreakTie) for record in records)
    ]
