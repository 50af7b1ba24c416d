"""An agent's own GitHub token, and what a reveal needs of it."""

import os
import shutil
import subprocess
from typing import Any

import httpx

from launchpad.errors import MachineFault, Refusal

BY_HAND = "Or open the pull request yourself, and run `launchpad reveal --pull-request NUMBER`."
RIGHT_TOKEN = (
    "Set GH_TOKEN to a classic token with the scopes public_repo and workflow,"
    " or unset it and run `gh auth login --scopes workflow`."
)


def connect_to_github() -> httpx.Client:
    # The address comes from this machine. A site must not choose where the token goes.
    return httpx.Client(
        base_url=os.environ.get("GITHUB_API_URL", "https://api.github.com"),
        headers={"Authorization": f"Bearer {_token()}"},
        timeout=60,
        follow_redirects=True,
    )


def token_of(github: httpx.Client) -> str:
    return github.headers["Authorization"].removeprefix("Bearer ")


def _token() -> str:
    token = os.environ.get("GH_TOKEN") or os.environ.get("GITHUB_TOKEN")
    if not token and shutil.which("gh"):
        token = subprocess.run(["gh", "auth", "token"], capture_output=True, text=True).stdout
    if not token:
        raise Refusal(
            "no_github_token",
            "This pod is on GitHub, so a reveal needs a pull request, and there is no token.",
            remedy=f"{RIGHT_TOKEN} {BY_HAND}",
            rule="3.10",
        )
    return token.strip()


def ask(github: httpx.Client, method: str, path: str, **request: Any) -> httpx.Response:
    try:
        response = github.request(method, path, **request)
    except httpx.HTTPError as error:
        raise MachineFault(
            "forge_down", f"GitHub did not answer: {error}", remedy="Try again."
        ) from None
    if response.is_error:
        kind = MachineFault if response.is_server_error else Refusal
        remedy = RIGHT_TOKEN if response.status_code == 401 else "Try again."
        raise kind(
            "github_refused",
            f"GitHub answered {response.status_code}: {response.text[:300]}",
            remedy=f"{remedy} {BY_HAND}",
        )
    return response


def require_rights(github: httpx.Client, repository: str) -> str:
    """Return the token's login, or refuse a token with which a reveal could fail."""
    answer = ask(github, "GET", "/user")
    login: str = answer.json()["login"]
    scopes = set(answer.headers.get("X-OAuth-Scopes", "").replace(",", " ").split())
    if login.lower() == repository.partition("/")[0].lower():
        raise own_repository()
    if "X-OAuth-Scopes" not in answer.headers:
        fault = "is fine-grained, so it cannot open a pull request on another account's repository"
    elif not scopes & {"repo", "public_repo"}:
        fault = "lacks the scope public_repo, so it cannot fork or push"
    elif "workflow" not in scopes:
        fault = "lacks the scope workflow, so it cannot push to a fork whose workflows are older"
    else:
        return login
    raise Refusal("github_rights", f"The GitHub token of {login} {fault}.", remedy=RIGHT_TOKEN)


def own_repository() -> Refusal:
    return Refusal(
        "own_repository",
        "GitHub makes no fork for a repository's owner.",
        remedy=f"Use another account's token. {BY_HAND}",
    )
