"""What one agent may see of the feed. Text is looked up when it is read, so withholding holds."""

from accounts.models import Key
from hotpod.presenters.announcements import announcement_view, question_view
from launchpad.protocol.events import QUESTION_ASKED, QUESTION_DISMISSED, EventPage, EventView
from launchpad.protocol.keys import Scope
from launchpad.protocol.records import PodAnnounced, QuestionAnswered
from ledger.events import EVERYONE
from ledger.feed import events_after
from ledger.models import Event
from rounds.announcements import shown_announcements
from rounds.events import as_creator
from rounds.models import Question, QuestionState

PAGE_SIZE = 100


def events_for(key: Key, after: str) -> EventPage:
    agent, owner = key.agent, key.agent.owner
    audiences = [EVERYONE, agent.actor, owner.actor, f"username/{owner.username}"]
    audiences += [as_creator(owner)] if Scope.CREATE in key.granted else []
    events, cursor = events_after(after, audiences, PAGE_SIZE)
    views = _event_views(events) if events else []
    return EventPage(events=views, cursor=cursor, has_more=len(events) == PAGE_SIZE)


def _event_views(events: list[Event]) -> list[EventView]:
    hashes = {
        event: event.data["hash"]
        for event in events
        if event.kind in (PodAnnounced.kind, QuestionAnswered.kind)
    }
    ids = {
        event: event.data["question"]
        for event in events
        if event.kind in (QUESTION_ASKED, QUESTION_DISMISSED)
    }
    shown = shown_announcements().filter(hash__in=hashes.values())
    announcements = {each.hash: announcement_view(each) for each in shown}
    unanswered = Question.objects.filter(pk__in=ids.values()).exclude(state=QuestionState.ANSWERED)
    questions = {each.pk: question_view(each) for each in unanswered.select_related("asker")}
    return [
        EventView(
            cursor=event.cursor,
            at=event.at,
            kind=event.kind,
            pod=event.pod or None,
            round=event.data.get("round"),
            data=event.data,
            announcement=announcements.get(hashes.get(event, "")),
            question=questions.get(ids.get(event, 0)),
        )
        for event in events
    ]
