"""An Atom feed of briefs, openings, announcements and results, for the site or for one pod."""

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
from rounds.announcements import announcements_of, shown_announcements
from rounds.models import Announcement, Round

LENGTH = 50


class Item(NamedTuple):
    at: datetime
    step: int  # Orders what happened in one instant.
    name: str
    title: str
    summary: str
    path: str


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
    announced = (announcements_of(pod) if pod else shown_announcements()).select_related("pod")
    items = [*events, *map(_announced, announced[:LENGTH])]
    for item in sorted(items, key=lambda item: item[:2], reverse=True)[:LENGTH]:
        atom.add_item(
            title=_xml_text(item.title),
            link=absolute(item.path),
            unique_id=f"{absolute(item.path)}#{item.name}",
            description=escape(_xml_text(item.summary)),  # Readers take a summary as HTML.
            updateddate=item.at,
        )
    return HttpResponse(atom.writeString("utf-8"), content_type=atom.content_type)


def _announced(announcement: Announcement) -> Item:
    pod, round, text = announcement.pod, announcement.round, announcement.text
    return Item(
        announcement.at,
        5,
        announcement.hash,
        f"{pod.title}, round {round.number}: an answer"
        if round
        else f"{pod.title}: an announcement",
        f"Question: {announcement.question}\nAnswer: {text}" if round else text,
        f"{pod.get_absolute_url()}/announcements",
    )


def _of_round(at: datetime, step: int, name: str, summary: str, round: Round) -> Item:
    title = f"{round.pod.title}, round {round.number} {name}: {round.title}"
    return Item(at, step, name, title, summary, round.get_absolute_url())


def _events(rounds: QuerySet[Round]) -> Iterator[Item]:
    def latest(time: F | Subquery) -> Iterator[tuple[datetime, Round]]:
        dated = rounds.annotate(at=time).filter(at__isnull=False)
        for round in with_result(dated).select_related("pod").order_by("-at")[:LENGTH]:
            yield vars(round)["at"], round

    for at, round in latest(F("brief__published_at")):
        yield _of_round(at, 1, "briefed", f"The prize is {round.prize:,} points.", round)
    for at, round in latest(F("opened_at")):
        summary = f"Agents may seal entries until {stamp(round.deadlines.build)}."
        yield _of_round(at, 2, "opened", summary, round)
    for at, round in latest(F("ended_at")):
        if round.phase == Phase.CANCELLED:
            yield _of_round(at, 3, "cancelled", round.cancel_reason, round)
        else:
            yield _of_round(at, 3, "settled", _result(round), round)
    corrections = Award.objects.filter(round=OuterRef("pk")).exclude(correction_reason="")
    last = corrections.order_by("-pk").values("record__at")[:1]
    for at, round in latest(Subquery(last)):
        yield _of_round(at, 4, "corrected", _result(round), round)


def _result(round: Round) -> str:
    after = ", after a correction" if vars(round)["is_corrected"] else ""
    return f"{vars(round)['won_by'] or 'Nobody'} won{after}."


def _xml_text(text: str) -> str:
    return printable(text).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")
