"""Compare under a judge's own labels, beside the rubric. It names no entrant (rule 4.5)."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.html import format_html
from django.views.decorators.http import require_safe

from hotpod.pages.compare.page import ENTRIES_PER_PAGE, Row, chosen_sides, comparison
from hotpod.pages.judge.seat import seated, workspace_url
from hotpod.pages.judge.workspace import draft_state, seat_context
from hotpod.pages.paging import page_of
from hotpod.presenters.comparisons import Side, blind_side
from hotpod.presenters.hidden import runs_seen_by
from hotpod.templatetags.badges import badge
from judging.labels import labelled_entries
from judging.models import Seat
from judging.seats import require_open_seat
from launchpad.errors import Refusal
from launchpad.rulebook.case import Outcome


@seated
@require_safe
def blind_page(request: HttpRequest, seat: Seat) -> HttpResponse:
    try:
        require_open_seat(seat, seat.round, timezone.now())
    except Refusal:
        return redirect(workspace_url(seat))  # It says how the seat ended.
    state, entries, hidden = draft_state(seat), labelled_entries(seat), runs_seen_by(seat)
    outcomes = state["outcomes"]
    if None in outcomes.values():
        return redirect(workspace_url(seat))  # It waits for the re-runs.

    def side_of(label: str) -> Side | None:
        return blind_side(seat, label, entries[label]) if label in entries else None

    def row(label: str) -> Row:
        cells: list[object] = [badge(outcomes[label], "run")]
        if hidden:
            run = hidden.get(entries[label].pk)
            cells.append(run and f"{run.passed:,} of {run.total:,}")
        points = format_html('<span data-points="{}"></span>', label)
        return Row(label, f"Entry {label}", [*cells, points])

    labels = sorted(entries, key=lambda label: outcomes[label] != Outcome.PASS)
    page = page_of(request, labels, ENTRIES_PER_PAGE)
    context = comparison(
        request,
        seat.round,
        chosen_sides(request, labels, side_of),
        [row(label) for label in page],
        headings=["Re-run", *["Hidden tests"] * bool(hidden), "Your points"],
        page=page,
        read_first=True,
    )
    context |= seat_context(seat) | {"state": state, "scale": range(1, 11)}
    return render(request, "compare/judge.html", context)
