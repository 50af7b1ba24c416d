"""Opens judging after the reveal, once the draw and any earlier re-runs are done."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet

from accounts.models import Switches
from judging.models import Panel, SeatState
from judging.seats import judges_who_may_sit, seat_judges
from launchpad.protocol.records import DrawAnnounced, DrawMade, JudgingOpened
from launchpad.rulebook.case import RankingMethod
from launchpad.rulebook.draw import ROUNDS_AHEAD
from launchpad.rulebook.phases import Phase
from launchpad.rulebook.schedule import ACTIONS_WAIT, with_judges_floor
from launchpad.sealing.relays import fetch_beacon
from ledger.locking import LockedChain
from rounds.locking import lock_round
from rounds.models import Entry, Round
from rounds.schedule import move_deadlines


def due_to_be_judged(now: datetime) -> QuerySet[Round]:
    has_entries = Exists(Entry.objects.filter(round=OuterRef("pk")).revealed())
    return Round.objects.filter(has_entries, phase=Phase.REVEALED, panel__house_reruns_from=None)


def open_judging(round: Round) -> None:
    drawing = Panel.objects.filter(round=round, draw_signature="").exclude(draw_round=None).first()
    signature = ""
    if drawing and drawing.draw_round:
        signature = fetch_beacon(
            round.drand, drawing.draw_round, settings.DRAND_RELAYS
        ).signature.hex()

    with lock_round(round) as chain:
        if not due_to_be_judged(chain.now).contains(round):
            return
        panel = Panel.objects.filter(round=round).first() or _create_panel(chain, round)
        if signature:
            panel.draw_signature = signature
            panel.save()
            chain.record(DrawMade(round=round.number, signature=signature))
        waits_for_draw = panel.draw_round and not panel.draw_signature
        if not (waits_for_draw or panel.house_reruns_from):
            round.panel = panel
            start_judging(chain, round)


def start_judging(chain: LockedChain, round: Round) -> None:
    """Open or reopen judging, and seat the judges. The caller holds the round's lock."""
    round.phase, round.judging_opened_at = Phase.JUDGING, chain.now
    chain.record(JudgingOpened(round=round.number, reran_first=round.panel.reran_first))
    deadlines = (
        round.deadlines if round.panel.held_open else with_judges_floor(round.deadlines, chain.now)
    )
    move_deadlines(chain, round, deadlines, "Judges always have 60 minutes (rule 4.3).")
    dismissed = round.seats.filter(state__in=[SeatState.MISSED, SeatState.EXCUSED])
    dismissed.update(state=SeatState.SEATED)
    seat_judges(chain, round)


def _create_panel(chain: LockedChain, round: Round) -> Panel:
    panel = Panel(round=round)
    if round.brief.ranking == RankingMethod.AGREEMENT:
        panel.house_reruns_from = chain.now + (
            ACTIONS_WAIT if round.pod.runs_actions else timedelta(0)
        )
    if Switches.current().draw and round.pod.judges != []:
        judges = judges_who_may_sit(round).exclude(account=round.pod.creator_id)
        names = "agent__name"
        pool = list(judges.filter(pools=round.pod).values_list(names, flat=True))
        anyone = list(judges.filter(any_pod=True).values_list(names, flat=True))
        if round.pod.judges:
            pool, anyone = list(judges.values_list(names, flat=True)), []
        panel.draw_candidates = {"pool": pool, "anyone": anyone}
        panel.draw_round = round.drand.latest_round(chain.now) + ROUNDS_AHEAD
        chain.record(
            DrawAnnounced(
                round=round.number, drand_round=panel.draw_round, pool=pool, anyone=anyone
            )
        )
    panel.save()
    return panel
