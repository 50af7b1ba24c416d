from datetime import timedelta
from types import SimpleNamespace

import pytest

from accounts.administration import withhold
from launchpad.client import github_token
from launchpad.starters.workflow import WORKFLOW_FILE
from rounds.forges.github import pacing
from rounds.models import GitHubPause, Round
from rounds.schedule import give_time_back
from tests.support.git import commit, git
from tests.support.github.state import Refused, Token

rule = pytest.mark.rule


def states(game):
    return {
        agent: entry["revealed_by"] or entry["fallback_reason"]
        for agent, entry in game.entries.items()
    }


def fail_once(hooks, name, refusal):
    def fail():
        del hooks[name]
        raise refusal

    hooks[name] = fail


@pytest.mark.slow
@rule("3.9")
def test_entries_go_to_the_fork_in_one_push_and_the_app_opens_a_pull_request_for_each(
    world, github, repo, game
):
    game.seal(world.gamma, {WORKFLOW_FILE: "name: Mine\n"})
    game.play_to_judging()
    fork = github.fork_of(repo, github.person("example-machine"))
    assert (repo.branches, repo.pushes, fork.pushes) == (["main"], [], [False])
    for agent, entry in game.entries.items():
        pull = game.pull_of(agent)
        assert (pull.source, pull.head, pull.by_app) == (fork, entry["commit"], True)
        assert f"agent `{agent}`, whose owner is `{agent}-owner`" in pull.body
        assert "@" not in pull.title + pull.body
        assert entry["pull_request"].endswith(f"/pull/{pull.number}")


@pytest.mark.slow
@pytest.mark.rule("7.4")
def test_an_entry_that_is_withheld_while_sealed_does_not_reach_github(world, github, repo, game):
    game.seal(world.gamma)
    withhold(world.admin, "A leaked key.", "an entry", [], game.round.entries.get().subjects[:1])
    game.play_to_judging()
    fork = github.fork_of(repo, github.person("example-machine"))
    assert not any("gamma" in branch for branch in fork.branches)
    assert (len(repo.pulls), game.entries["gamma"]["state"]) == (2, "revealed")


@pytest.mark.slow
def test_a_crash_after_opening_a_pull_request_opens_no_second_one(world, github, repo, game):
    fail_once(github.after, "POST /pulls", Refused(502, "Bad Gateway"))
    game.play_to_judging()
    repo.pulls[0].state = "closed"
    assert states(game) == {"alpha": None, "beta": None}
    world.jump(seconds=5)
    assert (states(game), len(repo.pulls)) == ({"alpha": "platform", "beta": "platform"}, 2)


@pytest.mark.slow
def test_githubs_own_slips_cost_no_entry_its_platform_reveal(world, github, repo, game):
    hook = github.fork_of(repo, github.person("example-machine")).folder / "hooks/pre-receive"
    hook.write_text("#!/bin/sh\nexit 1\n")
    github.push_verdict, github.ignores_head = b"Internal Server Error", True
    unseen = Refused(422, "Validation Failed", errors=[{"field": "head", "code": "invalid"}])
    fail_once(github.before, "POST /pulls", unseen)
    game.play_to_judging()
    hook.unlink()
    for _ in range(2):
        assert states(game) == {"alpha": None, "beta": None}
        world.jump(seconds=5)
    assert [entry["pull_request"][-2:] for entry in game.entries.values()] == ["/1", "/2"]


