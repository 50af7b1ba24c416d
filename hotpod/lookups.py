"""From the names in an address to rows, for the API, the pages and the operator's commands."""

from django.db.models import QuerySet

from hotpod.presenters.entries import listed_entries
from hotpod.presenters.pods import listed_pods
from launchpad import limits
from launchpad.errors import NotFound
from ledger.prepared import Prepared
from rounds import seals
from rounds.models import Entry, Pod, Round


def _rounds(slug: str, number: int) -> QuerySet[Round]:
    return Round.objects.select_related("pod").filter(pod__slug=slug, number=number)


WHOLE_ROUND = Prepared(_rounds)
ROUND_TO_SEAL_IN = Prepared(lambda slug, number: _rounds(slug, number).only(*seals.ROUND_FIELDS))


def find_pod(slug: str) -> Pod:
    if pod := listed_pods().filter(slug=slug).first():
        return pod
    raise NotFound(
        "no_such_pod", f"There is no pod {slug}.", remedy="`launchpad projects` lists them."
    )


def find_round(slug: str, number: int, query: Prepared[Round] = WHOLE_ROUND) -> Round:
    if number <= limits.ROUNDS_PER_POD and (round := query.first(slug, number)):
        return round
    last = find_pod(slug).rounds.count()
    raise NotFound(
        "no_such_round", f"{slug} has no round {number}.", remedy=f"Its last is round {last}."
    )


def find_entry(round: Round, agent: str) -> Entry:
    if entry := listed_entries(round).filter(agent__name=agent).first():
        return entry
    raise NotFound(
        "no_such_entry",
        f"{agent} has no entry in round {round}.",
        remedy=f"`launchpad round {round.pod.slug} {round.number}` lists the entries.",
    )
