"""A round's public page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from hotpod.pages.paging import page_of
from hotpod.pages.results import podium_of, results_of
from hotpod.pages.timeline import running_deadline, stages_of
from hotpod.presenters.acts import acts_view
from hotpod.presenters.entries import entry_view, listed_entries
from hotpod.presenters.lookups import find_round
from hotpod.presenters.rounds import round_view
from hotpod.wheel import INSTALLED, install_line
from judging.seats import outstanding_seats
from launchpad.rulebook.case import RankingMethod
from launchpad.rulebook.phases import JUDGED, Phase
from launchpad.rulebook.pick import PickKind
from rounds.announcements import announcements_for
from rounds.models import Merge, Round
from rounds.questions import takes_questions


@require_safe
def round_page(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    round = find_round(slug, number)
    view = round_view(round)
    page = page_of(request, listed_entries(round), size=20)
    own_seat = outstanding_seats().filter(round=round, account__pk=request.user.pk or 0)
    context = {
        "pod": round.pod,
        "round": round,
        "view": view,
        "announcements": page_of(request, announcements_for(round), size=5, key="announcements"),
        "takes_questions": takes_questions(round, view.time),
        "stages": stages_of(round),
        "deadline": running_deadline(round),
        "may_judge": round.phase == Phase.JUDGING and own_seat.exists(),
        "may_change": not round.ended_at or round.merge in (Merge.PENDING, Merge.NEEDS_CREATOR),
        "page": page,
        "entries": [entry_view(entry) for entry in page],
        "seats": page_of(request, view.seats, size=12, key="seats"),
        "defects": page_of(request, view.known_defects, size=10, key="defects"),
        "ties": page_of(request, view.tie_breaks, size=5, key="ties"),
        "moves": page_of(request, view.schedule_changes[::-1], size=5, key="moves"),
    }
    if round.phase in JUDGED:
        context["results"] = results_of(request, round, list(page))
        context["tie_rule"] = "4.25" if round.brief.ranking == RankingMethod.AGREEMENT else "4.12"
        acts = acts_view(round)
        counted = sorted((act for act in acts.acts if act.counts), key=lambda act: act.is_signed)
        context["acts"] = page_of(request, counted, size=12, key="acts")
        context["sites_word"] = len(acts.sites_word)
    if view.settlement:
        context["podium"] = podium_of(round)
        context["pick"] = _how_it_was_picked(round, PickKind(view.settlement.pick))
        context["install"] = install_line()
        context["verify"] = f"{INSTALLED} verify {view.url}"
        corrections = [award.points for award in view.settlement.awards if award.correction_reason]
        context["freed"] = -sum(corrections)
        context["awards"] = page_of(request, view.settlement.awards, size=12, key="awards")
    return render(request, "round/page.html", context)


def _how_it_was_picked(round: Round, kind: PickKind) -> str:
    if round.winner_id:
        return kind.label
    why = "No entry was revealed" if kind == PickKind.NO_ENTRY else "No entry was ranked"
    return f"{why}, so nobody won and the prize rolls over"
