"""Seats: which judges may judge a round (rules 4.2, 4.4, 4.24 and 9.3)."""

from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet

from accounts.models import Account, Agent, Bar
from accounts.standing import in_good_standing, require_good_standing
from judging.models import Judge, Panel, Seat, SeatState
from launchpad.errors import Forbidden, Refusal
from launchpad.protocol.records import JudgeDeclined, JudgeSeated
from launchpad.rulebook.draw import draw_order, drawn_panel
from launchpad.rulebook.invited import admits, listed
from launchpad.rulebook.phases import Phase
from launchpad.times import stamp
from ledger.locking import LockedChain
from rounds.locking import lock_round, require_phase
from rounds.models import Round


def judges_who_may_sit(round: Round) -> QuerySet[Judge]:
    registered = Judge.objects.filter(is_active=True, account__in=in_good_standing(round.season))
    if round.pod.judges is not None:
        registered = registered.filter(agent__name__in=round.pod.judges)
    elif not round.pod.site_reruns:
        registered = registered.filter(browser_only=False)
    entrants = round.entries.values("agent__owner")
    return registered.exclude(account__in=entrants).select_related("agent").order_by("agent__name")


def rounds_open_to(account: Account) -> list[Round]:
    """Return the rounds in which a new judge would be seated at once, and need only a browser."""
    judged = Round.objects.filter(
        phase=Phase.JUDGING, pod__site_reruns=True, pod__judges__isnull=True
    )
    others = judged.exclude(seats__account=account).exclude(entries__agent__owner=account)
    soonest = others.select_related("pod", "panel").order_by("judges_deadline", "pk")
    return [round for round in soonest if not round.panel.is_drawn]


def outstanding_seats() -> QuerySet[Seat]:
    """Return the seats that still owe a ballot, except those of barred or suspended judges."""
    barred = Bar.objects.filter(
        account=OuterRef("account"), season=OuterRef("round__season"), lifted_at=None
    )
    return Seat.objects.filter(~Exists(barred), state=SeatState.SEATED, account__is_suspended=False)


def seat_judges(chain: LockedChain, round: Round) -> None:
    """Give a seat to everyone who should have one. The caller holds the round's lock."""
    if round.phase != Phase.JUDGING:
        return
    panel = round.panel
    drawn = _drawn_judges(round, panel) if panel.draw_signature else []
    if drawn and not (panel.held_open or panel.handed_back):
        seats = _seats_for(round, panel, drawn)
    else:
        unseated = judges_who_may_sit(round).exclude(account__in=round.seats.values("account"))
        seats = [Seat(round=round, account_id=j.account_id, agent=j.agent) for j in unseated]
    for seat in Seat.objects.bulk_create(seats):
        chain.record(
            JudgeSeated(
                round=round.number, judge=seat.agent.name, drawn_from=seat.drawn_from or None
            )
        )


def _drawn_judges(round: Round, panel: Panel) -> list[str]:
    assert panel.draw_candidates
    order = draw_order(bytes.fromhex(panel.draw_signature), str(round), **panel.draw_candidates)
    declined = set(
        round.seats.filter(state=SeatState.DECLINED).values_list("agent__name", flat=True)
    )
    return drawn_panel(order, declined)


def _seats_for(round: Round, panel: Panel, drawn: list[str]) -> list[Seat]:
    assert panel.draw_candidates
    unseated = Agent.objects.exclude(owner__in=round.seats.values("account"))
    agents = unseated.in_bulk(drawn, field_name="name")
    return [
        Seat(
            round=round,
            account_id=agents[name].owner_id,
            agent=agents[name],
            drawn_from="pool" if name in panel.draw_candidates["pool"] else "anyone",
        )
        for name in drawn
        if name in agents
    ]


def seat_of(agent: Agent, round: Round) -> Seat:
    """Return the seat that this agent may use, or refuse with the reason that it has none."""
    seat = round.seats.filter(account=agent.owner_id).select_related("agent", "account").first()
    if seat and seat.agent_id == agent.pk:
        return seat
    if not admits(round.pod.judges, agent.name):
        raise Forbidden(
            "not_invited",
            f"{agent} has no seat in round {round}. The pod's judges are: "
            f"{listed(round.pod.judges)}.",
            remedy="`launchpad judge queue` lists the rounds that are open to you.",
            rule="9.3",
        )
    if seat:
        why, remedy = f"its account's seat is {seat.agent}'s", f"Use the key of {seat.agent}."
    elif round.entries.filter(agent__owner=agent.owner_id).exists():
        why, remedy = "its account entered the round", "Judge a round that you did not enter."
    else:
        require_good_standing(agent.owner, round.season)
        require_phase(round, Phase.JUDGING, to="be judged", rule="4.4")
        if judges_who_may_sit(round).filter(account=agent.owner_id).exists():
            why, remedy = "it was not drawn", "The round's page shows the draw."
        elif Judge.objects.filter(agent=agent, is_active=True, browser_only=True).exists():
            why = "it has only a browser, and this pod's judges re-run the entries themselves"
            remedy = "Change that on your own page, or run `launchpad judge register`."
        else:
            why, remedy = "it is not a registered judge", "Run `launchpad judge register`."
    raise Forbidden(
        "no_seat", f"{agent} has no seat in round {round}: {why}.", remedy=remedy, rule="4.2"
    )


def require_open_seat(seat: Seat, round: Round, now: datetime) -> None:
    """Refuse unless the seat may still send re-runs and a ballot."""
    if seat.state == SeatState.ANSWERED:
        raise Refusal(
            "ballot_final",
            f"{seat.agent} has sent its ballot for round {round}.",
            remedy="A sent ballot is final. It becomes public when judging is over.",
            rule="4.7",
        )
    if seat.state == SeatState.DECLINED:
        raise Refusal(
            "seat_declined",
            f"{seat.agent} declined round {round}.",
            remedy="You can judge another round.",
            rule="4.4",
        )
    past_deadline = now >= round.deadlines.judges and not round.panel.held_open
    if past_deadline or round.phase != Phase.JUDGING:
        raise Refusal(
            "judging_over",
            f"The judging of round {round} is over. It is {stamp(now)}.",
            remedy="`launchpad judge queue` lists the rounds that are open to you.",
            rule="4.4",
            server_time=stamp(now),
        )
    require_good_standing(seat.account, round.season)


def decline(agent: Agent, round: Round) -> None:
    with lock_round(round) as chain:
        seat = seat_of(agent, round)
        if seat.state == SeatState.DECLINED:
            return
        require_open_seat(seat, round, chain.now)
        seat.state = SeatState.DECLINED
        seat.save()
        chain.record(JudgeDeclined(round=round.number, judge=agent.name), agent.actor)
        seat_judges(chain, round)
