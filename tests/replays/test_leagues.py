"""A cogolf round: workers play its entries, and judges see the results before anyone else."""

import io
import json
from datetime import timedelta

import pytest

from accounts.administration import withhold
from hotpod.clock.steps import due_steps, perform_step
from launchpad.cogolf.reading import read_replay, read_replay_file
from launchpad.errors import MachineFault
from launchpad.verify import Disproved, verify_evidence
from replays import pairings
from replays.leagues import LONGEST_WAIT
from replays.models import Match, Pairing
from rounds.models import Brief
from tests.launchpad.cogolf.matches import encoded, short_match
from tests.support.world import every_row
from tests.verify.forgery import Forgery, evidence_of

BRIEF = "Write a player.\n\n```cogolf\nrun: python3 -S player.py\nholes: 1\n```"
PAGE = "/p/quiz/m/1"

# Without a test of its own, it loses every hole by its par fails. One that ends gets the baseline.
IDLE = {"player.py": """print('{"hole": 1, "impl": ""}'); input()"""}
ABSENT = {"player.py": ""}


@pytest.fixture
def game(world):
    game = world.launch(brief=BRIEF)
    world.start_house_engine()
    game.seal(world.alpha, IDLE)
    game.seal(world.beta, ABSENT)
    return game


def draw(world, game):
    """Everything up to the first match, as on a site with no worker for the gate's queue."""
    world.jump(game.deadlines.build, seconds=3, clock=False)
    perform_all_but_matches(world)


def perform_all_but_matches(world):
    while due := [step for step in due_steps(world.now, world.now) if step[0] != "play_matches"]:
        perform_step(*min(due))


def league(world, game):
    return world.stranger.get(f"{game.path}/league").ok()


@pytest.mark.slow
@pytest.mark.rule("4.5")
def test_results_are_blind_until_judging_is_over_and_rank_nobody(
    cli, world, game, client, tmp_path
):
    game.seal(world.gamma, attests="fail")
    judge = world.judge("judge")
    game.pass_deadline("build")
    labels = {agent: entry["label"] for agent, entry in game.packet(judge).items()}
    idle, absent = labels["alpha"], labels["beta"]

    packet = judge.get(f"{game.path}/packet")
    rows = [(row["name"], row["won"], row["fallbacks"]) for row in packet.ok()["league"]["table"]]
    seats = [match["players"] for match in packet.ok()["league"]["matches"]]
    assert rows == [(absent, 2, 2), (idle, 0, 0)]
    assert seats == sorted([[idle, absent], [absent, idle]])

    assert cli(judge, "judge", "fetch", "quiz", "--dir", "packet").code == 0
    replay, content = read_replay_file(tmp_path / "packet" / "matches" / f"{idle}-{absent}.json")
    brief = (tmp_path / "packet" / "brief.md").read_text()
    assert replay.names == [f"Entry {idle}", f"Entry {absent}"]
    assert f"| {absent} | 2 | 0 | 0 |" in brief

    watched = f"{PAGE}/judge/{idle}/against/{absent}"
    assert client.get(watched).status_code == 302
    assert world.alpha.get(f"{game.path}/packet/{idle}/against/{absent}").status == 403
    client.force_login(judge.account)
    pane = client.get(f"{PAGE}/judge/{idle}/matches").text
    assert f"#replay={watched}" in pane
    assert client.get(watched).content == content
    for name in ("alpha", "beta"):
        assert name not in packet.content.decode() + content.decode() + brief + pane

    assert league(world, game) == {
        "planned": 2,
        "waiting": 0,
        "note": "",
        "table": [],
        "matches": [],
    }
    assert not Match.objects.exists()
    world.alpha.post("replays", encoded(short_match()), pod="quiz", round=1).ok()
    page = client.get(PAGE).text
    assert "once judging is over" in page
    assert "match-card" not in page

    game.judge(judge, alpha=[9, 9], beta=[5, 5], gamma="fail")
    assert [row["name"] for row in league(world, game)["table"]] == ["beta", "alpha"]
    assert [game.entries[agent]["judges_place"] for agent in ("alpha", "beta")] == [1, 2]
    published = Match.objects.filter(sender=None)
    assert {str(match) for match in published} == {"alpha vs beta", "beta vs alpha"}
    page = client.get(PAGE).text
    for match in published:
        assert match.get_absolute_url() in page
        assert " vs ".join(read_replay(client.get(match.file_path).content).replay.names) == str(
            match
        )
    assert "2–0–0" in page
    client.cookies["spoilers"] = "off"
    assert "2–0–0" not in client.get(PAGE).text

    before = every_row()
    for step in ("draw_league", "play_matches", "publish_matches"):
        perform_step(step, game.round.pk)
    assert every_row() == before

    game.act("pick").ok()
    verify_table_against_replays(world, game)

    assert league(world, game)["note"] == ""
    withhold(world.admin, "A reason.", "a replay", [Pairing.objects.first().match.replay])
    report = verify_evidence(io.BytesIO(evidence_of(game)))
    assert [row.played for row in report.league] == [1, 1]
    assert "Why the table lacks 1 match" in "".join(report.not_proved)
    assert "withheld 1 of them, which the table does not count" in client.get(PAGE).text
    withhold(world.admin, "A reason.", "an entry", [game.round.entries.first().bundle])
    assert league(world, game)["table"] == []
    assert "withheld 2 of them" in league(world, game)["note"]
    assert list(Match.objects.public().filter(sender=None)) == []


