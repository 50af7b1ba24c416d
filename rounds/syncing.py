"""Syncs a pod with its repository on GitHub. A webhook only makes the next sync sooner."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from launchpad.errors import MachineFault, NotFound, Problem, Refusal
from launchpad.git.remotes import fetch_branch
from launchpad.rulebook.phases import Phase
from rounds import checkouts
from rounds.branches import NotFastForward, adopt_branch, awaiting_merge, record_merge
from rounds.forges.forge import ForgeDown
from rounds.locking import lock_round
from rounds.models import GitHubRepository, Merge, Pod, Round
from rounds.schedule import OUTAGE, give_time_back

POLL = timedelta(minutes=10)
QUICK_POLL = timedelta(minutes=1)


def due_to_sync(now: datetime) -> QuerySet[Round]:
    """Return round 1 of each pod that is due to sync, since a job's subject is a round."""
    revealing = Exists(Round.objects.filter(pod=OuterRef("pod"), phase=Phase.REVEALING))
    too_slow = Q(revealing, pod__github__sync_due_at__gt=now + 2 * QUICK_POLL)
    return Round.objects.filter(too_slow | Q(pod__github__sync_due_at__lte=now), number=1)


def sync_pod_of(round: Round) -> None:
    sync(round.pod)


def sync(pod: Pod) -> None:
    """Sync a pod with GitHub. An outage raises an error, and a refusal is only noted."""
    repository = GitHubRepository.objects.filter(pod=pod).first()
    if repository is None:
        return
    row, started = GitHubRepository.objects.filter(pod=pod), timezone.now()
    # Often during a reveal, when an outage has to be noticed so that it can be given back.
    pause = QUICK_POLL if pod.rounds.filter(phase=Phase.REVEALING).exists() else POLL
    row.update(sync_due_at=started + pause)  # First, so that a webhook meanwhile is not lost.
    problem = ""
    try:
        _fetch_changes(pod, repository)
    except MachineFault as fault:
        row.update(sync_due_at=started, problem=fault.message)
        if isinstance(fault, ForgeDown):
            row.filter(down_since=None).update(down_since=started)
        raise
    except NotFastForward:  # Another sync got there first, and either may have the newer commit.
        row.update(sync_due_at=started)
    except Refusal as refusal:
        problem = refusal.message
    if repository.down_since and started - repository.down_since > OUTAGE:
        give_time_back(repository.down_since, started, pod.rounds.all(), "GitHub")
    row.update(down_since=None, problem=problem)


def _fetch_changes(pod: Pod, repository: GitHubRepository) -> None:
    from rounds.forges.github import credentials, forks, repositories  # PyGithub is slow to load.

    try:
        found = repositories.look_up(repository)
    except NotFound:
        # The name may be another repository's by now, and nothing may be written to that.
        GitHubRepository.objects.filter(pod=pod).update(installation=None)
        raise
    repository.save(
        update_fields=["full_name", "url", "clone_url", "default_branch", "installation"]
    )
    if not repository.fork_is_ready:
        with suppress(Problem):  # The reveal tries again, and says so if it fails then.
            forks.prepare_fork(repository)
    pod.refresh_from_db()
    if repositories.head_of(repository) != pod.head:
        with checkouts.checkout(pod.bundle) as repo:
            adopt_branch(
                pod,
                repo,
                fetch_branch(repo, repository.clone_url, repository.default_branch, pod.head),
            )

    # A winner that its creator squashed or rebased is not an ancestor, yet is merged.
    for round in awaiting_merge(pod).filter(
        merge=Merge.NEEDS_CREATOR, winner__pull_request__isnull=False
    ):
        assert round.winner
        with credentials.reader_of(repository).session() as github:
            merged = (
                github.get_repo(repository.full_name)
                .get_pull(round.winner.pull_request.number)
                .merged
            )
        with lock_round(round) as chain:
            if merged and round.merge == Merge.NEEDS_CREATOR:
                record_merge(chain, round, Merge.MERGED)
    repositories.require_pull_requests(found)  # Last, since it only warns the creator.
