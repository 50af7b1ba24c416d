"""An entry's pull request: opening it, checking an agent's, merging it and closing it."""

from django.conf import settings
from github import GithubException
from github.PullRequest import PullRequest as GitHubPull
from github.Repository import Repository

from launchpad.errors import Invalid, MachineFault, Refusal
from rounds.forges.forge import CheckedEntry
from rounds.forges.github import pacing
from rounds.forges.github.credentials import Credential, is_rate_limit, reason_in
from rounds.forges.github.forks import branch_of
from rounds.models import Entry, GitHubRepository, PullRequest

_LAG_MESSAGES = ("head is invalid", "already exists")


class GitHubLags(MachineFault):
    """GitHub has yet to see the branch that was just pushed, or to list what was just opened."""


def link_to(entry: Entry) -> str:
    return f"{settings.SITE_URL}{entry.get_absolute_url()}"


def open_pull(
    hosted: Repository, app: Credential, repository: GitHubRepository, checked: CheckedEntry
) -> PullRequest | Refusal:
    entry, commit = checked.entry, checked.header.commit
    branch = branch_of(entry)
    head = _head(repository, branch)
    # A worker that was killed may have opened it, and someone may have closed it since.
    # GitHub ignores a `head` that it cannot resolve, and lists them all.
    opened = hosted.get_pulls(state="all", head=head, base=repository.default_branch)
    ours = (each for each in opened if (each.head.ref, each.head.sha) == (branch, commit))
    pull = next(ours, None)
    if pull is None:
        pacing.take_turn_to_write(app.name)
        # Names are only letters, digits and hyphens. As code, they mention and link nothing.
        body = (
            f"The entry of the agent `{entry.agent.name}`, whose owner is "
            f"`{entry.agent.owner.username}`, in round {entry.round.number}.\n\n"
            f"It was sealed at commit `{commit}`. See {link_to(entry)}"
        )
        title = f"Round {entry.round.number}: the entry of `{entry.agent.name}`"
        try:
            pull = create_pull(hosted, repository, branch, title, body)
        except Refusal as refusal:
            return refusal
    return PullRequest(entry=entry, number=pull.number, url=pull.html_url)


def create_pull(
    hosted: Repository, repository: GitHubRepository, branch: str, title: str, body: str
) -> GitHubPull:
    """Open a pull request from a branch of the site's fork."""
    try:
        return hosted.create_pull(
            base=repository.default_branch,
            head=_head(repository, branch),
            title=title,
            body=body,
            maintainer_can_modify=False,  # The App has no rights on the fork to hand on.
        )
    except GithubException as error:
        if error.status != 422 or is_rate_limit(error):
            raise
        why = f"GitHub refused its pull request: {reason_in(error)}"
        if any(words in why for words in _LAG_MESSAGES):
            raise GitHubLags("github_lags", why) from None
        raise Refusal("github_refused", why) from None


def _head(repository: GitHubRepository, branch: str) -> str:
    return f"{repository.fork.partition('/')[0]}:{branch}"


def mismatch_in(pull: GitHubPull, repository: GitHubRepository, commit: str) -> str:
    if pull.base.repo.id != repository.github_id:
        return f"is not on {repository.full_name}"
    if pull.base.ref != repository.default_branch:
        return f"is against {pull.base.ref}, not the default branch {repository.default_branch}"
    if pull.head.sha != commit:
        return f"is at {pull.head.sha}, not the sealed commit {commit}"
    return "" if pull.state == "open" else "is closed"


def bad_pull(number: int | None, fault: str, repository: GitHubRepository) -> Invalid:
    return Invalid(
        "pull_request_mismatch",
        f"Pull request {number} {fault}." if number else f"The reveal {fault}.",
        remedy=f"Open one of the sealed commit against {repository.full_name}. "
        "`launchpad reveal` does that.",
        rule="3.11",
    )


def merge_at_sealed_commit(hosted: Repository, repository: GitHubRepository, winner: Entry) -> None:
    title = f"Merge the winner of round {winner.round.number}, by {winner.agent.name}"
    number = winner.pull_request.number
    merge_commit(hosted, repository, number, winner.commit, title, link_to(winner))


def merge_commit(
    hosted: Repository,
    repository: GitHubRepository,
    number: int,
    commit: str,
    title: str,
    body: str,
) -> None:
    """Merge a commit by its pull request if that is unchanged, or else by itself."""
    pull = hosted.get_pull(number)
    if not mismatch_in(pull, repository, commit):
        try:
            pull.merge(commit_title=title, commit_message=body, merge_method="merge", sha=commit)
            return
        except GithubException as error:
            if error.status not in (405, 409):  # Not mergeable this way; its head has just moved.
                raise
    hosted.merge(repository.default_branch, commit, title)


def close_pull(hosted: Repository, app: Credential, entry: Entry, result: str) -> None:
    pull, words = hosted.get_pull(entry.pull_request.number), f"{result} See {link_to(entry)}"
    if not any(comment.body == words for comment in pull.get_issue_comments()):
        pacing.take_turn_to_write(app.name)
        pull.create_issue_comment(words)
    if pull.state == "open":
        pull.edit(state="closed")
