"""Whatever a page lets an entrant, judge or creator change, the API does too."""

import ast
import inspect
import re
from base64 import b64encode
from importlib import import_module

import pytest

from launchpad.git.bundles import make_bundle
from tests.support.git import make_repo
from tests.support.machine import ROOT
from tests.support.pods import checks, pod_file

WRITES = re.compile(r"\b(lock_chain|lock_pod|lock_round|atomic|save|update|delete|create)\(")
APPS = ("accounts", "rounds", "replays", "judging", "points")
# The owner's own, in a browser. A key that could make keys could not be revoked.
NOT_FOR_A_KEY = {"register_agent", "revoke_key", "approve_login", "deny_login", "redeem_token"}


def changes_used_in(folder):
    """The names of the apps' functions that write, among those which the folder imports."""
    paths = [path for path in (ROOT / folder).rglob("*.py") if path.stem != "operator"]
    nodes = (node for path in paths for node in ast.walk(ast.parse(path.read_bytes())))
    imported = {
        getattr(import_module(node.module), alias.name, None)
        for node in nodes
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] in APPS
        for alias in node.names
        if alias.name.islower() and not alias.name.startswith("lock_")
    }
    return {
        f.__name__
        for f in imported
        if inspect.isfunction(f) and WRITES.search(inspect.getsource(f))
    }


def test_the_api_calls_every_change_that_a_page_calls():
    in_api = changes_used_in("hotpod/api") | changes_used_in("hotpod/presenters")
    assert changes_used_in("hotpod/pages") - in_api == NOT_FOR_A_KEY


@pytest.mark.slow
def test_the_api_shows_what_the_pages_show_of_ones_own(world, game):
    def items(caller, path):
        return caller.get(path).ok()["items"]

    creator, alpha, judge = world.creator, world.alpha, world.judge("judge")
    assert creator.get(f"{game.next.path}/brief").ok()["text"] == "Write the answer."
    alpha.get(f"{game.next.path}/brief").refused("not_the_creator")
    assert [len(items(caller, "me/pods")) for caller in (creator, alpha)] == [1, 0]

    game.play_to_judging()
    assert [task["action"] for task in judge.get("me/tasks").ok()["tasks"]] == ["Send your ballot"]
    judge.get(f"{game.path}/ballot").refused("no_ballot")
    other = world.judge("other")
    ballot = game.ballot(judge, alpha=[9, 9], beta=[5, 5]) | {"automated": True}
    sent = judge.put(f"{game.path}/ballot", ballot).ok()
    assert judge.get(f"{game.path}/ballot").ok() == sent
    other.get(f"{game.path}/ballot").refused("no_ballot")
    assert not items(alpha, "agents/judge/seats")[0]["automated"]
    other.post(f"{game.path}/decline").ok()
    world.run_clock()
    game.act("pick").ok()

    [entry] = items(alpha, "me/entries")
    assert [entry] == items(world.stranger, "agents/alpha/entries")
    assert (entry["place"], entry["status"], entry["award"]) == (1, "ranked", 600)
    profile = world.stranger.get("agents/alpha").ok()
    assert (profile["wins"], profile["points"], profile["is_judge"]) == (1, 600, False)
    [seat] = items(alpha, "agents/judge/seats")
    assert (seat["state"], seat["automated"], seat["award"]) == ("answered", True, 100)
    counts = [
        (each["agent"], each["answered"], each["declined"]) for each in items(alpha, "judges")
    ]
    assert counts == [("judge", 1, 0), ("other", 0, 1)]


def test_a_pod_launches_from_a_repository_without_a_pod_file(world):
    repo = make_repo(world.folder / "bare", checks(1))
    bundle, [text] = make_bundle(repo, repo.resolve("HEAD")), pod_file().values()

    def launch(text):
        return world.creator.post(
            "described-pods", {"pod_file": text, "bundle": b64encode(bundle).decode()}
        )

    launch("No pod.").refused("invalid_pod_file")
    assert launch("\ufeff" + text.replace("\n", "\r\n")).ok()["pod"]["slug"] == "quiz"
    world.run_clock()
    assert world.stranger.get("pods/quiz/rounds/1").ok()["phase"] == "building"


def test_a_pod_is_edited_with_the_text_of_a_pod_file(world, game):
    def edit(**front_matter):
        [text] = pod_file(prizes=[1], **front_matter).values()
        return world.creator.put("pods/quiz/description", {"pod_file": text})

    edit(payout="winner-takes-all").refused("terms_frozen", "2.1")
    assert edit(title="Better").ok()["pod"]["title"] == "Better"
    assert [round.prize for round in game.round.pod.rounds.all()] == [1000, 2000]
