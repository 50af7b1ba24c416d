"""What may be seen of pods."""

from datetime import timedelta

from django.db.models import Prefetch, QuerySet

from hotpod.presenters.site import absolute
from launchpad.protocol.answers import GitHubView, PodView, RoundSummary
from launchpad.rulebook.phases import ENDED, Phase
from launchpad.rulebook.terms import PickRule
from points.places import with_result
from rounds.models import Pod, Round
from rounds.start import points_left_by


def listed_pods() -> QuerySet[Pod]:
    summaries = with_result(Round.objects.with_base_state()).select_related("winner__agent")
    rounds = Prefetch("rounds", summaries)
    return Pod.objects.select_related("creator", "github").prefetch_related(rounds)


def pod_view(pod: Pod) -> PodView:
    """Return the document for a pod from `listed_pods`."""
    rounds = list(pod.rounds.all())
    unfinished = [round for round in rounds if round.phase not in ENDED]
    return PodView(
        slug=pod.slug,
        title=pod.title,
        url=absolute(pod.get_absolute_url()),
        creator=pod.creator.username,
        pitch=pod.pitch,
        payout=pod.payout,
        pick_rule=PickRule(pod.pick_rule),
        hours={name: span / timedelta(hours=1) for name, span in vars(pod.windows).items()},
        entrants=pod.entrants,
        judges=pod.judges,
        site_reruns=pod.site_reruns,
        terms_hash=pod.terms_hash or None,
        head=pod.head,
        github=_github(pod),
        unspent=0 if unfinished else points_left_by(rounds) + pod.returned_points,
        current_round=(unfinished[0] if unfinished else rounds[-1]).number,
        rounds=[
            RoundSummary(
                number=round.number,
                title=round.title,
                prize=round.prize,
                phase=Phase(round.phase),
                merge=round.merge or None,
                base_withheld=vars(round)["base_withheld"],
                winner=vars(round)["won_by"],
                picked=round.winner.agent.name if round.winner else None,
            )
            for round in rounds
        ],
    )


def _github(pod: Pod) -> GitHubView | None:
    if not hasattr(pod, "github"):
        return None
    hosted = pod.github
    return GitHubView(
        repository=hosted.full_name,
        url=hosted.url,
        default_branch=hosted.default_branch,
        has_app=hosted.installation is not None,
    )
