"""What may be seen of a round."""

from django.utils import timezone

from hotpod.presenters.announcements import announcement_view
from hotpod.presenters.entries import defects_shown
from hotpod.presenters.hidden import hidden_view
from hotpod.presenters.progress import notes_on, what_happens_next
from hotpod.presenters.site import absolute
from hotpod.presenters.ties import tie_breaks
from judging.models import Seat
from launchpad.protocol.rounds import (
    AwardView,
    BriefView,
    CriterionView,
    DrawView,
    KnownDefect,
    OpeningView,
    RoundView,
    ScheduleChangeView,
    SeatView,
    SettlementView,
)
from launchpad.rulebook.phases import Phase, RevealMode
from launchpad.rulebook.reruns import compares_programs
from ledger.store import WITHHELD, withheld_subjects
from points.places import struck_in, won_by
from rounds.announcements import announcements_for
from rounds.models import Merge, Round


def round_view(round: Round) -> RoundView:
    now, withheld = timezone.now(), withheld_subjects()
    changes = round.schedule_changes.values("at", "reason", "moves")
    return RoundView(
        pod=round.pod.slug,
        number=round.number,
        title=round.title,
        url=absolute(round.get_absolute_url()),
        prize=round.prize,
        phase=Phase(round.phase),
        time=now,
        next=what_happens_next(round, now),
        notes=notes_on(round),
        brief=_brief(round, withheld),
        known_defects=_known_defects(round, withheld),
        opening=_opening(round),
        schedule_changes=[ScheduleChangeView(**change) for change in changes],
        entry_count=round.entries.count(),
        seats=[_seat(round, seat) for seat in round.seats.select_related("agent", "account")],
        draw=_draw(round),
        settlement=_settlement(round) if round.phase == Phase.SETTLED else None,
        hidden=hidden_view(round, withheld),
        tie_breaks=tie_breaks(round),
        base_withheld=round.phase == Phase.BUILDING
        and not withheld.isdisjoint(round.base_subjects),
        entrants=round.pod.entrants,
        judges=round.pod.judges,
        site_reruns=round.pod.site_reruns,
        may_close_early=round.may_close_early,
        announcements=[announcement_view(each) for each in reversed(announcements_for(round))],
    )


def _brief(round: Round, withheld: set[str]) -> BriefView | None:
    brief = round.brief
    # The round's own row has to agree, since it may have been read before the brief came out.
    if not (round.reveal_mode and brief.published_at and brief.rules and brief.judge_setup):
        return None
    return BriefView(
        text=WITHHELD if brief.hash in withheld else brief.text,
        criteria=[CriterionView(**criterion) for criterion in brief.judge_setup["criteria"]],
        published_at=brief.published_at,
        hash=brief.hash,
        rules_hash=brief.rules.hash,
        judge_setup_hash=brief.judge_setup_hash,
        ranking=brief.ranking,
        engine_instructions=brief.judge_setup["engine_instructions"],
        season=round.season,
        reveal_mode=RevealMode(round.reveal_mode),
        runner=round.runner,
        compares_programs=compares_programs(brief.rules.text, round.runner),
    )


def _known_defects(round: Round, withheld: set[str]) -> list[KnownDefect]:
    if round.number == 1:
        return []
    merged = Round.objects.before(round).filter(merge=Merge.MERGED)
    previous = merged.select_related("winner__agent", "winner__round__pod").last()
    if not (previous and previous.winner):
        return []
    fixes = defects_shown(previous.fixes, previous.winner, withheld)
    return [KnownDefect(**fix) for fix in fixes if fix["ballot"] not in withheld]


def _opening(round: Round) -> OpeningView | None:
    if not round.opened_at:
        return None
    return OpeningView(
        at=round.opened_at,
        base=round.base,
        harness_digest=round.harness_digest,
        rolled_in=round.rolled_in,
        deadlines=round.deadlines,
        chain=round.drand,
        drand_round=round.drand_round,
    )


def _seat(round: Round, seat: Seat) -> SeatView:
    labels = [] if seat.account.is_outside else [seat.account.standing]
    if seat.account_id == round.pod.creator_id:
        labels.append("creator")
    return SeatView(
        judge=seat.agent.name, state=seat.state, drawn_from=seat.drawn_from or None, labels=labels
    )


def _draw(round: Round) -> DrawView | None:
    panel = getattr(round, "panel", None)
    if not (panel and panel.draw_round and panel.draw_candidates):
        return None
    return DrawView(
        drand_round=panel.draw_round,
        signature=panel.draw_signature or None,
        **panel.draw_candidates,
    )


def _settlement(round: Round) -> SettlementView:
    assert round.ended_at
    return SettlementView(
        at=round.ended_at,
        pick=round.settlement.pick,
        winner=won_by(round),
        struck=struck_in(round),
        awards=[
            AwardView(
                agent=award.agent.name,
                role=award.role,
                points=award.points,
                correction_reason=award.explanation or None,
            )
            for award in round.awards.select_related("agent")
        ],
        rolls_over=round.rolls_over,
        merge=round.merge or None,
        merge_note=round.merge_note or None,
    )
