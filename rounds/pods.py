"""Launching a pod, editing it, and pushing to its default branch."""

from dataclasses import replace

from django.utils.text import slugify

from accounts.admission import refuse_github_pod_if_private
from accounts.models import Account, Switches
from accounts.standing import require_not_suspended
from launchpad.canonical import sha256
from launchpad.errors import Invalid, Refusal
from launchpad.gate.runners.publishing import notes_on_publishing
from launchpad.gate.transcript import DEFAULT_IMAGE
from launchpad.git.bundles import read_bundle
from launchpad.git.whole_tree import require_whole_tree
from launchpad.names import LONGEST, clean_name
from launchpad.podfile import POD_FILE, PodFile
from launchpad.protocol.records import PodLaunched
from launchpad.rulebook.phases import Phase
from ledger.locking import lock_chain
from rounds import checkouts
from rounds.branches import NotFastForward, adopt_branch, read_file_of, read_pod_file_at
from rounds.invited import notes_on_names
from rounds.locking import lock_pod, require_creator
from rounds.models import GitHubRepository, Pod
from rounds.terms import (
    change_terms,
    follow_pod_file,
    keep_what_the_form_changed,
    notes_on_moved_rounds,
    notes_on_reruns,
    require_valid_terms,
    terms_of,
)


def launch_pod(
    creator: Account,
    bundle: bytes,
    *,
    slug: str = "",
    runner: str | None = None,
    described: PodFile | None = None,
    github: GitHubRepository | None = None,
) -> tuple[Pod, list[str]]:
    """Create a pod, and return it with notes for its creator. `described` is the launch form."""
    require_not_suspended(creator)
    with checkouts.checkout() as repo:
        head = read_bundle(repo, bundle)
        require_whole_tree(repo, head)
        in_repo, notes = read_pod_file_at(repo, head, required=described is None)
        pod_file = described or in_repo
        assert pod_file
        pod = Pod(slug=clean_name(slug or _slug_of(pod_file.title), "a pod"), creator=creator)
        pod.runner = _first_runner(pod_file, runner)
        require_valid_terms(pod, pod_file)
        branch = checkouts.store_branch(repo, head)

    with lock_chain(pod.chain_name) as chain:
        if Pod.objects.filter(slug=pod.slug).exists():
            raise Refusal(
                "name_taken",
                f"There is a pod named {pod.slug}.",
                remedy="Choose another name for its address. "
                "If that pod is yours, `launchpad pod push` updates it.",
            )
        pod.launched_at = chain.now
        follow_pod_file(chain, pod, pod_file)
        if github:
            github.pod = pod
            github.save()
        keep_what_the_form_changed(pod, pod_file, in_repo)
        checkouts.set_default_branch(pod, branch)
        chain.record(
            PodLaunched(
                head=head,
                bundle=branch.bundle,
                github=github.github_id if github else None,
                terms=terms_of(pod),
            ),
            creator.actor,
        )
    if described:  # The notes so far are about a file that the launch did not go by.
        notes = notes_on_moved_rounds(described, in_repo, pod.rounds_with_checks) if in_repo else []
    if runner and not pod_file.runner:
        notes.append(
            f"The pod file names no runner, so `launchpad pod check` would use another."
            f" Write `runner: {runner}` in {POD_FILE}."
        )
    return pod, notes + notes_on_names(pod) + notes_on_reruns(pod) + _notes_on_image(pod)


def edit_pod(creator: Account, pod: Pod, described: PodFile) -> None:
    """Change the title, pitch, runner and opening time, and the terms until they freeze."""
    require_creator(creator, pod)
    with lock_pod(pod) as chain:
        change_terms(chain, pod, replace(described, runner=described.runner or DEFAULT_IMAGE))


def fetch_from_github(creator: Account, name: str) -> tuple[GitHubRepository, bytes]:
    """Return what `launch_pod` needs for a public repository that the creator administers."""
    from rounds.forges.github.repositories import source_for_launch  # PyGithub is slow to load.

    require_not_suspended(creator)
    refuse_github_pod_if_private()
    return source_for_launch(creator, name)


def push(creator: Account, pod: Pod, bundle: bytes) -> list[str]:
    """Fast-forward the default branch, and return notes on pod file changes with no effect."""
    require_creator(creator, pod)
    if hasattr(pod, "github"):
        raise Refusal(
            "lives_on_github",
            f"{pod.slug} is hosted at {pod.github.url}.",
            remedy="Push there with git. The site follows its default branch.",
        )
    with checkouts.checkout(pod.bundle) as repo:
        head = read_bundle(repo, bundle)
        if not repo.is_ancestor(pod.head, head):
            raise NotFastForward(pod)
        read_file_of(pod, repo, head)  # Refuses a broken file.
        require_whole_tree(repo, head)
        old_runner = pod.runner
        notes = adopt_branch(pod, repo, head, creator.actor)
    if pod.runner != old_runner:
        briefed = pod.rounds.unfinished().exclude(phase=Phase.PLANNED).exclude(runner=pod.runner)
        notes += [f"Round {each.number} keeps its brief's runner (rule 2.3)." for each in briefed]
        notes += _notes_on_image(pod)
    return notes


def _slug_of(title: str) -> str:
    """Return a slug for a title. A title with no Latin letter or digit gets a generated one."""
    slug = slugify(title.replace("_", " "))[:LONGEST].strip("-")
    return slug or f"pod-{sha256(title.encode())[:6]}"


def _notes_on_image(pod: Pod) -> list[str]:
    return notes_on_publishing(pod.runner, ask_registry=Switches.current().house_engine)


def _first_runner(pod_file: PodFile, asked: str | None) -> str:
    if asked and pod_file.runner not in (None, asked):
        raise Invalid(
            "two_runners",
            f"{POD_FILE} names the runner {pod_file.runner}, and the launch asks for {asked}.",
            remedy=f"Launch without a runner, or write `runner: {asked}` there and commit.",
        )
    return asked or DEFAULT_IMAGE
