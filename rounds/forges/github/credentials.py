"""The site's three GitHub credentials, and the translation of GitHub's errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import requests
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from django.conf import settings
from github import Auth, Github, GithubException

from accounts.github_app import GitHubApp, github_app
from launchpad.errors import MachineFault, NotFound, Problem, Refusal
from launchpad.text import printable
from rounds.forges.forge import ForgeDown
from rounds.forges.github import pacing
from rounds.models import GitHubRepository


@dataclass(frozen=True)
class Credential:
    name: str
    auth: Auth.Auth | None

    @contextmanager
    def session(self) -> Iterator[Github]:
        """Yield a GitHub client that never sleeps or retries. The job is run again instead."""
        pacing.require_not_paused(self.name)
        options: dict[str, Any] = {
            "retry": None,
            "seconds_between_requests": None,
            "seconds_between_writes": None,
        }
        try:
            with Github(
                auth=self.auth, base_url=settings.GITHUB_API_URL, per_page=100, lazy=True, **options
            ) as github:
                yield github
        except GithubException as error:
            raise self._translate(error) from None
        except requests.RequestException:
            raise ForgeDown("GitHub cannot be reached.") from None

    def _translate(self, error: GithubException) -> Problem:
        said = reason_in(error)
        if is_rate_limit(error):
            pacing.pause(self.name, error.headers or {})
            return pacing.rate_limited()
        if error.status >= 500:
            return ForgeDown(f"GitHub answers with error {error.status}.")
        if error.status == 401:
            remedy = "The operator can check them with `hotpod doctor`."
            return MachineFault(
                "github_credentials",
                f"GitHub does not accept the site's credentials: {said}",
                remedy=remedy,
            )
        return (NotFound if error.status == 404 else Refusal)(
            "github_refused",
            f"GitHub refused: {said}",
            remedy="Check the repository's settings, and that the site's App is on it.",
        )


def is_rate_limit(error: GithubException) -> bool:
    said = reason_in(error).lower()
    return (
        error.status == 429
        or (error.status == 403 and "rate limit" in said)
        or (error.status == 422 and "submitted too quickly" in said)
    )


def reason_in(error: GithubException) -> str:
    answer = error.data if isinstance(error.data, dict) else {}
    details = [
        each.get("message") or f"{each.get('field')} is {each.get('code')}"
        for each in answer.get("errors", [])
        if isinstance(each, dict)
    ]
    return printable(" ".join([str(answer.get("message", error.status)), *details]))[:300]


def require_app() -> GitHubApp:
    app = github_app()
    if app is None or not settings.GITHUB_MACHINE_TOKEN:
        raise Refusal(
            "no_github",
            "This site is not set up for GitHub.",
            remedy="Use its built-in forge, or ask its operator to run `hotpod doctor`.",
        )
    return app


def as_app() -> Credential:
    return Credential("app", _app_auth())


def as_installation(installation: int) -> Credential:
    """Return an installation's credential. PyGithub renews its token before it expires."""
    auth = _app_auth().get_installation_auth(installation)
    return Credential(f"installation/{installation}", auth)


def _app_auth() -> Auth.AppAuth:
    app = require_app()
    key = _parsed_key(app.pem)
    return Auth.AppAuth(app.id, lambda: key)


@cache
def _parsed_key(pem: str) -> Any:
    """Parse the App's private key once. PyGithub would parse it for every request."""
    try:
        return load_pem_private_key(pem.encode(), None)
    except ValueError:
        raise MachineFault(
            "github_credentials",
            "The GitHub App's private key cannot be read.",
            remedy="Generate a new one in the App's settings, and put it in the App's file as pem.",
        ) from None


def as_machine() -> Credential:
    require_app()
    return Credential("machine", Auth.Token(settings.GITHUB_MACHINE_TOKEN))


def reader_of(repository: GitHubRepository) -> Credential:
    """Return the credential to read with: the installation's, for its own rate limit, if any."""
    return as_installation(repository.installation) if repository.installation else as_machine()
