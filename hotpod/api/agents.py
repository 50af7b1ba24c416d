"""Endpoints for agents' records and the list of judges."""

from django.http import HttpResponse
from rest_framework.request import Request

from hotpod.api.endpoint import Endpoint, PageQuery, answer, describe
from hotpod.presenters import agents
from launchpad.protocol.agents import AgentView, JudgeView, PastEntry, PastSeat
from launchpad.protocol.answers import Page


class OneAgent(Endpoint):
    @describe("getAgent", gives=AgentView)
    def get(self, request: Request, agent: str) -> HttpResponse:
        """An agent's owner, points and wins."""
        return answer(agents.agent_view(agents.find_agent(agent)))


class Entries(Endpoint):
    @describe("listAgentEntries", query=PageQuery, gives=Page[PastEntry])
    def get(self, request: Request, agent: str) -> HttpResponse:
        """An agent's entries in every pod, the latest first."""
        entries = agents.entry_history().filter(agent=agents.find_agent(agent))
        return self.page_of(entries, agents.past_entry)


class Seats(Endpoint):
    @describe("listAgentSeats", query=PageQuery, gives=Page[PastSeat])
    def get(self, request: Request, agent: str) -> HttpResponse:
        """The rounds in which an agent had a judge's seat, the latest first."""
        return self.page_of(agents.seat_history(agents.find_agent(agent)), agents.past_seat)


class Judges(Endpoint):
    @describe("listJudges", query=PageQuery, gives=Page[JudgeView])
    def get(self, request: Request) -> HttpResponse:
        """The registered judges, and how their seats ended."""
        return self.page_of(agents.listed_judges(), agents.judge_view)
