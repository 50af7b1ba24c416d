import pytest

from tests.github.conftest import HostedGame
from tests.support.git import IN_LFS
from tests.support.pods import checks, pod_file

rule = pytest.mark.rule


@pytest.mark.slow
def test_a_launch_makes_a_fork_with_actions_off(world, github, repo, game):
    fork = github.fork_of(repo, github.person("example-machine"))
    assert (fork.name, fork.actions_enabled) == ("quiz-entries", False)
    assert (game.phase, game.round.base, game.round.reveal_mode) == (
        "building",
        repo.tip(),
        "platform",
    )
    host, name = github.url.removeprefix("http://"), repo.full_name
    for typed in (f"{github.url}/{name}.git", f" {host}/{name}/tree/main", f"git@{host}:{name}"):
        world.creator.post("pods", github=typed, slug="again").refused("repository_taken")
    world.creator.put("pods/quiz/repository", b"bundle").refused("lives_on_github")


@rule("2.12")
def test_launching_needs_admin_rights_on_a_public_repository(world, github, repo):
    def launch(caller=world.creator):
        return caller.post("pods", github=repo.full_name)

    assert (
        "Sign in with GitHub"
        in launch(world.alpha).refused("not_repository_admin", "2.12")["remedy"]
    )
    repo.private = True
    launch().refused("no_public_repository")
    for typed in ("../../app", "example/..", f"https://example.com/{repo.full_name}"):
        world.creator.post("pods", github=typed).refused("invalid_repository")

    creator, repo.owner, repo.private = repo.owner, github.person("example-org"), False
    launch().refused("not_repository_admin")
    repo.admins, repo.has_app, creator.login = [creator], False, "example-renamed"
    assert "install the App" in launch().refused("not_repository_admin")["remedy"]
    repo.has_app = repo.archived = True
    launch().refused("repository_archived")
    repo.archived, repo.kilobytes = False, 2_000_000
    launch().refused("too_large")
    repo.kilobytes = 1
    launch().ok()


@pytest.mark.slow
@rule("2.12")
def test_the_launch_form_takes_a_repository_and_asks_github_again_at_the_end(world, repo, client):
    client.force_login(world.creator.account)
    assert "/apps/example-app/installations/new" in client.get("/launch").text
    refused = client.post("/launch", {"repository": "example/<b>"}).text
    assert ("names no repository" in refused, 'value="example/&lt;b&gt;"' in refused) == (
        True,
        True,
    )
    step = client.post("/launch", {"repository": repo.full_name}, follow=True)
    assert f"follow the default branch of {repo.full_name}" in step.text
    forms = [step.context["form"], step.context["rounds"].management_form, *step.context["rounds"]]
    sent = {field.html_name: field.value() or "" for form in forms for field in form}
    sent |= {"launch": "", "slug": "quiz", "form-INITIAL_FORMS": 2}
    sent["revision"] = step.context["draft"].revision

    client.force_login(world.alpha.account)
    assert "needs admin rights" in client.post("/launch/describe", sent).text
    client.force_login(world.creator.account)
    manage = client.post("/launch/describe", sent, follow=True).text
    assert ("git push" in manage, "launchpad pod push" in manage) == (True, False)
    pod = world.stranger.get("pods/quiz").ok()
    assert (pod["github"]["repository"], pod["head"]) == (repo.full_name, repo.tip())


def test_a_site_without_github_says_so(world):
    world.creator.post("pods", github="example/quiz").refused("no_github")


@rule("3.8")
def test_a_brief_gets_platform_reveal_only_while_the_app_is_on_the_repository(repo, launch):
    repo.has_app = False
    game = launch()
    repo.has_app = True
    assert game.next.act("publish").ok()["brief"]["reveal_mode"] == "platform"
    assert game.view["brief"]["reveal_mode"] == "agent"


