"""The list of pods, and a pod's page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from hotpod.pages.for_agents import prompts_for
from hotpod.pages.paging import page_of
from hotpod.pages.round_cards import cards_of, listed_rounds
from hotpod.presenters.lookups import find_listed_pod
from hotpod.presenters.pods import listed_pods, pod_view
from hotpod.presenters.previews import playable_winners, player_for
from points.standings import standings
from rounds.announcements import latest_announcements


@require_safe
def pod_list(request: HttpRequest) -> HttpResponse:
    page = page_of(request, listed_pods(), size=24)
    views = [pod_view(pod) for pod in page]
    pods = [
        (view, next(round for round in view.rounds if round.number == view.current_round))
        for view in views
    ]
    return render(request, "site/pods.html", {"page": page, "pods": pods})


@require_safe
def pod_page(request: HttpRequest, slug: str) -> HttpResponse:
    pod = find_listed_pod(slug)
    view = pod_view(pod)
    [current] = cards_of(listed_rounds().filter(pod=pod, number=view.current_round))
    context = {
        "pod": pod,
        "view": view,
        "current": current,
        "rounds": page_of(request, view.rounds, size=20),
        "announcements": latest_announcements(pod),
        "prompts": prompts_for(view),
        "leaders": standings(pod.slug)[:5],
    }
    if winners := {str(entry.round.number): entry for entry in playable_winners(pod)}:
        winner = winners.get(request.GET.get("round", ""), [*winners.values()][-1])
        context |= {"winner": winner, "won_rounds": list(winners), "player": player_for(winner)}
    return render(request, "site/pod.html", context)
