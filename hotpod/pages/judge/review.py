"""The page on which a judge reviews a ballot and sends it."""

from collections import defaultdict
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from pydantic import ValidationError

from hotpod.pages.judge.seat import seated, workspace_url
from hotpod.pages.judge.workspace import seat_context
from hotpod.pages.paging import page_of
from hotpod.pages.problems import as_form_error
from judging.drafts import Review, review_draft, send_draft
from judging.models import Seat, SeatState
from judging.seats import require_open_seat
from launchpad import limits
from launchpad.errors import Refusal
from launchpad.protocol.drafts import DraftEntry
from launchpad.rulebook.ballots import BallotForm, check_ballot
from launchpad.rulebook.case import Outcome
from launchpad.rulebook.median import points_from
from rounds.models import Round

_WANTED = {
    "scores": "a score on every criterion",
    "works": "what works",
    "steps": "a defect's steps",
    "observed": "what was observed in a defect",
    "expected": "what was expected in a defect",
    "reason": "a reason for leaving it out",
}


class SendForm(forms.Form):
    shown = forms.CharField(required=False)
    automated = forms.BooleanField(required=False)
    round: Round  # Its errors link to this round's rules.


@seated
def review_page(request: HttpRequest, seat: Seat) -> HttpResponse:
    form = SendForm(request.POST if request.method == "POST" else None)
    form.round = seat.round
    if form.is_valid():
        with as_form_error(form):
            sent = form.cleaned_data
            send_draft(seat.agent, seat.round, sent["shown"], automated=sent["automated"])
            return redirect(workspace_url(seat))
    elif seat.state != SeatState.SEATED:
        return redirect(workspace_url(seat))

    context, review = seat_context(seat), review_draft(seat)
    rows = [_row(entry, context["criteria"]) for entry in review.ballot.ranking]
    gaps = _gaps(review, may_rely=context["may_rely"])
    unranked = [each for each in review.outcomes.items() if each[1] not in (Outcome.PASS, None)]
    context |= {
        "form": form,
        "review": review,
        "unrun": [label for label, each in review.outcomes.items() if each == Outcome.NO_RUN],
        "obstacle": _obstacle(seat, review, is_complete=not gaps),
        "gaps": page_of(request, list(gaps.items()), size=20, key="gaps"),
        "unranked": page_of(request, unranked, size=20, key="unranked"),
        "ranking": page_of(request, rows, size=20),
        "left_out": page_of(request, review.ballot.left_out, size=20, key="left-out"),
    }
    return render(request, "judge/review.html", context)


def _obstacle(seat: Seat, review: Review, *, is_complete: bool) -> Refusal | None:
    """Return what else would refuse the ballot, by the checks that sending makes."""
    try:
        require_open_seat(seat, seat.round, timezone.now())
        if is_complete:
            check_ballot(review.form(), review.outcomes, len(seat.round.brief.criteria))
    except Refusal as refusal:
        return refusal
    return None


def _row(entry: DraftEntry, criteria: list[dict[str, Any]]) -> dict[str, Any]:
    weights = [criterion["weight"] for criterion in criteria]
    return {
        "entry": entry,
        "scores": list(zip(criteria, entry.scores, strict=True)),
        "total": points_from([score or 0 for score in entry.scores], weights),
    }


def _gaps(review: Review, *, may_rely: bool) -> dict[str, list[str]]:
    """Return what each entry's label still needs, in the workspace's words."""
    gaps: dict[str, list[str]] = defaultdict(list)
    ballot = review.ballot
    for label, outcome in review.outcomes.items():
        if outcome is None:
            gaps[label].append("your re-run" + ", or the site's" * may_rely)
    try:
        BallotForm.model_validate(ballot.as_json())
    except ValidationError as error:
        for fault in error.errors():
            part, index, *inside = fault["loc"]
            item = getattr(ballot, str(part))[index]
            field = next((str(name) for name in inside if name in _WANTED), None)
            if fault["type"] == "string_pattern_mismatch":
                gaps[item.label].append("its text without NUL characters")
            elif field and fault["type"] != "string_too_long":
                gaps[item.label].append(_WANTED[field])
            elif field or item.says_what_to_fix:
                gaps[item.label].append(f"text within {limits.FEEDBACK_CHARACTERS:,} characters")
    # The rulebook gets to this only once an entry's fields are whole.
    for entry in ballot.ranking:
        if not entry.says_what_to_fix:
            gaps[entry.label].append("either a defect or “Nothing to fix”")
    return {label: list(dict.fromkeys(wanted)) for label, wanted in gaps.items()}