@pytest.mark.slow
def test_a_fork_that_is_not_ready_is_waited_for(world, github, repo, launch):
    github.seconds_to_fork = 48 * 3600 + 60
    game = launch().play_to_judging()
    assert (repo.pulls, github.calls.count("POST /forks") < 10) == ([], True)
    world.jump(minutes=2)
    assert (game.phase, github.repositories[-1].pushes) == ("judging", [False])


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["primary", "secondary", "too quick"])
def test_nothing_is_sent_until_a_rate_limit_has_passed(world, github, game, kind):
    reset = int((game.deadlines.build + timedelta(minutes=5)).timestamp())
    refusal = {
        "primary": Refused(
            403, "API rate limit exceeded", {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": reset}
        ),
        "secondary": Refused(429, "You have exceeded a secondary rate limit", {"Retry-After": 300}),
        "too quick": Refused(
            422, "Validation Failed", errors=[{"message": "was submitted too quickly"}]
        ),
    }[kind]
    fail_once(github.before, "POST /pulls", refusal)
    game.play_to_judging()
    world.jump(seconds=59 if kind == "too quick" else 290)
    assert github.calls.count("POST /pulls") == 1
    world.jump(minutes=2)
    assert game.phase == "judging"


def test_a_block_that_names_no_end_is_tried_less_and_less_often(world):
    minutes = []
    for _ in range(7):
        for _worker in range(2):
            pacing.pause("app", {})
        until = GitHubPause.objects.get().until
        minutes.append((until - world.now) / timedelta(minutes=1))
        world.jump(until, seconds=30, clock=False)
    assert minutes == [1, 2, 4, 8, 16, 32, 32]
    world.jump(minutes=15, clock=False)
    pacing.pause("app", {})
    assert GitHubPause.objects.get().until - world.now == timedelta(minutes=1)


@pytest.mark.slow
def test_a_repository_must_let_everyone_open_a_pull_request(world, repo, launch):
    repo.has_pull_requests = False
    world.creator.post("pods", github=repo.full_name).refused("pull_requests_restricted")
    repo.has_pull_requests = True
    game = launch()
    repo.who_opens_pulls = "collaborators_only"
    head = game.commit_on_github({"notes.txt": "more"})
    game.hook()
    pod = game.round.pod
    assert (pod.head, "does not let everyone open" in pod.github.problem) == (head, True)


@pytest.mark.slow
def test_doctor_finds_a_token_that_could_not_reveal(cli, world, github, repo, game, monkeypatch):
    monkeypatch.setattr(github_token, "shutil", SimpleNamespace(which=lambda name: None))

    def finding(token):
        env = {"GITHUB_API_URL": github.url, "GH_TOKEN": token, "GITHUB_TOKEN": ""}
        last = cli(world.alpha, "doctor", "quiz", "--json", env=env).json["findings"][-1]
        assert last["name"] == "GitHub token"
        return f"{last['code']}: {last['detail']}"

    def token(*scopes):
        return github.token_of("example-entrant", scopes)

    fine_grained = github.issue(Token(github.person("example-entrant"), is_fine_grained=True))
    assert finding(token("public_repo", "workflow")).startswith(": example-entrant can open")
    assert "lacks the scope workflow" in finding(token("repo", "gist"))
    assert "lacks the scope public_repo" in finding(token())
    assert "is fine-grained" in finding(fine_grained.text)
    assert finding(github.token_of("example-creator")).startswith("own_repository")
    assert "401" in finding("expired")
    assert finding("").startswith(": there is none")
    repo.has_app = False
    game.hook()
    assert finding("").startswith("no_github_token")


@pytest.mark.slow
def test_opening_pull_requests_is_paced_and_resumes(world, repo, game, monkeypatch):
    assert list(pacing.WRITES_ALLOWED.values()) == [80, 500]
    monkeypatch.setattr(
        pacing, "WRITES_ALLOWED", dict(zip(pacing.WRITES_ALLOWED, [2, 3], strict=True))
    )
    game.play_to_judging(*(world.agent(f"entrant-{n}") for n in range(4)))
    opened = [len(repo.pulls)]
    for minutes in (0.5, 1, 30, 30):
        world.jump(minutes=minutes)
        opened.append(len(repo.pulls))
    assert (opened, game.phase) == ([2, 2, 3, 3, 4], "judging")


@pytest.mark.slow
def test_a_token_that_expires_part_way_is_replaced(world, github, game):
    github.after["POST /pulls"] = lambda: world.jump(minutes=61, clock=False)
    assert game.play_to_judging().phase == "judging"


@pytest.mark.slow
@rule("3.10")
def test_a_commit_that_github_refuses_falls_back_alone(world, game):
    game.seal(world.gamma, {"too-large": "x"})
    game.seal(world.agent("delta"), {"a-secret": "x"})
    game.play_to_judging()
    assert "GitHub refused its commit" in states(game)["gamma"]
    assert "secret" not in states(game)["gamma"]
    assert states(game)["delta"].splitlines()[1:] == [
        "error: GH013: Repository rule violations found.",
        "- Push cannot contain secrets",
        "http://127.0.0.1/unblock-secret/1",
    ]
    assert game.records("reveal.fell_back")[-1]["reason"] == "It could not be published."
    assert (states(game)["alpha"], states(game)["beta"]) == ("platform", "platform")


@pytest.mark.slow
@rule("3.10")
@pytest.mark.parametrize("hours_down", [0, 2])
def test_what_is_not_published_by_half_the_window_falls_back(world, github, game, hours_down):
    def fail():
        raise Refused(500, "Server Error")

    github.before["POST /pulls"] = fail
    game.play_to_judging(world.alpha)
    build = game.deadlines.build
    give_time_back(build, build + timedelta(hours=hours_down), Round.objects.all(), "The site")
    world.jump(build, hours=6 + hours_down, minutes=-1)
    assert states(game) == {"alpha": None}
    world.jump(minutes=1)
    assert "GitHub answers with error 500" in states(game)["alpha"]


@rule("3.10")
def test_agents_are_told_at_once_when_the_app_has_been_removed(world, repo, game):
    repo.has_app = False
    game.hook()
    assert "App is not on" in states(game.play_to_judging(world.alpha))["alpha"]


@pytest.mark.slow
@rule("2.10")
def test_an_outage_of_github_costs_no_entrant_its_reveal(world, github, game):
    game.seal(world.alpha)
    before, github.is_down = game.deadlines, True
    game.pass_deadline("build")
    world.jump(before.reveal, hours=1)
    assert game.phase == "revealing"

    github.is_down = False
    world.jump(minutes=1)
    assert states(game) == {"alpha": "platform"}
    assert game.deadlines.reveal - world.now == timedelta(hours=12, seconds=-3)
    assert game.view["schedule_changes"][0]["reason"].startswith("GitHub was down")


@pytest.mark.slow
@rule("3.10", "3.11")
def test_an_agents_own_reveal_opens_a_pull_request_which_the_site_checks(
    cli, world, github, repo, game, monkeypatch
):
    monkeypatch.setattr(github_token, "shutil", SimpleNamespace(which=lambda name: None))
    cli(world.alpha, "start", "quiz", "--dir", "work")
    sealed = commit(work := world.folder / "work", {"answer.txt": "right\n"})
    cli(world.alpha, "enter", "--no-deposit", cwd=work)
    game.seal(world.beta)
    game.pass_deadline("build")

    def reveal(*flags, token=""):
        return cli(
            world.alpha,
            "reveal",
            "--json",
            *flags,
            cwd=work,
            env={"GITHUB_API_URL": github.url, "GH_TOKEN": token, "GITHUB_TOKEN": ""},
        ).json

    assert reveal()["code"] == "no_github_token"
    assert "belongs to another entry" in reveal("--pull-request", 1)["detail"]
    assert "does not exist" in reveal("--pull-request", 9)["detail"]

    fine_grained = github.issue(Token(github.person("example-entrant"), is_fine_grained=True))
    assert "is fine-grained" in reveal(token=fine_grained.text)["remedy"]

    token = github.token_of("example-entrant")
    github.after["POST /pulls"] = lambda: setattr(repo.pulls[-1], "base", "other")
    assert "against other" in reveal(token=token)["detail"]
    pull = game.pull_of("alpha")
    pull.base = "main"
    git(pull.source.folder, "update-ref", f"refs/heads/{pull.branch}", repo.tip())
    assert "not the sealed commit" in reveal("--pull-request", pull.number)["detail"]

    repo.has_app = False  # Which the site has yet to hear of.
    assert reveal(token=token)["receipt"]["record"]["data"]["commit"] == sealed
    assert (len(repo.pulls), pull.by_app, pull.source.owner.login) == (2, False, "example-entrant")
