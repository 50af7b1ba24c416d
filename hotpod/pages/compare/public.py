"""Compare by name, for anyone. The creator also gets a way to the pick."""

from django.contrib.humanize.templatetags.humanize import ordinal
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from hotpod.pages.compare.page import ENTRIES_PER_PAGE, Row, chosen_sides, comparison
from hotpod.pages.paging import page_of
from hotpod.presenters.comparisons import Side, public_side
from hotpod.presenters.entries import entry_view, listed_entries
from hotpod.presenters.lookups import find_round
from hotpod.templatetags.badges import badge
from judging.seats import outstanding_seats
from launchpad.protocol.rounds import EntryView
from launchpad.rulebook.phases import Phase
from points.picks import AWAITING_PICK
from rounds.models import EntryState, Round

HEADINGS = ["Result", "Median", "Hidden tests"]


@require_safe
def compare_page(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    round = find_round(slug, number)
    if race := getattr(round, "race", None):
        return redirect(race)
    own_seat = outstanding_seats().filter(round=round, account__pk=request.user.pk or 0)
    if round.phase == Phase.JUDGING and own_seat.exists():
        return redirect(f"{round.get_absolute_url()}/judge/compare")
    entries = listed_entries(round).filter(state=EntryState.REVEALED)

    def side_of(agent: str) -> Side | None:
        entry = entries.filter(agent__name=agent).first()
        return public_side(entry) if entry else None

    first_two = list(entries.values_list("agent__name", flat=True)[:2])
    sides = chosen_sides(request, first_two, side_of)
    page = page_of(request, entries, ENTRIES_PER_PAGE)
    cells = {view.agent: _cells(view) for view in map(entry_view, page)}
    headings = [name for name in HEADINGS if any(each[name] for each in cells.values())]
    rows = [Row(agent, agent, [each[name] for name in headings]) for agent, each in cells.items()]
    context = comparison(request, round, sides, rows, headings=headings, page=page)
    if round.phase in AWAITING_PICK and request.user.pk == round.pod.creator_id:
        context["picks"] = [(side, _pick_url(round, entry_view(side.entry))) for side in sides]
    return render(request, "compare/public.html", context)


def _cells(entry: EntryView) -> dict[str, object]:
    place = entry.place or ("struck" not in entry.labels and entry.judges_place)
    result = ordinal(place) if place else badge(entry.status or entry.state, "entry")
    hidden = entry.hidden and render_to_string("parts/hidden_count.html", {"count": entry.hidden})
    return dict(zip(HEADINGS, [result, entry.judges_points, hidden], strict=True))


def _pick_url(round: Round, entry: EntryView) -> str | None:
    """Return the address of the form that makes an eligible entry the winner."""
    if not (entry.status and entry.status.is_eligible):
        return None
    manage = f"{round.get_absolute_url()}/manage"
    if round.phase == Phase.RANKING_ALONE:
        return f"{manage}?winner={entry.agent}#rank"
    is_first = entry.judges_place == 1
    return f"{manage}#confirm" if is_first else f"{manage}?winner={entry.agent}#override"
