import hmac
import json
from dataclasses import dataclass

import pytest
from allauth.socialaccount.models import SocialAccount
from allauth.socialaccount.providers.github.views import GitHubOAuth2Adapter
from django.test import Client

from accounts.github_app import GitHubApp
from hotpod.github.manifest import EVENTS, PERMISSIONS
from launchpad.starters.workflow import WORKFLOW_FILE
from tests.support.game import Game
from tests.support.git import commit, git, make_repo
from tests.support.github.description import description
from tests.support.github.server import GitHub
from tests.support.github.state import Repository, app_key
from tests.support.pods import checks, pod_file


@pytest.fixture
def github(world, settings, tmp_path, monkeypatch):
    """The stand-in, with the site's App made and its machine account set."""
    description()
    monkeypatch.setenv("NO_PROXY", "*")
    with GitHub(tmp_path, PERMISSIONS, EVENTS) as github:
        settings.GITHUB_URL = settings.GITHUB_API_URL = github.url
        settings.GITHUB_MACHINE_TOKEN = github.token_of("example-machine")
        settings.GITHUB_APP_FILE = tmp_path / "github-app.json"
        secrets = {
            "client_id": "client",
            "client_secret": "client-secret",
            "webhook_secret": "hook-secret",
        }
        app = GitHubApp(id=github.app_id, slug="example-app", pem=app_key()[1], **secrets)
        settings.GITHUB_APP_FILE.write_text(app.model_dump_json())
        addresses = {
            "authorize_url": "login/oauth/authorize",
            "access_token_url": "login/oauth/access_token",
            "profile_url": "user",
        }
        for name, path in addresses.items():
            monkeypatch.setattr(GitHubOAuth2Adapter, name, f"{github.url}/{path}")
        yield github


@pytest.fixture
def repo(world, github, tmp_path):
    """A public repository of the creator's, with the App on it."""
    owner = github.person("example-creator")
    SocialAccount.objects.create(user=world.creator.account, provider="github", uid=owner.id)
    files = (
        pod_file() | checks(1) | {"README.md": "Quiz\n", WORKFLOW_FILE: "name: Launchpad gate\n"}
    )
    repo = github.add_repository(owner, "quiz", make_repo(tmp_path / "quiz", files).path)
    repo.has_app = True
    return repo


@dataclass
class HostedGame(Game):
    repo: Repository = None

    def commit_on_github(self, files):
        folder = self.world.folder / "quiz"
        git(folder, "pull", "--quiet", self.repo.folder, "main")
        head = commit(folder, files)
        git(self.repo.folder, "fetch", folder, "main:main")
        return head

    def hook(self, secret="hook-secret", **event):
        body = json.dumps({"repository": {"id": self.repo.id}} | event).encode()
        signature = {
            "X-Hub-Signature-256": "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest()
        }
        status = (
            Client(enforce_csrf_checks=True)
            .post("/github/webhook", body, "application/json", headers=signature)
            .status_code
        )
        self.world.run_clock()
        return status

    def pull_of(self, agent):
        [pull] = [pull for pull in self.repo.pulls if pull.branch.endswith(f"/{agent}")]
        return pull


@pytest.fixture
def launch(world, repo):
    def launch():
        world.creator.post("pods", github=repo.full_name).ok()
        world.run_clock()
        return HostedGame(world, "quiz", 1, repo=repo)

    return launch


@pytest.fixture
def game(launch):
    return launch()
