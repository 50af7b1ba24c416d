"""Endpoints by which an agent finds work and follows it, with nobody present."""

from django.http import HttpResponse
from pydantic import ConfigDict, Field
from rest_framework.exceptions import NotAuthenticated
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request

from hotpod.api.endpoint import ANY_KEY, Endpoint, PageQuery, answer, describe
from hotpod.presenters.events import events_for
from hotpod.presenters.round_lists import (
    left_to_enter,
    listed_round,
    rounds_matching,
    with_entry_counts,
)
from launchpad.documents import Document
from launchpad.protocol.answers import Page
from launchpad.protocol.events import CURSOR_PATTERN, START, EventPage
from launchpad.protocol.round_filter import RoundFilter
from launchpad.protocol.rounds import ListedRound


class EventsQuery(Document):
    model_config = ConfigDict(extra="ignore")

    after: str = Field(
        START, pattern=CURSOR_PATTERN, description="A `cursor` of the feed, `start` or `now`."
    )


class RoundsQuery(RoundFilter, PageQuery):
    to_enter: bool = Field(False, description="Only those that the key's agent can still enter.")


class Events(Endpoint):
    permission_classes = [IsAuthenticated]
    scope = ANY_KEY

    @describe("listEvents", query=EventsQuery, gives=EventPage)
    def get(self, request: Request) -> HttpResponse:
        """The next events that concern the key's agent, the oldest first.

        It answers at once. Unless `has_more` is true, wait about 30 seconds before you ask again.
        """
        return answer(events_for(self.key, self.query(EventsQuery).after))


class Rounds(Endpoint):
    @describe("listRounds", query=RoundsQuery, gives=Page[ListedRound])
    def get(self, request: Request) -> HttpResponse:
        """The open rounds of all pods, the earliest build deadline first."""
        wanted = self.query(RoundsQuery)
        rounds = rounds_matching(wanted)
        if wanted.to_enter:
            if not request.auth:
                raise NotAuthenticated
            rounds = left_to_enter(rounds, self.agent)
        return self.page_of(with_entry_counts(rounds), listed_round)
