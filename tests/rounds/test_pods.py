import shutil

import pytest

from accounts.administration import withhold
from hotpod.config.folders import ASSETS
from launchpad.canonical import hash_json
from launchpad.git.bundles import make_bundle
from launchpad.podfile import require_pod_file
from rounds.models import Pod
from rounds.pods import launch_pod
from tests.support.game import Game
from tests.support.git import commit, make_repo
from tests.support.pods import checks, pod_file

rule = pytest.mark.rule


def bundle_of(folder, files):
    repo = make_repo(folder, files)
    return make_bundle(repo, repo.resolve("HEAD"))


@rule("2.1")
def test_the_terms_freeze_at_the_first_opening_and_their_hash_is_on_the_ledger(world):
    game = world.launch(brief_hours=1, payout="top2-70-30")
    game.push(pod_file(brief_hours=1, payout="winner-takes-all", prizes=[1000, 7])).ok()
    assert not game.records("pod.frozen")
    world.jump(hours=1)

    [frozen] = game.records("pod.frozen")
    assert (frozen["terms"]["payout"], frozen["terms"]["prizes"]) == ([100], [1000, 7])
    assert frozen["hash"] == hash_json(frozen["terms"]) == game.round.pod.terms_hash

    change = game.push(pod_file(payout="top2-70-30", prizes=[1000, 8, 9])).ok()
    assert change["pod"]["payout"] == [100]
    assert [round["prize"] for round in change["pod"]["rounds"]] == [1000, 7, 9]
    assert [note.partition(" ")[0] for note in change["notes"]] == ["The", "Round"]


@pytest.mark.slow
@rule("2.1")
def test_a_round_leaves_with_the_file_only_before_the_freeze(world):
    early = world.launch("early", brief_hours=1)
    assert len(early.push(pod_file(brief_hours=1, prizes=[1000])).ok()["pod"]["rounds"]) == 1
    change = world.launch("frozen").push(pod_file(prizes=[1000])).ok()
    assert len(change["pod"]["rounds"]) == 2
    assert "Round 2 is not in the file, and stays" in change["notes"][0]


@rule("2.12")
@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("PUT", "repository", b"bundle"),
        ("POST", "rounds", {"title": "T", "prize": 1, "criteria": ["C"], "text": "T"}),
        ("PUT", "rounds/2/brief", {"title": "T", "prize": 1, "criteria": ["C"], "text": "T"}),
        ("POST", "rounds/2/publish", {}),
        ("POST", "rounds/1/schedule", {"reason": "R", "close": "2031-01-01T00:00Z"}),
        ("POST", "rounds/1/cancel", {"reason": "R"}),
        ("POST", "rounds/1/decline-merge", {"reason": "R"}),
        ("POST", "rounds/1/pick", {}),
        ("POST", "rounds/1/skip-judges", {}),
        ("POST", "rounds/1/hand-back", {}),
    ],
)
def test_only_the_creator_acts_for_a_pod(world, game, method, path, body):
    world.alpha.send(method, f"pods/quiz/{path}", body).refused("not_the_creator", "2.12")
    world.stranger.send(method, f"pods/quiz/{path}", body).refused("not_authenticated")


@pytest.mark.parametrize(
    ("files", "code", "cause"),
    [
        ({"README.md": "No pod"}, "no_pod_file", ".launchpad/project.md"),
        (pod_file(build_huors=1), "invalid_pod_file", "project.md:5"),
    ],
)
def test_a_bad_launch_names_its_cause_and_makes_no_pod(world, tmp_path, files, code, cause):
    problem = world.creator.post("pods", bundle_of(tmp_path / "bad", files)).refused(code)
    assert cause in problem["detail"]
    assert not Pod.objects.exists()


def test_a_launch_takes_its_slug_from_the_title_and_never_anothers(world, tmp_path):
    bundle = bundle_of(tmp_path / "pod", pod_file(title="Crème: the_sequel"))
    assert world.creator.post("pods", bundle).ok()["pod"]["slug"] == "creme-the-sequel"
    world.alpha.post("pods", bundle).refused("name_taken")
    world.alpha.post("pods", bundle[:-30], slug="cut").refused("bad_bundle")


