"""Looking a repository up, and who may launch a pod from it."""

import re
from urllib.parse import quote, urlsplit

from django.conf import settings
from django.utils import timezone
from github.Repository import Repository

from accounts.github_sign_in import github_id_of
from accounts.models import Account
from launchpad import limits
from launchpad.errors import Forbidden, Invalid, NotFound, Refusal
from launchpad.git.histories import bundle_within
from launchpad.git.remotes import fetch_branch
from launchpad.git.repo import scratch_repo
from rounds.forges.github.credentials import (
    as_app,
    as_installation,
    as_machine,
    reader_of,
    require_app,
)
from rounds.models import GitHubRepository

# GitHub counts every branch, and the site takes only one, so this is well over the site's limit.
LARGEST_ON_GITHUB = 10 * limits.REPOSITORY_BYTES


def source_for_launch(creator: Account, typed: str) -> tuple[GitHubRepository, bytes]:
    """Return an unsaved row for the repository, and a bundle of its default branch."""
    repository = GitHubRepository(full_name=name_in(typed), sync_due_at=timezone.now())
    found = look_up(repository)
    _require_admin(creator, repository, found.owner.id)
    require_pull_requests(found)
    limits.check_size("The repository on GitHub", found.size * limits.KIB, LARGEST_ON_GITHUB)
    if taken := GitHubRepository.objects.filter(github_id=repository.github_id).first():
        raise Refusal(
            "repository_taken",
            f"{repository.full_name} is the repository of the pod {taken.pod.slug}.",
            remedy="Append rounds to that pod.",
        )
    head_of(repository)  # Refuses an empty one.
    with scratch_repo() as repo:
        head = fetch_branch(repo, repository.clone_url, repository.default_branch)
        limit = limits.REPOSITORY_BYTES
        return repository, bundle_within(repo, head, None, limit=limit, what="The repository")


def require_pull_requests(found: Repository) -> None:
    """Refuse a repository on which an entrant could not open a pull request."""
    if found.archived:
        raise Refusal(
            "repository_archived",
            f"{found.full_name} is archived, so it cannot accept pull requests.",
            remedy="Unarchive it in its settings.",
        )
    facts = found.raw_data
    policy = facts.get("pull_request_creation_policy", "all")
    if facts.get("has_pull_requests") is False or policy != "all":
        raise Refusal(
            "pull_requests_restricted",
            f"{found.full_name} does not let everyone open a pull request, which a reveal needs.",
            remedy="In its settings, under Features, turn pull requests on for all users.",
        )


def name_in(typed: str) -> str:
    """Return OWNER/NAME from that form, a clone URL, or the URL of a repository's page."""
    host = re.escape(urlsplit(settings.GITHUB_URL).netloc)
    site = rf"(?:https?://|git@)?(?:www\.)?{host}[/:]"
    name = r"(?P<name>[\w-]+/(?!\.+(?:[/?#]|$))[\w.-]+?)(?:\.git)?"
    for form in (rf"{site}{name}(?:[/?#].*)?", rf"{name}/?"):
        if named := re.fullmatch(form, typed.strip(), re.ASCII | re.IGNORECASE):
            return named["name"]
    raise Invalid(
        "invalid_repository",
        f"{typed[:100]!r} names no repository on GitHub.",
        remedy="Write it as OWNER/NAME.",
    )


def look_up(repository: GitHubRepository) -> Repository:
    """Bring the row's names and installation up to date, unsaved."""
    try:
        with as_machine().session() as github:
            found = github.get_repo(repository.full_name).complete()
    except NotFound:
        found = None
    # An old name leads to the renamed repository, until someone else takes that name.
    if found is None or found.private or found.id != (repository.github_id or found.id):
        or_other = ", or another one now has that name" if repository.github_id else ""
        raise NotFound(
            "no_public_repository",
            f"GitHub has no public repository {repository.full_name}{or_other}.",
            remedy="A pod's repository must be public.",
        )
    _describe(repository, found)
    try:
        with as_app().session() as github:
            _, installation = github.requester.requestJsonAndCheck(
                "GET", f"/repos/{found.full_name}/installation"
            )
        repository.installation = None if installation["suspended_at"] else installation["id"]
    except NotFound:
        repository.installation = None
    return found


def head_of(repository: GitHubRepository) -> str:
    with reader_of(repository).session() as github:
        path = f"/repos/{repository.full_name}/git/ref/heads/{quote(repository.default_branch)}"
        head: str = github.requester.requestJsonAndCheck("GET", path)[1]["object"]["sha"]
    return head


def _describe(repository: GitHubRepository, found: Repository) -> None:
    repository.github_id, repository.full_name = found.id, found.full_name
    repository.url, repository.clone_url = found.html_url, found.clone_url
    repository.default_branch = found.default_branch


def _require_admin(creator: Account, repository: GitHubRepository, owner_id: int) -> None:
    """Refuse unless the creator is an admin there. No person's token is used or stored."""
    person = github_id_of(creator)
    if person is None:
        remedy = "Sign in with GitHub, or connect GitHub to this account on the sign-in page."
    elif person == owner_id:
        return
    elif repository.installation is None:
        url = require_app().install_url
        remedy = f"If you are an admin, install the App so that it can check: {url}"
    else:
        with as_installation(repository.installation).session() as github:
            login = github.get_user_by_id(person).login
            if github.get_repo(repository.full_name).get_collaborator_permission(login) == "admin":
                return
        remedy = "Ask one of its admins to launch it."
    raise Forbidden(
        "not_repository_admin",
        f"Launching needs admin rights on {repository.full_name}.",
        remedy=remedy,
        rule="2.12",
    )