def verify_table_against_replays(world, game):
    evidence = evidence_of(game)
    assert verify_evidence(io.BytesIO(evidence)).as_json()["league"] == league(world, game)["table"]

    pairing = Pairing.objects.first()
    Pairing.objects.filter(pk=pairing.pk).update(scores=pairing.scores[::-1])
    with pytest.raises(Disproved, match="The table of matches: the site says"):
        verify_evidence(io.BytesIO(evidence_of(game)))
    pairing.save()

    forgery, digest = Forgery(evidence), pairing.match.replay
    replay = json.loads(forgery.take_file(digest))
    replay["result"]["scores"].reverse()
    replays = forgery.manifest["league"]["replays"]
    replays[replays.index(digest)] = changed = forgery.put_file(json.dumps(replay).encode())
    with pytest.raises(Disproved, match="is not one that the site played"):
        verify_evidence(forgery.signed())
    forgery.data("replay.played", replay=digest)["replay"] = changed
    with pytest.raises(Disproved, match=r"disagrees with itself at result\.scores"):
        verify_evidence(forgery.signed())


@pytest.mark.slow
def test_a_killed_worker_loses_one_match_and_judges_wait_only_so_long(world, game, monkeypatch):
    draw(world, game)
    played, play = [], pairings._play

    def killed_in_the_second(round, pairing):
        played.append(pairing.pk)
        if len(played) == 2:
            raise KeyboardInterrupt
        return play(round, pairing)

    monkeypatch.setattr(pairings, "_play", killed_in_the_second)
    with pytest.raises(KeyboardInterrupt):
        perform_step("play_matches", game.round.pk)
    world.jump(world.now + LONGEST_WAIT - timedelta(seconds=1), clock=False)
    perform_all_but_matches(world)
    assert (game.phase, league(world, game)["waiting"]) == ("revealed", 1)
    world.jump(seconds=1, clock=False)
    perform_all_but_matches(world)
    assert game.phase == "judging"

    perform_step("play_matches", game.round.pk)
    assert (league(world, game)["waiting"], played[2:]) == (0, played[1:2])


@pytest.mark.slow
def test_results_stay_hidden_while_the_round_can_go_back_to_its_judges(world, game):
    world.judge("judge")
    draw(world, game)
    Pairing.objects.update(state="played", scores=[1, -1], fallbacks=[0, 0])
    world.run_clock()
    for agent in ("alpha", "beta"):
        game.actions_ran(agent, "pass")
    game.pass_deadline("judges")
    assert (game.phase, league(world, game)["table"]) == ("ranking_alone", [])


def test_a_broken_machine_gives_up_and_counts_against_nobody(world, game, monkeypatch, tmp_path):
    draw(world, game)
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none")
    type(game.round).objects.update(runner=f"example.invalid/runner@sha256:{'0' * 64}")
    for _ in range(2 * pairings.ATTEMPTS):
        with pytest.raises(MachineFault):
            perform_step("play_matches", game.round.pk)
    world.run_clock()

    assert game.phase == "judging"
    assert "machine could not play" in league(world, game)["note"]
    assert set(Pairing.objects.values_list("state", flat=True)) == {"abandoned"}


@pytest.mark.slow
@pytest.mark.parametrize("why", ["runs no entries", "withheld", "run: Field required"])
def test_a_round_goes_on_without_matches_that_cannot_be_played(world, game, client, why):
    if why == "run: Field required":
        Brief.objects.update(text="```cogolf\n```")
    draw(world, game)
    if why == "withheld":
        withhold(world.admin, "A reason.", "an entry", [game.round.entries.first().bundle])
    world.switch(house_engine=why != "runs no entries")
    world.judge("judge")
    world.run_clock()

    assert game.phase == "judging"
    assert why in client.get(PAGE).text
    assert "alpha" not in json.dumps(league(world, game))