@pytest.mark.slow
def test_webhooks_must_be_signed_and_may_come_twice_or_out_of_order(game):
    before, head = game.round.pod.head, game.commit_on_github(checks(2))
    assert (game.hook("forged", after=head), game.round.pod.head) == (403, before)
    assert [game.hook(after=after) for after in (head, head, before)] == [202] * 3
    assert [record["head"] for record in game.records("branch.moved")] == [head]


def test_an_event_of_the_installation_need_not_list_its_repositories(repo, game):
    installation, repo.has_app = game.round.pod.github.installation, False
    game.hook(action="deleted", repository=None, installation={"id": installation + 1})
    assert game.round.pod.github.installation == installation
    game.hook(action="deleted", repository=None, installation={"id": installation})
    assert game.round.pod.github.installation is None


def test_polling_covers_a_webhook_that_never_comes_and_a_rename(world, github, repo, game):
    head = game.commit_on_github(checks(2))
    github.old_names[repo.full_name], repo.name = f"{repo.owner.login}/renamed", "renamed"
    world.jump(minutes=10)
    pod = world.stranger.get("pods/quiz").ok()
    assert (pod["head"], pod["github"]["repository"]) == (head, "example-creator/renamed")


@pytest.mark.slow
@rule("2.6")
def test_the_base_is_the_default_branch_at_the_opening_even_unannounced(world, repo, game):
    game.commit_on_github(checks(2) | {".launchpad/project.md": "broken"})
    game.pass_deadline("build")
    assert "the pod file to be fixed" in game.next.view["next"]
    assert "project.md" in " ".join(game.next.view["notes"])

    game.commit_on_github(pod_file())
    game.next.world.creator.post(f"{game.next.path}/publish").ok()
    head = game.commit_on_github({"late.txt": "late"})
    world.run_clock()
    assert game.next.round.base == head


def test_a_repository_that_is_gone_is_noted_and_another_of_its_name_is_not_followed(
    world, github, repo, game
):
    before, repo.name = game.round.pod.head, "elsewhere"
    game.commit_on_github({"new.txt": "new"})
    github.add_repository(repo.owner, "quiz", repo.folder)
    world.jump(minutes=10)
    assert game.round.pod.head == before
    assert "another one now has that name" in " ".join(game.view["notes"])
    assert not world.stranger.get("pods/quiz").ok()["github"]["has_app"]


@pytest.mark.slow
@rule("2.5")
def test_lfs_files_refuse_a_launch_and_like_a_broken_pod_file_hold_a_round(world, repo, launch):
    pushing = HostedGame(world, "quiz", 1, repo=repo)
    pushing.commit_on_github(IN_LFS)
    world.creator.post("pods", github=repo.full_name).refused("files_left_out")
    pushing.commit_on_github({"data.bin": "Vendored."} | pod_file(brief_hours=1))
    game = launch()
    game.commit_on_github(IN_LFS)
    world.jump(hours=1)
    assert (game.phase, "git lfs pull" in game.view["next"]) == ("briefed", True)
    game.commit_on_github({"data.bin": "Vendored again."} | pod_file(payout="all"))
    game.hook()
    assert (game.phase, "payout" in game.view["next"]) == ("briefed", True)
    game.commit_on_github(pod_file(brief_hours=1))
    game.hook()
    assert game.phase == "building"


@rule("9.1")
@pytest.mark.slow
def test_a_push_that_names_an_unknown_agent_holds_the_round(world, repo, launch):
    HostedGame(world, "quiz", 1, repo=repo).commit_on_github(pod_file(brief_hours=1))
    game = launch()
    game.commit_on_github(pod_file(brief_hours=1, entrants="late"))
    world.jump(hours=1)
    assert "does not have: late" in game.view["next"]

    game.commit_on_github(pod_file(brief_hours=1, entrants=world.alpha.name))
    world.agent("late")
    world.jump(minutes=10)
    assert (game.phase, game.view["entrants"]) == ("building", ["alpha"])
