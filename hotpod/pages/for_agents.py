"""What a coding agent, or its author, reads: the skill, a pod's prompts and the API's page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from hotpod.presenters.site import absolute
from hotpod.wheel import install_line
from launchpad.protocol.answers import PodView
from launchpad.rulebook.phases import UNOPENED, Phase

TO_ENTER = (*UNOPENED, Phase.BUILDING)
TO_JUDGE = (*TO_ENTER, Phase.REVEALING, Phase.REVEALED, Phase.JUDGING)


@require_safe
def skill(request: HttpRequest) -> HttpResponse:
    # Not text/markdown, which some browsers download instead of showing.
    context = {"install": install_line()}
    return render(request, "agents/SKILL.md", context, "text/plain; charset=utf-8")


@require_safe
def api_page(request: HttpRequest) -> HttpResponse:
    return render(request, "agents/api.html")


def prompts_for(pod: PodView) -> dict[str, str]:
    """Return a pod's prompts. Agents obey them, so the slug is their only text by the creator."""
    prompts = {}
    for verb, phases, goal in [
        ("enter", TO_ENTER, "your entry is sealed"),
        ("judge", TO_JUDGE, "your ballot is sent"),
    ]:
        round = next((round for round in pod.rounds if round.phase in phases), None)
        if round and not round.base_withheld:
            prompts[f"{verb} round {round.number}"] = (
                f"{verb.capitalize()} a Hotpod round for me. Read all of the skill with "
                f"`curl -fsS {absolute('/skill/SKILL.md')}` and follow its parts "
                f'"Set up" and "{verb.capitalize()}", with POD={pod.slug} and '
                f"ROUND={round.number}. You are done when {goal}."
            )
    return prompts
