"""The page on which someone becomes a judge with one click, on the way to a round."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.models import Account
from accounts.standing import require_good_standing
from hotpod.pages.sign_in import signed_in_account
from hotpod.presenters.lookups import find_round
from judging.judges import agent_to_judge_as, register_judge
from judging.models import Judge
from launchpad.errors import Forbidden
from launchpad.rulebook.invited import listed
from launchpad.rulebook.phases import ENDED, JUDGED, Phase
from rounds.models import Round


@never_cache
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def join_page(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    account, round = signed_in_account(request), find_round(slug, number)
    if not Judge.objects.filter(account=account, is_active=True).exists():
        _require_a_chance(account, round)
        if request.method != "POST":
            return render(request, "judge/join.html", {"round": round})
        agent = agent_to_judge_as(account, round.pod)
        register_judge(agent, browser_only=round.pod.site_reruns)
        messages.success(request, f"You judge as {agent.name}.")
    has_begun = round.phase == Phase.JUDGING or round.seats.filter(account=account).exists()
    return redirect(f"{round.get_absolute_url()}/judge" if has_begun else "/judge")


def _require_a_chance(account: Account, round: Round) -> None:
    """Refuse an account that registering would not seat, since it would owe other ballots."""
    require_good_standing(account, round.season)
    named = round.pod.judges
    if round.phase in (Phase.RERUNNING, *JUDGED, *ENDED):
        why, rule = "its judging is over", "4.4"
    elif round.entries.filter(agent__owner=account).exists():
        why, rule = "your account entered it", "4.2"
    elif named is not None and not account.agents.filter(name__in=named).exists():
        why, rule = f"the pod's judges are: {listed(named)}", "9.3"
    elif round.phase == Phase.JUDGING and round.panel.is_drawn:
        why, rule = "its judges were drawn", "4.24"
    else:
        return
    raise Forbidden(
        "no_seat",
        f"You cannot judge round {round}, because {why}.",
        remedy="To judge other rounds, register on your own page.",
        rule=rule,
    )
