"""The end of judging: ballots become public, and the rulebook ranks them (rules 4.4 and 4.25)."""

from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.administration import admin_action
from accounts.models import Account
from accounts.standing import bar_for_false_claim
from judging.cases import case_of
from judging.models import Ballot, SeatState, Verdict
from judging.seats import outstanding_seats, seat_judges
from launchpad.canonical import hash_json
from launchpad.errors import Invalid
from launchpad.protocol.admin_records import AdminBreakTie
from launchpad.protocol.records import JudgingClosed, RoundRanked
from launchpad.rulebook.agreement import settling_group
from launchpad.rulebook.case import Case, RankingMethod, Status
from launchpad.rulebook.phases import Phase
from launchpad.rulebook.schedule import with_creator_floor
from launchpad.rulebook.tally import rank
from launchpad.rulebook.terms import PickRule
from ledger.locking import LockedChain
from rounds.locking import lock_round, require_phase
from rounds.models import Round
from rounds.schedule import move_deadlines


def due_to_stop_judging(now: datetime) -> QuerySet[Round]:
    answered = Exists(Ballot.objects.filter(seat__round=OuterRef("pk")))
    outstanding = Exists(outstanding_seats().filter(round=OuterRef("pk")))
    all_in = answered & ~outstanding & Q(panel__disagrees=False)
    time_is_up = Q(judges_deadline__lte=now, panel__held_open=False)
    has_no_judges = Q(pod__judges=[], panel__held_open=False)
    return Round.objects.filter(all_in | time_is_up | has_no_judges, phase=Phase.JUDGING)


def close_judging(round: Round) -> None:
    with lock_round(round) as chain:
        if round.phase != Phase.JUDGING:
            return
        in_time = chain.now < round.deadlines.judges
        if in_time:
            seat_judges(chain, round)  # A judge who has just registered is outstanding too.
        if not due_to_stop_judging(chain.now).contains(round):
            return
        case = case_of(round)
        if not case.ballots:
            start_house_reruns(chain, round)
        elif case.method == RankingMethod.POINTS or settling_group(case):
            _close_seats(chain, round)
            record_ranking(chain, round, case)
        elif in_time:
            round.panel.disagrees = True
            round.panel.save()
        else:
            _close_seats(chain, round)
            round.phase = Phase.TIED
            round.save()


def start_house_reruns(chain: LockedChain, round: Round) -> None:
    """Close judging with no ballot, and ask for house re-runs (rule 4.19). Needs the lock."""
    _close_seats(chain, round)
    round.panel.house_reruns_from, round.panel.held_open = chain.now, False
    round.panel.save()
    round.phase = Phase.RERUNNING
    round.save()


def _close_seats(chain: LockedChain, round: Round) -> None:
    silent = round.seats.filter(state=SeatState.SEATED)
    names = list(silent.values_list("agent__name", flat=True))
    outstanding_seats().filter(round=round).update(state=SeatState.MISSED)
    silent.update(state=SeatState.EXCUSED)
    chain.record(JudgingClosed(round=round.number, missed=names))


def case_with_tie_broken(round: Round, judge: str) -> Case:
    require_phase(round, Phase.TIED, to="have a tie broken", rule="4.25")
    case = case_of(round).model_copy(update={"tie_break": judge})
    if not settling_group(case):
        raise Invalid(
            "not_in_the_tie",
            f"{judge} is in none of the largest groups of round {round}.",
            remedy="Name a judge whose ballot is in one.",
            rule="4.25",
        )
    return case


def break_tie(admin: Account, reason: str, round: Round, judge: str) -> None:
    with (
        lock_round(round) as chain,
        admin_action(admin, AdminBreakTie(reason=reason, round=str(round), judge=judge)),
    ):
        record_ranking(chain, round, case_with_tie_broken(round, judge))


def record_ranking(chain: LockedChain, round: Round, case: Case) -> None:
    """Record the case and its verdicts, and move the round on to the creator's pick."""
    ranking = rank(case)
    places = {agent: place for place, agent in enumerate(ranking.order, start=1)}
    verdicts = []
    for entry in round.entries.revealed().select_related("agent__owner"):
        name = entry.agent.name
        points = ranking.points.get(name)
        half_points = None if points is None else int(2 * points)
        verdicts.append(
            Verdict(
                entry=entry,
                status=ranking.status[name],
                place=places.get(name),
                half_points=half_points,
            )
        )
        if ranking.status[name] == Status.FALSE_CLAIM:
            bar_for_false_claim(chain, entry.agent.owner, round.season, str(entry))
    Verdict.objects.bulk_create(verdicts)
    round.panel.case = case.as_json()
    round.panel.save()
    chain.record(
        RoundRanked(
            round=round.number,
            case=hash_json(round.panel.case),
            order=ranking.order,
            status=ranking.status,
            tie_break=case.tie_break,
        )
    )

    round.phase = Phase.PICKING if case.ballots else Phase.RANKING_ALONE
    settles_at_once = case.ballots and round.pod.pick_rule == PickRule.JUDGES
    deadlines = (
        round.deadlines if settles_at_once else with_creator_floor(round.deadlines, chain.now)
    )
    move_deadlines(chain, round, deadlines, "The creator always has an hour (rule 4.17).")
