import pytest

from tests.github.conftest import HostedGame
from tests.support.git import commit, git
from tests.support.github.state import Refused
from tests.support.pods import SUITE, checks

pytestmark = pytest.mark.slow

rule = pytest.mark.rule


def files_on_main(repo):
    return git(repo.folder, "ls-tree", "--name-only", "main").split()


@rule("2.8")
def test_the_sealed_commit_is_merged_whatever_was_pushed_since(repo, game):
    pull, checkout = game.play_to_pick().pull_of("alpha"), game.works["alpha"].checkout
    commit(checkout.path, {"smuggled.txt": "x"})
    git(pull.source.folder, "fetch", checkout.path, f"main:{pull.branch}")
    game.act("pick").ok()
    assert ("answer.txt" in files_on_main(repo), "smuggled.txt" in files_on_main(repo)) == (
        True,
        False,
    )
    assert (game.round.merge, pull.state) == ("merged", "closed")


def test_lost_answers_merge_and_comment_once(world, github, repo, game):
    def lose(name):
        del github.after[name]
        raise Refused(502, "Bad Gateway")

    game.play_to_pick().pull_of("beta").comments += ["One.", "Two.", "Three."]
    for name in ("PUT /pulls/{pull_number}/merge", "POST /issues/{issue_number}/comments"):
        github.after[name] = lambda name=name: lose(name)
    game.act("pick").ok()
    world.jump(minutes=1)
    assert (game.round.merge, git(repo.folder, "rev-list", "--merges", "--count", "main")) == (
        "merged",
        "1",
    )
    assert [len(game.pull_of(agent).comments) for agent in ("alpha", "beta")] == [1, 4]


@rule("2.8")
@pytest.mark.parametrize("ending", ["squashed", "declined"])
def test_a_winner_that_github_will_not_merge_stays_open_for_the_creator(
    world, github, game, client, ending
):
    github.permissions["contents"] = "read"
    pull = game.play_to_settled().pull_of("alpha")
    assert "GitHub refused" in game.view["next"]
    assert (pull.state, game.pull_of("beta").state) == ("open", "closed")
    client.force_login(world.creator.account)
    assert f'/pull/{pull.number}">its pull request' in client.get("/p/quiz/m/1/manage").text
    if ending == "squashed":
        pull.state, pull.merged = "closed", True
        game.hook()
    else:
        game.act("decline-merge", reason="No.").ok()
    assert (game.round.merge, pull.state) == (
        "merged" if ending == "squashed" else "declined",
        "closed",
    )


@rule("2.8")
@pytest.mark.parametrize("action", ["pick", "merge"])
def test_a_winner_that_changes_tests_is_merged_once_confirmed(world, repo, launch, action):
    files = checks(1, fromBase=["tests"]) | SUITE
    HostedGame(world, "quiz", 1, repo=repo).commit_on_github(files)
    game = launch().play_to_pick_with_tests()
    confirmation = world.creator.get(f"{game.path}/merge").ok()["confirmation"]
    game.act("pick", merge=confirmation if action == "pick" else None).ok()
    if action == "merge":
        assert game.pull_of("alpha").state == "open"
        game.act("merge", confirmation=confirmation).ok()
    assert (game.round.merge, game.pull_of("alpha").merged) == ("merged", True)
    assert git(repo.folder, "show", "main:tests/weak.txt") == "stronger"
