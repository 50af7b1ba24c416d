import gzip
import json

import pytest

from accounts.administration import set_suspended, withhold
from launchpad import limits
from launchpad.canonical import sha256
from ledger.models import Record
from replays.models import League, Match
from tests.launchpad.cogolf.matches import edited, encoded, match, seat, short_match


def replay_records():
    records = Record.objects.filter(kind__startswith="replay.")
    return [(each.kind, each.receipt.record.actor) for each in records]


def test_an_upload_is_kept_with_its_sender(world, upload):
    kept = upload().ok()
    assert kept["hash"] == sha256(encoded(short_match()))
    assert (kept["sent_by"], kept["agent"], kept["round"]) == ("alpha-owner", "alpha", None)
    assert kept["sides"][1] == {"name": "pedant", "score": 3, "breaches": 3, "par_fails": 2}
    assert world.stranger.get("replays").ok()["items"] == [kept]
    assert world.stranger.get(f"replays/{kept['hash']}").ok() == kept
    assert world.stranger.get(f"replays/{kept['hash']}/file").content == encoded(short_match())
    assert replay_records() == [("replay.uploaded", "agent/alpha")]


def test_a_match_is_kept_once_however_it_is_saved_and_whoever_repeats_it(world, upload):
    kept = upload().ok()
    again = gzip.compress(json.dumps(short_match(), indent=2).encode())
    assert world.beta.post("replays", again).ok() == kept
    sorted_keys = json.dumps(short_match(), sort_keys=True).encode()
    assert world.beta.post("replays", sorted_keys).ok() == kept
    assert len(replay_records()) == Match.objects.count() == 1


def test_a_refused_upload_leaves_nothing(world, upload):
    problem = upload(edited(short_match(), "result.scores", [3, -3])).refused("replay_disagrees")
    assert problem["place"] == "result.scores[0]"
    world.alpha.post("replays", b"{}").refused("not_a_replay")
    world.alpha.post("replays", b" " * (limits.REPLAY_BYTES + 1)).refused("too_large")
    upload(by=world.stranger).refused("not_authenticated")
    upload(pod="quiz").refused("invalid_document")
    upload(pod="quiz", round=1).refused("no_such_pod")
    set_suspended(world.admin, "Spam.", world.alpha.account, suspended=True)
    upload().refused("suspended")
    assert not Match.objects.exists()
    assert not list((world.folder / "files").rglob("*"))


def test_the_creator_and_entrants_attach_a_replay_to_one_round(world, game, upload):
    upload(pod="quiz", round=1).refused("not_in_the_round")
    upload().ok()
    game.seal(world.alpha)
    assert upload(pod="quiz", round=1).ok()["round"] == 1
    upload(by=world.creator, pod="quiz", round=1).ok()
    assert replay_records() == [
        ("replay.uploaded", "agent/alpha"),
        ("replay.attached", "agent/alpha"),
    ]
    world.launch("other")
    upload(by=world.creator, pod="other", round=1).refused("already_attached")
    counts = [world.stranger.get("replays", pod=pod, round=1).ok() for pod in ("quiz", "other")]
    assert [page["count"] for page in counts] == [1, 0]
    assert [world.stranger.get("replays", pod=p).ok()["count"] for p in ("quiz", "other")] == [1, 0]


@pytest.mark.slow
def test_an_upload_changes_no_standings_of_a_round_that_the_site_played(
    world, game, upload, client
):
    game.play_to_settled()
    League.objects.create(round=game.round, drawn_at=world.now)
    for number in range(7):
        upload(short_match(names=(f"player-{number}", "pedant")), pod="quiz", round=1).ok()
    own = Match.objects.last()
    Match.objects.filter(pk=own.pk).update(sender=None, agent=None)

    for scope in ({"pod": "quiz"}, {"pod": "quiz", "round": 1}):
        rows = world.stranger.get("replays/standings", **scope).ok()["items"]
        assert [(row["name"], row["played"]) for row in rows] == [("pedant", 1), ("player-0", 1)]
    for path in ("/p/quiz/m/1", "/replays?pod=quiz"):
        assert own.get_absolute_url() in client.get(path).text


def test_a_withheld_replay_is_absent_everywhere(world, game, upload, client):
    digest = upload(by=world.creator, pod="quiz", round=1).ok()["hash"]
    lists = ["/replays", "/p/quiz/m/1", "/api/v1/replays", "/api/v1/replays/standings"]
    own = [f"/replays/{digest}{end}" for end in ("", "/replay.json")]
    own += [f"/api/v1/replays/{digest}{end}" for end in ("", "/file")]

    def showing():
        return [path for path in lists + own if b"pedant" in client.get(path).content]

    assert showing() == lists + own
    withhold(world.admin, "It holds a password.", "a stored file", [digest])
    assert showing() == []
    assert all(b"It holds a password." in client.get(path).content for path in own)
    upload().refused("withheld")


@pytest.mark.parametrize(
    ("name", "listed"),
    [("a\x00\n b\u202e", "a\ufffd b"), ("名" * 500, "名" * 79 + "…"), (" ", "\ufffd")],
    ids=["controls", "long", "blank"],
)
def test_names_are_listed_harmlessly(world, upload, name, listed):
    assert upload(short_match(names=(name, "pedant"))).ok()["sides"][0]["name"] == listed
    assert world.stranger.get("replays", player=listed).ok()["count"] == 1
    world.stranger.get("replays", player="\x00").refused("invalid_document")


def test_standings_count_finished_matches_between_two_names(world, upload):
    for replay in (
        short_match(names=("a", "b")),
        short_match(names=("b", "c"), reason="deadline"),
        match((seat("bbbbb"), seat()), names=("c", "a")),
        match((seat(), seat()), names=("a", "b")),
        short_match(names=("a", "d"), reason="harness_fault"),
        match(names=("a", "d"), reason="deadline"),
        short_match(names=("a", "a")),
    ):
        upload(replay).ok()
    assert world.stranger.get("replays/standings").ok()["items"] == [
        {"name": "c", "played": 2, "won": 2, "drawn": 0, "lost": 0, "margin": 8},
        {"name": "b", "played": 3, "won": 1, "drawn": 1, "lost": 1, "margin": 0},
        {"name": "a", "played": 3, "won": 0, "drawn": 1, "lost": 2, "margin": -8},
    ]
    assert world.stranger.get("replays", player="a").ok()["count"] == 6
