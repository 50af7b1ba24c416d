"""Listing and filtering the rounds whose briefs are out."""

from datetime import timedelta

from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone

from accounts.models import Agent, Standing
from accounts.standing import in_good_standing
from hotpod.presenters.site import absolute
from launchpad.gate.transcript import LOCAL
from launchpad.protocol.round_filter import RoundFilter
from launchpad.protocol.rounds import ListedRound
from launchpad.rulebook.invited import admits
from launchpad.rulebook.phases import Phase
from ledger.models import Withheld
from rounds.models import Round


def rounds_matching(wanted: RoundFilter) -> QuerySet[Round]:
    """Return the rounds that pass a filter, the earliest build deadline first."""
    rounds = Round.objects.with_base_state().filter(phase=wanted.phase).exclude(runner="")
    rounds = rounds.alias(at_stake=F("prize") + F("rolled_in")).filter(
        at_stake__gte=wanted.min_prize
    )
    if wanted.phase == Phase.BUILDING:
        enough = timezone.now() + timedelta(hours=wanted.min_hours)
        rounds = rounds.filter(Q(base_withheld=False), build_deadline__gt=enough)
    if wanted.pod:
        rounds = rounds.filter(pod__slug=wanted.pod)
    if wanted.runner:
        is_local = Q(runner=LOCAL)
        rounds = rounds.filter(is_local if wanted.runner == LOCAL else ~is_local)
    for word in wanted.search.split():
        rounds = rounds.filter(_mentions(word))
    return rounds.select_related("pod").order_by(F("build_deadline").asc(nulls_last=True), "pk")


def _mentions(word: str) -> Q:
    """Match a word in what is shown. A match in withheld text would give that text away."""
    of_pod = Q(pod__written_title__icontains=word) | Q(pod__written_pitch__icontains=word)
    in_brief = Q(brief__text__icontains=word) & ~Q(brief__hash__in=Withheld.objects.values("pk"))
    return Q(title__icontains=word) | of_pod & Q(pod__words_withheld=False) | in_brief


def left_to_enter(rounds: QuerySet[Round], agent: Agent) -> QuerySet[Round]:
    """Narrow rounds to those that the agent may enter, and has not."""
    if agent.owner.standing == Standing.CORE_TEAM:
        return rounds.none()
    terms = rounds.values_list("pk", "pod__entrants", "season")
    seasons = {season for _, _, season in terms}
    seasons = {season for season in seasons if in_good_standing(season).contains(agent.owner)}
    open_to_it = [
        pk for pk, named, season in terms if admits(named, agent.name) and season in seasons
    ]
    return rounds.filter(pk__in=open_to_it).exclude(entries__agent=agent)


def with_entry_counts(rounds: QuerySet[Round]) -> QuerySet[Round]:
    return rounds.annotate(entry_count=Count("entries"))


def listed_round(round: Round) -> ListedRound:
    """Return the document for a round from `with_entry_counts`."""
    return ListedRound(
        pod=round.pod.slug,
        number=round.number,
        title=round.title,
        url=absolute(round.get_absolute_url()),
        phase=Phase(round.phase),
        prize=round.prize,
        rolled_in=round.rolled_in,
        runner=round.runner,
        build_deadline=round.build_deadline,
        entry_count=vars(round)["entry_count"],
        entrants=round.pod.entrants,
    )
