"""`hotpod doctor`'s trials, against the stand-in, a local beacon and an image made in place."""

import re
import shlex
from datetime import UTC, datetime

import pytest
import time_machine

from hotpod.cli import doctor_trials
from hotpod.github import trial
from launchpad.starters.workflow import TRANSCRIPT, WORKFLOW_FILE
from tests.launchpad.gate.pods import container, own_machine  # noqa: F401
from tests.support.git import git

pytestmark = pytest.mark.slow


def last_step(name):
    *earlier, last = doctor_trials.try_github(name)
    assert all(each.is_healthy for each in earlier)
    return last.name, last.code


def test_a_spare_repository_goes_through_a_round_and_a_failed_step_is_named(
    cli, world, github, repo, monkeypatch
):
    def start_run():
        if repo.pulls[-1].branch.endswith("/gate"):
            github.add_run(repo, repo.pulls[-1].head, conclusion="action_required")

    def run_the_workflow():
        pull, work = repo.pulls[-2], world.folder / f"run-{len(repo.runs)}"
        work.mkdir()
        git(work, "clone", f"--branch={pull.branch}", pull.source.folder, "entry")
        text = (work / "entry" / WORKFLOW_FILE).read_text()
        cli(world.stranger, *shlex.split(re.search("bin/launchpad (.*)", text)[1]), cwd=work)
        repo.runs.pop()
        github.add_run(repo, pull.head, (work / TRANSCRIPT).read_bytes())

    approval = "POST /actions/runs/{run_id}/approve"
    github.after |= {"POST /pulls": start_run, approval: run_the_workflow}
    github.deliveries = [(repo, 202, "OK")]
    monkeypatch.setattr(trial, "POLL_SECONDS", 0)
    found = list(doctor_trials.try_github(repo.full_name))
    assert [each.is_healthy for each in found] == [True] * 8, found
    assert [(each.state, each.merged) for each in repo.pulls] == [
        ("closed", False),
        ("closed", True),
    ]
    assert git(repo.folder, "diff", "--name-only", "main~", "main") == "hotpod-trial.txt"

    github.deliveries.insert(0, (repo, 403, "Invalid HTTP Response: 403"))
    assert last_step(repo.full_name) == ("GitHub webhook", "webhook_failed")
    github.after[approval] = lambda: repo.runs[-1].update(status="completed", conclusion="failure")
    assert last_step(repo.full_name) == ("GitHub Actions", "run_failed")
    github.permissions["pull_requests"] = "read"
    assert last_step(repo.full_name) == ("GitHub pull requests", "github_refused")
    repo.has_app = False
    assert last_step(repo.full_name) == ("GitHub repository", "app_not_installed")
    world.creator.post("pods", github=repo.full_name).ok()
    assert last_step(repo.full_name) == ("GitHub repository", "repository_taken")


def test_each_relay_is_tried_and_a_file_is_locked_and_opened(settings, beacon):
    settings.DRAND_CHAIN = chain = beacon.chain
    settings.DRAND_RELAYS = [wrong := f"{beacon.url}/elsewhere", beacon.url]
    just_before = chain.time_of(chain.latest_round(datetime.now(UTC))).timestamp() - 0.9
    with time_machine.travel(just_before):
        found = {each.name: each.is_healthy for each in doctor_trials.try_drand()}
    assert found == {
        f"drand relay {wrong}": False,
        f"drand relay {beacon.url}": True,
        "drand timelock": True,
    }


def test_the_image_is_tried_until_a_step_fails(container, monkeypatch):  # noqa: F811
    monkeypatch.setattr(doctor_trials, "DEFAULT_IMAGE", container.name)
    found = list(doctor_trials.try_image())
    assert [each.is_healthy for each in found] == [True] * 5, found
    assert found[2].detail == "an entry runs as user 1000"
    monkeypatch.setattr(doctor_trials, "DEFAULT_IMAGE", f"sha256:{'0' * 64}")
    found = [(each.name, each.code) for each in doctor_trials.try_image()]
    assert found == [("image engine", ""), ("image pull", "no_image")]
