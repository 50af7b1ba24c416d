"""An agent's own pull request, opened with its own GitHub token."""

import time

import httpx

from launchpad.client.github_token import (
    BY_HAND,
    ask,
    connect_to_github,
    own_repository,
    require_rights,
    token_of,
)
from launchpad.errors import Problem, Refusal
from launchpad.git.remotes import push_branches
from launchpad.git.repo import GitFailed, Repo
from launchpad.protocol.answers import GitHubView

FORK_PAUSES = (1, 2, 4, 8, 15, 30, 60, 60, 60, 60)  # GitHub allows itself five minutes.


def open_own_pull_request(repo: Repo, commit: str, pod: GitHubView, branch: str, title: str) -> int:
    """Fork, push and open a pull request, or find an earlier try's. Return its number."""
    with connect_to_github() as github:
        try:
            head = f"{_push_to_fork(github, repo, commit, pod, branch)}:{branch}"
            path = f"/repos/{pod.repository}/pulls"
            wanted = {"title": title, "head": head, "base": pod.default_branch}
            opened = ask(github, "GET", path, params={"head": head}).json() or [
                ask(github, "POST", path, json=wanted).json()
            ]
        except Problem as problem:
            _blame_the_token(problem, github, pod)
            raise
    number: int = opened[0]["number"]
    return number


def _blame_the_token(problem: Problem, github: httpx.Client, pod: GitHubView) -> None:
    """Say what the token lacks, if anything. A weaker token is tried, as it often is enough."""
    try:
        require_rights(github, pod.repository)
    except Problem as fault:
        if fault.code == "github_rights":
            problem.remedy = f"{fault.with_remedy} {BY_HAND}"


def _push_to_fork(
    github: httpx.Client, repo: Repo, commit: str, pod: GitHubView, branch: str
) -> str:
    """Return the login of the fork's owner."""
    path = f"/repos/{pod.repository}/forks"
    fork = ask(github, "POST", path, json={"default_branch_only": True}).json()
    if not fork["fork"] or fork["full_name"].lower() == pod.repository.lower():
        raise own_repository()
    for pause in (*FORK_PAUSES, None):
        try:
            refused = push_branches(repo, fork["clone_url"], token_of(github), {branch: commit})
            break
        except GitFailed as failure:
            if pause is None or "not found" not in failure.reason.lower():
                raise
            time.sleep(pause)
    for why in refused.values():
        remedy = f"Do what GitHub says, without changing the commit, and try again. {BY_HAND}"
        raise Refusal("github_refused", f"GitHub refused the commit: {why}", remedy=remedy)
    return str(fork["owner"]["login"])
