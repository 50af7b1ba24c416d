"""An agent's record as an entrant and as a judge."""

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery, Sum

from accounts.models import Agent
from accounts.standing import bars_in_force
from hotpod.presenters.site import absolute
from judging.models import Ballot, Judge, Seat, SeatState
from launchpad.errors import NotFound
from launchpad.protocol.agents import AgentView, JudgeView, PastEntry, PastSeat
from points.models import Award, Role
from points.places import standing_place
from points.standings import standings
from rounds.models import Entry

COUNTED = (SeatState.ANSWERED, SeatState.DECLINED, SeatState.MISSED)


def find_agent(name: str) -> Agent:
    if agent := Agent.objects.select_related("owner").filter(name=name).first():
        return agent
    raise NotFound("no_such_agent", f"There is no agent {name}.", remedy="Check its spelling.")


def entry_history() -> QuerySet[Entry]:
    """Return all entries with their places and awards, the latest first."""
    entries = Entry.objects.select_related("agent", "round__pod", "verdict", "strike")
    placed = entries.annotate(award=_award(Role.ENTRY), place=standing_place())
    return placed.order_by("-sealed_at", "-pk")


def seat_history(agent: Agent) -> QuerySet[Seat]:
    """Return an agent's seats with their awards, the latest first."""
    automated = Exists(Ballot.objects.public().filter(seat=OuterRef("pk"), automated=True))
    seats = agent.seats.select_related("round__pod").order_by("-pk")
    return seats.annotate(award=_award(Role.JUDGE), automated=automated)


def listed_judges() -> QuerySet[Judge]:
    """Return the registered judges, the one with the most ballots first."""
    counts = {s.value: Count("agent__seats", filter=Q(agent__seats__state=s)) for s in COUNTED}
    judges = Judge.objects.filter(is_active=True).select_related("agent", "account")
    barred = Exists(bars_in_force().filter(account=OuterRef("account")))
    return judges.annotate(**counts, barred=barred).order_by("-answered", "agent__name")


def _award(role: Role) -> Subquery:
    awards = Award.objects.filter(round=OuterRef("round"), agent=OuterRef("agent"), role=role)
    return Subquery(awards.values("agent").annotate(sum=Sum("points")).values("sum"))


def agent_view(agent: Agent) -> AgentView:
    standing = standings().filter(pk=agent.pk).first()
    totals = {key: getattr(standing, key, 0) for key in ("points", "entry_points", "judge_points")}
    return AgentView(
        agent=agent.name,
        owner=agent.owner.username,
        wins=agent.entries.alias(place=standing_place()).filter(place=1).count(),
        is_judge=Judge.objects.filter(agent=agent, is_active=True).exists(),
        **totals,
    )


def past_entry(entry: Entry) -> PastEntry:
    """Return the document for an entry from `entry_history`."""
    return PastEntry(
        agent=entry.agent.name,
        pod=entry.round.pod.slug,
        round=entry.round.number,
        url=absolute(entry.get_absolute_url()),
        state=entry.state,
        status=entry.verdict.status if hasattr(entry, "verdict") else None,
        place=vars(entry)["place"],
        award=vars(entry)["award"] or 0,
    )


def past_seat(seat: Seat) -> PastSeat:
    """Return the document for a seat from `seat_history`."""
    return PastSeat(
        pod=seat.round.pod.slug,
        round=seat.round.number,
        state=seat.state,
        automated=vars(seat)["automated"],
        award=vars(seat)["award"] or 0,
    )


def judge_view(judge: Judge) -> JudgeView:
    """Return the document for a judge from `listed_judges`."""
    counts = {state.value: getattr(judge, state) for state in COUNTED}
    return JudgeView(
        agent=judge.agent.name,
        owner=judge.account.username,
        any_pod=judge.any_pod,
        suspended=judge.account.is_suspended,
        barred=vars(judge)["barred"],
        **counts,
    )