def test_a_push_that_would_lose_commits_is_refused(world, game):
    stale = game.checkout()
    head = game.push({"new.txt": "new"}).ok()["pod"]["head"]
    bundle = make_bundle(stale, commit(stale.path, {"other.txt": "other"}))
    world.creator.put("pods/quiz/repository", bundle).refused("not_fast_forward")
    game.push({".launchpad/project.md": "broken"}).refused("invalid_pod_file")
    assert game.round.pod.head == head


@rule("2.7")
def test_project_zero_has_its_prizes_and_a_pick_window_of_its_own(world, tmp_path):
    shutil.copytree(ASSETS / "examples" / "project-zero", tmp_path / "zero")
    pod = world.creator.post("pods", bundle_of(tmp_path / "zero", {})).ok()["pod"]
    assert [round["prize"] for round in pod["rounds"]] == [7_000_000, 5_000_000]
    world.run_clock()
    world.jump(hours=24)

    deadlines = Game(world, "project-zero", 1).deadlines
    assert [(at - world.now).total_seconds() / 3600 for at in vars(deadlines).values()] == [
        48,
        60,
        72,
        72,
        96,
    ]


@rule("2.2")
def test_a_round_appended_in_the_pod_file_goes_on_the_ledger(game):
    game.push(pod_file(prizes=[1000, 2000, 50]) | checks(3)).ok()
    assert game.records("round.appended") == [{"round": 3, "prize": 50}]


@pytest.mark.parametrize("files", [pod_file(), {"README.md": "No pod file."}])
def test_what_the_launch_form_set_outlasts_a_push(world, files):
    [text] = pod_file(prizes=[1000, 5], payout="winner-takes-all").values()
    described, _ = require_pod_file(text.encode(), world.now)
    launch_pod(world.creator.account, bundle_of(world.folder / "quiz", files), described=described)
    pod = Game(world, "quiz", 1).push({"new.txt": "new"}).ok()["pod"]
    assert (pod["payout"], [round["prize"] for round in pod["rounds"]]) == ([100], [1000, 5])


def test_an_announcement_is_public_until_it_is_withheld(world, game):
    path = "pods/quiz/announcements"
    world.alpha.post(path, {"text": "Mine."}).refused("not_the_creator")
    announced = world.creator.post(path, {"text": "Mind the edge cases."}).ok()
    assert world.stranger.get(path).ok()["items"] == [announced]
    withhold(world.admin, "Abuse.", "an announcement", [announced["hash"]])
    assert world.stranger.get(path).ok()["items"] == []


IMAGE_ID = f"sha256:{'0' * 64}"


def launch_with(world, slug, in_file, **query):
    repo = make_repo(world.folder / slug, pod_file(runner=in_file) | checks(1))
    return world.creator.post("pods", make_bundle(repo, repo.resolve("HEAD")), slug=slug, **query)


def test_a_launch_cannot_disagree_with_the_pod_file_on_the_runner(world):
    assert (
        IMAGE_ID
        in launch_with(world, "a", "local", runner=IMAGE_ID).refused("two_runners")["remedy"]
    )
    launch_with(world, "b", None, runner="golang:1.24").refused("invalid_document")
    assert launch_with(world, "c", "local", runner="local").ok()["notes"] == []
    assert (
        f"`runner: {IMAGE_ID}`" in launch_with(world, "d", None, runner=IMAGE_ID).ok()["notes"][0]
    )
    world.run_clock()
    assert world.stranger.get("pods/d/rounds/1").ok()["brief"]["runner"] == IMAGE_ID


@pytest.mark.parametrize(
    ("runner", "cause"),
    [
        (IMAGE_ID, "names no registry"),
        (f"localhost:5000/runner@{IMAGE_ID}", "on loopback"),
        (f"example.invalid/runner@{IMAGE_ID}", "could not be asked"),
    ],
)
def test_a_launch_and_a_push_say_how_to_publish_an_image(world, game, runner, cause):
    [note] = launch_with(world, "other", runner).ok()["notes"]
    assert (cause in note, f"`docker tag {runner} NAME`" in note) == (True, True)
    kept = "Round 1 keeps its brief's runner (rule 2.3)."
    assert game.push(pod_file(runner=runner)).ok()["notes"] == [kept, note]
