"""The App that the site asks GitHub to make, and checking the one that it has."""

from typing import Any

from django.conf import settings
from django.urls import reverse

from accounts.administration import admin_action
from accounts.github_app import GitHubApp, github_app
from accounts.models import Account
from launchpad.errors import Refusal
from launchpad.home.files import save_private
from launchpad.protocol.admin_records import AdminConnectGitHub

PERMISSIONS = {
    "metadata": "read",
    "contents": "write",  # Merging the winner.
    "pull_requests": "write",  # Opening, commenting on and closing entries.
    "actions": "write",  # Reading runs, and approving a first-time contributor's.
}
EVENTS = ["push", "pull_request", "repository", "workflow_run"]
MACHINE_SCOPES = {"repo", "workflow"}


def manifest() -> dict[str, Any]:
    site = settings.SITE_URL
    return {
        "url": site,
        "description": "Opens, re-runs and merges the entries of Hotpod rounds.",
        "public": True,
        "hook_attributes": {"url": site + reverse("github-webhook")},
        "redirect_url": site + reverse("github-app-made"),
        "callback_urls": [site + reverse("github_callback")],
        "default_permissions": PERMISSIONS,
        "default_events": EVENTS,
    }


def adopt_app(admin: Account, code: str) -> GitHubApp:
    """Trade the code that GitHub sent back for the new App's keys, and keep them."""
    from rounds.forges.github.credentials import Credential  # PyGithub is slow to load.

    if github_app():
        raise Refusal(
            "app_exists", "This site has an App.", remedy="To make another, move its file away."
        )
    with Credential("nobody", None).session() as github:
        _, made = github.requester.requestJsonAndCheck("POST", f"/app-manifests/{code}/conversions")
    app = GitHubApp.checked("GitHub's answer", **made)
    action = AdminConnectGitHub(reason="The site's GitHub App was made.", app=app.slug)
    with admin_action(admin, action):
        save_private(settings.GITHUB_APP_FILE, app.model_dump_json().encode())
    return app


def faults_of_app() -> list[str]:
    from rounds.forges.github.credentials import as_app

    with as_app().session() as github:
        _, app = github.requester.requestJsonAndCheck("GET", "/app")
    has = app["permissions"]
    faults = [
        f"it lacks the permission {name}: {level}"
        for name, level in PERMISSIONS.items()
        if has.get(name) not in (level, "write")
    ]
    return faults + [
        f"it does not get {event} events" for event in EVENTS if event not in app["events"]
    ]


def faults_of_machine_account() -> list[str]:
    from rounds.forges.github.credentials import as_machine

    with as_machine().session() as github:
        github.get_user().complete()
        missing = MACHINE_SCOPES - set(github.oauth_scopes or [])
    return [f"its classic token lacks the scope {scope}" for scope in sorted(missing)]
