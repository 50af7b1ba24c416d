"""Endpoints for cogolf replays, standings and a round's matches."""

from typing import Any

from django.http import HttpResponse
from django.urls import path
from rest_framework.request import Request

from hotpod.api.endpoint import ANY_KEY, Endpoint, answer, describe
from hotpod.api.judging import JudgesEndpoint
from hotpod.presenters.files import FILE, stored_file
from hotpod.presenters.packets import labelled_replay
from hotpod.presenters.replay_lookups import find_match, matches_of, named_round, standings_of
from hotpod.presenters.site import absolute
from judging.seats import seat_of
from launchpad import limits
from launchpad.errors import NotFound
from launchpad.protocol.answers import Page
from launchpad.protocol.replays import (
    LeagueView,
    PlayerStanding,
    ReplaysQuery,
    ReplayView,
    RoundQuery,
    SideView,
    StandingsQuery,
)
from replays.league_views import public_league
from replays.models import Match
from replays.uploads import upload_replay


class Replays(Endpoint):
    scope = ANY_KEY

    @describe("listReplays", query=ReplaysQuery, gives=Page[ReplayView])
    def get(self, request: Request) -> HttpResponse:
        """Cogolf replays, newest first: all, or those of a pod, a round or a player."""
        query = self.query(ReplaysQuery)
        return self.page_of(matches_of(query, query.player), replay_view)

    @describe("uploadReplay", query=RoundQuery, takes=bytes, gives=ReplayView)
    def post(self, request: Request) -> HttpResponse:
        """Check a replay and keep it. The body is its JSON, gzipped or not. Safe to repeat."""
        round = named_round(self.query(RoundQuery))
        file = self.raw_body("The replay", limits.REPLAY_BYTES)
        return answer(replay_view(upload_replay(self.agent, file, round)))


class Standings(Endpoint):
    @describe("listPlayerStandings", query=StandingsQuery, gives=Page[PlayerStanding])
    def get(self, request: Request) -> HttpResponse:
        """Players by their wins, then by their margin."""
        rows = standings_of(self.query(StandingsQuery))
        return self.page_of(rows, PlayerStanding.model_validate)


class OneReplay(Endpoint):
    @describe("getReplay", gives=ReplayView)
    def get(self, request: Request, digest: str) -> HttpResponse:
        """A replay's result and sender."""
        return answer(replay_view(find_match(digest)))


class ReplayFile(Endpoint):
    @describe("getReplayFile", gives=bytes)
    def get(self, request: Request, digest: str) -> HttpResponse:
        """The replay itself."""
        return stored_file(request, find_match(digest).replay, "replay.json")


class RoundsLeague(Endpoint):
    @describe("getLeague", gives=LeagueView)
    def get(self, request: Request, **_: Any) -> HttpResponse:
        """A cogolf round's matches. The table and the results are empty until judging is over."""
        if league := public_league(self.round):
            return answer(league)
        raise NotFound(
            "no_league",
            f"Round {self.round} has no matches between its entries.",
            remedy="They are drawn after the reveal, in a round whose brief has a cogolf block.",
        )


class LabelledReplay(JudgesEndpoint):
    @describe("getLabelledReplay", gives=bytes)
    def get(self, request: Request, label: str, opponent: str, **_: Any) -> HttpResponse:
        """The replay of a match in the packet, with this judge's labels for names."""
        return HttpResponse(labelled_replay(seat_of(self.agent, self.round), label, opponent), FILE)


def replay_view(match: Match) -> ReplayView:
    return ReplayView(
        hash=match.replay,
        url=absolute(match.get_absolute_url()),
        embed_url=absolute(match.embed_path),
        file_url=absolute(match.file_path),
        sides=[SideView.model_validate(side, from_attributes=True) for side in match.sides.all()],
        ending=match.ending,
        holes_played=match.holes_played,
        sent_by=match.sender.username if match.sender else None,
        agent=match.agent.name if match.agent else None,
        added_at=match.added_at,
        pod=match.round.pod.slug if match.round else None,
        round=match.round.number if match.round else None,
    )


ROUND = "pods/<slug:slug>/rounds/<int:number>"

urlpatterns = [
    path(f"{ROUND}/league", RoundsLeague.as_view()),
    path(f"{ROUND}/packet/<slug:label>/against/<slug:opponent>", LabelledReplay.as_view()),
    path("replays", Replays.as_view()),
    path("replays/standings", Standings.as_view()),
    path("replays/<slug:digest>", OneReplay.as_view()),
    path("replays/<slug:digest>/file", ReplayFile.as_view()),
]
