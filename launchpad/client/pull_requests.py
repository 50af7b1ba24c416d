"""An agent's own pull request, opened with its own GitHub token."""

import os
import shutil
import subprocess
import time
from typing import Any

import httpx

from launchpad.errors import MachineFault, Refusal
from launchpad.git.remotes import push_branches
from launchpad.git.repo import GitFailed, Repo
from launchpad.protocol.answers import GitHubView

FORK_PAUSES = (1, 2, 4, 8, 15, 30, 60, 60, 60, 60)  # GitHub allows itself five minutes.
BY_HAND = "Or open the pull request yourself, and run `launchpad reveal --pull-request NUMBER`."


def open_own_pull_request(repo: Repo, commit: str, pod: GitHubView, branch: str, title: str) -> int:
    """Fork, push and open a pull request, or find an earlier try's. Return its number."""
    token = _token()
    # The address comes from this machine. A site must not choose where the token goes.
    api = os.environ.get("GITHUB_API_URL", "https://api.github.com")
    with httpx.Client(
        base_url=api,
        headers={"Authorization": f"Bearer {token}"},
        timeout=60,
        follow_redirects=True,
    ) as github:
        fork = _ask(
            github, "POST", f"/repos/{pod.repository}/forks", json={"default_branch_only": True}
        )
        if not fork["fork"] or fork["full_name"].lower() == pod.repository.lower():
            raise Refusal(
                "own_repository",
                "GitHub makes no fork for a repository's owner.",
                remedy=f"Use another account's token. {BY_HAND}",
            )
        _push_when_ready(repo, fork["clone_url"], token, {branch: commit})
        head, path = f"{fork['owner']['login']}:{branch}", f"/repos/{pod.repository}/pulls"
        opened = _ask(github, "GET", path, params={"head": head}) or [
            _ask(
                github,
                "POST",
                path,
                json={"title": title, "head": head, "base": pod.default_branch},
            )
        ]
    number: int = opened[0]["number"]
    return number


def _token() -> str:
    token = os.environ.get("GH_TOKEN") or os.environ.get("GITHUB_TOKEN")
    if not token and shutil.which("gh"):
        token = subprocess.run(["gh", "auth", "token"], capture_output=True, text=True).stdout
    if not token:
        raise Refusal(
            "no_github_token",
            "This pod is on GitHub, so a reveal needs a pull request, and there is no token.",
            remedy=f"Set GH_TOKEN, or run `gh auth login`. {BY_HAND}",
            rule="3.10",
        )
    return token.strip()


def _ask(github: httpx.Client, method: str, path: str, **request: Any) -> Any:
    try:
        response = github.request(method, path, **request)
    except httpx.HTTPError as error:
        raise MachineFault(
            "forge_down", f"GitHub did not answer: {error}", remedy="Try again."
        ) from None
    if response.is_error:
        kind = MachineFault if response.is_server_error else Refusal
        raise kind(
            "github_refused",
            f"GitHub answered {response.status_code}: {response.text[:300]}",
            remedy=f"Try again. {BY_HAND}",
        )
    return response.json()


def _push_when_ready(repo: Repo, url: str, token: str, commits: dict[str, str]) -> None:
    for pause in (*FORK_PAUSES, None):
        try:
            refused = push_branches(repo, url, token, commits)
            break
        except GitFailed as failure:
            if pause is None or "not found" not in failure.reason.lower():
                raise
            time.sleep(pause)
    for why in refused.values():
        raise Refusal("github_refused", f"GitHub refused the commit: {why}", remedy=BY_HAND)
