"""Does to a spare repository all that a round does on GitHub, one named step at a time."""

import json
import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from django.conf import settings
from github.PullRequest import PullRequest
from github.Repository import Repository

from hotpod.wheel import wheel_url
from launchpad.errors import MachineFault, Refusal
from launchpad.gate.checks import check_path
from launchpad.gate.transcript import LOCAL
from launchpad.git.overlay import Blob, commit_over
from launchpad.git.remotes import fetch_branch, push_branches
from launchpad.git.repo import Repo
from launchpad.starters.workflow import WORKFLOW_FILE, workflow_text
from rounds.forges.github import forks, pulls, repositories, runs
from rounds.forges.github.credentials import as_app, as_installation, require_app
from rounds.models import GitHubRepository

POLL_SECONDS = 5.0
FORK_SECONDS, RUN_SECONDS, WEBHOOK_SECONDS = 300, 900, 60
TITLE = "A trial by hotpod doctor"
REPORT = json.dumps({"tests": [{"name": "runs", "status": "passed"}]})
GATE = f"gate --base HEAD --project trial --round 1 --runner {LOCAL}"

_Found = TypeVar("_Found")


class Trial:
    """One pull request runs the gate in Actions. The App may merge no workflow, so it merges a
    second one, which adds a text file."""

    def __init__(self, typed: str, repo: Repo) -> None:
        self._typed, self._repo = typed, repo
        self._name = f"hotpod-trial-{secrets.token_hex(4)}"
        self._commits: dict[str, str] = {}
        self._pulls: dict[str, int] = {}

    @property
    def steps(self) -> dict[str, Callable[[], str]]:
        return {
            "GitHub repository": self._look_up,
            "GitHub fork": self._fork,
            "GitHub push": self._push,
            "GitHub pull requests": self._open_pulls,
            "GitHub Actions": self._run_actions,
            "GitHub comment": self._comment_and_close,
            "GitHub merge": self._merge,
            "GitHub webhook": self._find_delivery,
        }

    def _look_up(self) -> str:
        self._spare = spare = GitHubRepository(full_name=repositories.name_in(self._typed))
        repositories.require_pull_requests(repositories.look_up(spare))
        if GitHubRepository.objects.filter(github_id=spare.github_id).exists():
            message = f"{spare.full_name} is a pod's repository, and the trial would change it."
            raise Refusal("repository_taken", message, remedy="Name a spare one.")
        if spare.installation is None:
            message = f"The site's App is not on {spare.full_name}."
            raise Refusal("app_not_installed", message, remedy=require_app().install_url)
        repositories.head_of(spare)  # Takes an installation token, and refuses an empty one.
        return f"{spare.full_name} is public, and the App can read it"

    def _fork(self) -> str:
        name = f"{self._spare.full_name.partition('/')[2]}-entries"
        _wait("The fork was not ready", FORK_SECONDS, lambda: forks.try_fork(self._spare, name))
        return f"{self._spare.fork} is ready, with Actions off"

    def _push(self) -> str:
        spare, repo = self._spare, self._repo
        head = fetch_branch(repo, spare.clone_url, spare.default_branch)
        workflow = workflow_text(settings.SITE_URL, wheel_url(), local_runner=True, command=GATE)
        check = json.dumps({"run": f"as-entry true && echo '{REPORT}' >$LAUNCHPAD_GATE_OUT"})
        changes: Mapping[str, Mapping[str, str]] = {
            "gate": {WORKFLOW_FILE: workflow, check_path(1): check},
            "merge": {"hotpod-trial.txt": f"{self._name}\n"},
        }
        for kind, files in changes.items():
            blobs = {path: Blob(text.encode()) for path, text in files.items()}
            self._commits[kind] = commit_over(repo, head, blobs, parent=head)
        branches = {f"{self._name}/{kind}": commit for kind, commit in self._commits.items()}
        token = settings.GITHUB_MACHINE_TOKEN
        for why in push_branches(repo, spare.fork_url, token, branches).values():
            raise Refusal("github_refused", f"GitHub refused the commit: {why}")
        return f"the machine account pushed {' and '.join(branches)}"

    def _open_pulls(self) -> str:
        for kind in self._commits:

            def opened(kind: str = kind) -> PullRequest | None:
                with self._as_app() as hosted:
                    try:
                        return pulls.create_pull(
                            hosted, self._spare, f"{self._name}/{kind}", TITLE, TITLE
                        )
                    except pulls.GitHubLags:
                        return None

            self._pulls[kind] = _wait("GitHub did not see the branch", FORK_SECONDS, opened).number
        return f"the App opened numbers {' and '.join(map(str, self._pulls.values()))}"

    def _run_actions(self) -> str:
        def finished() -> str:
            with self._as_app() as hosted:
                for run in runs.gate_runs(hosted, self._commits["gate"]):
                    if runs.waits_for_approval(run):
                        runs.approve(run)
                    elif run.status == "completed":
                        if (transcript := runs.transcript_of(run)) and transcript.passed:
                            return f"the gate passed, and its transcript was read: {run.html_url}"
                        message = f"The run left no passing transcript: {run.html_url}"
                        remedy = f"Read its log. GitHub must be able to reach {settings.SITE_URL}."
                        raise MachineFault("run_failed", message, remedy=remedy)
            return ""

        return _wait("No run of the workflow ended", RUN_SECONDS, finished)

    def _comment_and_close(self) -> str:
        with self._as_app() as hosted:
            pull = hosted.get_pull(self._pulls["gate"])
            pull.create_issue_comment("The gate ran.")
            pull.edit(state="closed")
        return f"the App commented on number {self._pulls['gate']}, and closed it"

    def _merge(self) -> str:
        spare, commit = self._spare, self._commits["merge"]
        with self._as_app() as hosted:
            pulls.merge_commit(hosted, spare, self._pulls["merge"], commit, TITLE, TITLE)
        head = fetch_branch(self._repo, spare.clone_url, spare.default_branch)
        if not self._repo.is_ancestor(commit, head):
            raise MachineFault("not_merged", f"{spare.default_branch} lacks the merged commit.")
        return f"the App merged hotpod-trial.txt into {spare.default_branch}"

    def _find_delivery(self) -> str:
        def latest() -> dict[str, str | int] | None:
            with as_app().session() as github:
                _, listed = github.requester.requestJsonAndCheck("GET", "/app/hook/deliveries")
            ours = [each for each in listed if each["repository_id"] == self._spare.github_id]
            return ours[0] if ours else None

        delivery = _wait("GitHub sent no event", WEBHOOK_SECONDS, latest)
        if delivery["status_code"] != 202:
            raise MachineFault(
                "webhook_failed",
                f"GitHub's latest event did not reach the site: {delivery['status']}.",
                remedy="Check the webhook's URL and secret in the App's settings.",
            )
        return f"the site accepted GitHub's {delivery['event']} event"

    @contextmanager
    def _as_app(self) -> Iterator[Repository]:
        assert self._spare.installation
        with as_installation(self._spare.installation).session() as github:
            yield github.get_repo(self._spare.full_name)


def _wait(failure: str, seconds: float, look: Callable[[], _Found | None]) -> _Found:
    deadline = time.monotonic() + seconds
    while not (found := look()):
        if time.monotonic() >= deadline:
            raise MachineFault("timed_out", f"{failure} within {seconds} s.")
        time.sleep(POLL_SECONDS)
    return found
