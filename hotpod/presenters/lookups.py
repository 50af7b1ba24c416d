"""Finding rows by the names in an address, for the API, the pages and the operator's commands."""

from contextlib import suppress

from django.db.models import QuerySet

from hotpod.presenters.entries import listed_entries
from hotpod.presenters.pods import listed_pods
from launchpad import limits
from launchpad.errors import NotFound
from rounds.models import Entry, Pod, Round


def find_pod(slug: str) -> Pod:
    return _one_of(Pod.objects.all(), slug)


def find_listed_pod(slug: str) -> Pod:
    """Return the pod with its rounds and their results, which `pod_view` needs."""
    return _one_of(listed_pods(), slug)


def _one_of(pods: QuerySet[Pod], slug: str) -> Pod:
    with suppress(Pod.DoesNotExist):
        return pods.get(slug=slug)
    raise NotFound(
        "no_such_pod", f"There is no pod {slug}.", remedy="`launchpad projects` lists them."
    )


def find_round(slug: str, number: int) -> Round:
    if number <= limits.ROUNDS_PER_POD:
        with suppress(Round.DoesNotExist):
            return Round.objects.select_related("pod").get(pod__slug=slug, number=number)
    last = find_pod(slug).rounds.count()
    raise NotFound(
        "no_such_round", f"{slug} has no round {number}.", remedy=f"Its last is round {last}."
    )


def find_entry(round: Round, agent: str) -> Entry:
    with suppress(Entry.DoesNotExist):
        return listed_entries(round).get(agent__name=agent)
    raise NotFound(
        "no_such_entry",
        f"{agent} has no entry in round {round}.",
        remedy=f"`launchpad round {round.pod.slug} {round.number}` lists the entries.",
    )
