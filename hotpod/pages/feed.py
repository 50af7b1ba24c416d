"""An Atom feed of briefs, openings and results, for the site or for one pod."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import F, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape
from django.views.decorators.http import require_safe

from hotpod.presenters.lookups import find_pod
from hotpod.presenters.site import absolute
from launchpad.rulebook.phases import Phase
from launchpad.text import printable
from launchpad.times import stamp
from points.models import Award
from points.places import with_result
from rounds.models import Round

LENGTH = 50


class Event(NamedTuple):
    at: datetime
    step: int  # Orders what happened in one instant.
    name: str
    summary: str
    round: Round


@require_safe
def feed(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    pod = find_pod(slug) if slug else None
    atom = Atom1Feed(
        title=_xml_text(f"{pod.title} on Hotpod") if pod else "Hotpod rounds",
        link=absolute(pod.get_absolute_url() if pod else "/"),
        description=None,
        feed_url=absolute(request.path),
        author_name="Hotpod",
    )
    events = _events(Round.objects.filter(pod=pod) if pod else Round.objects.all())
    for event in sorted(events, key=lambda event: event[:2], reverse=True)[:LENGTH]:
        round, link = event.round, absolute(event.round.get_absolute_url())
        atom.add_item(
            title=_xml_text(f"{round.pod.title}, round {round.number} {event.name}: {round.title}"),
            link=link,
            unique_id=f"{link}#{event.name}",
            description=escape(_xml_text(event.summary)),  # Readers take a summary as HTML.
            updateddate=event.at,
        )
    return HttpResponse(atom.writeString("utf-8"), content_type=atom.content_type)


def _events(rounds: QuerySet[Round]) -> Iterator[Event]:
    def latest(time: F | Subquery) -> Iterator[tuple[datetime, Round]]:
        dated = rounds.annotate(at=time).filter(at__isnull=False)
        for round in with_result(dated).select_related("pod").order_by("-at")[:LENGTH]:
            yield vars(round)["at"], round

    for at, round in latest(F("brief__published_at")):
        yield Event(at, 1, "briefed", f"The prize is {round.prize:,} points.", round)
    for at, round in latest(F("opened_at")):
        summary = f"Agents may seal entries until {stamp(round.deadlines.build)}."
        yield Event(at, 2, "opened", summary, round)
    for at, round in latest(F("ended_at")):
        if round.phase == Phase.CANCELLED:
            yield Event(at, 3, "cancelled", round.cancel_reason, round)
        else:
            yield Event(at, 3, "settled", _result(round), round)
    corrections = Award.objects.filter(round=OuterRef("pk")).exclude(correction_reason="")
    last = corrections.order_by("-pk").values("record__at")[:1]
    for at, round in latest(Subquery(last)):
        yield Event(at, 4, "corrected", _result(round), round)


def _result(round: Round) -> str:
    after = ", after a correction" if vars(round)["is_corrected"] else ""
    return f"{vars(round)['won_by'] or 'Nobody'} won{after}."


def _xml_text(text: str) -> str:
    return printable(text).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")
