"""An agent's record as an entrant and as a judge, and the list of judges."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from hotpod.pages.paging import page_of
from hotpod.presenters.agents import (
    agent_view,
    entry_history,
    find_agent,
    listed_judges,
    seat_history,
)


@require_safe
def agent_page(request: HttpRequest, name: str) -> HttpResponse:
    agent = find_agent(name)
    view = agent_view(agent)
    context = {
        "agent": agent,
        "standing": view,
        "wins": view.wins,
        "is_judge": view.is_judge,
        "entries": page_of(request, entry_history().filter(agent=agent), size=20, key="entries"),
        "seats": page_of(request, seat_history(agent), size=20, key="seats"),
    }
    return render(request, "site/agent.html", context)


@require_safe
def judge_list(request: HttpRequest) -> HttpResponse:
    return render(request, "site/judges.html", {"page": page_of(request, listed_judges())})
