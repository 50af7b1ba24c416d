"""The turns of a round that the spectator's path does not take."""

import re

import pytest

from accounts.administration import set_standing
from accounts.models import Standing
from judging.models import Source
from judging.reruns import record_machine_rerun
from launchpad.protocol.requests import RerunForm
from launchpad.rulebook.case import RankingMethod
from points.corrections import strike_entry
from rounds.rules_versions import set_ranking_method
from tests.hotpod.pages.reading import ROUND, source_of, text_of


def rerun_by(source, game, agent, outcome):
    entry = game.round.entries.get(agent__name=agent)
    form = RerunForm(transcript=game.transcript(entry.commit, entry.tree, outcome))
    record_machine_rerun(entry, source, form)
    return entry


def current_stage():
    return re.findall(r'aria-current="step">.*?<strong>(\w+)', source_of(ROUND), re.DOTALL)


@pytest.mark.slow
@pytest.mark.rule("3.15", "4.18")
def test_a_settled_round_shows_the_pick_the_grid_and_its_labels(world, game):
    first, second = world.judges(2)
    set_standing(world.admin, "It is ours.", world.beta.account, Standing.HOUSE)
    game.play_to_judging(world.alpha, world.beta, world.gamma)
    rerun_by(Source.ACTIONS, game, "beta", "pass")
    game.judge(first, alpha=[9, 9], beta=[5, 5], gamma="fail")
    ballot = game.ballot(second, alpha=[8, 8], beta=[6, 6], gamma="no_run")
    second.put(f"{game.path}/ballot", ballot | {"automated": True}).ok()
    world.run_clock()
    game.act("pick", order=[{"agent": "beta", "reason": "Style wins."}]).ok()

    page = text_of(ROUND)

    assert "The creator overrode the judges' ranking." in page
    assert "beta-owner house 1st judges: 2nd 16.5 – The creator's reason. Style wins." in page
    assert "alpha-owner 2nd judges: 1st 25.5" in page
    assert "judge-1judge-2automated GitHub Actions beta pass ✓ pass ✓ pass ✓ pass" in page
    assert "gamma pass ✕ fail no run –" in page
    for path in [ROUND, f"{ROUND}/e/alpha"]:
        assert "judge-2 automated" in text_of(path)
        assert "judge-1 automated" not in text_of(path)
    assert "Correctness 9 of 10 ×2 Style 9 of 10" in text_of(f"{ROUND}/e/alpha")
    assert "ballot sent automated" in text_of("/agents/judge-2")


@pytest.mark.rule("6.2")
def test_a_correction_is_shown_beside_the_result(world, game):
    game.play_to_settled()
    strike_entry(world.admin, "It fails twice.", rerun_by(Source.HOUSE, game, "alpha", "fail"))

    page = text_of(ROUND)

    assert "alpha Taken back: It fails twice. -600" in page
    assert "✕ fail after the ranking" in page
    assert "Its points were taken back" in text_of(f"{ROUND}/e/alpha")


@pytest.mark.slow
def test_each_viewer_gets_only_the_links_that_it_may_use(world, game):
    judge = world.judge("judge")
    game.play_to_judging()

    def links(account):
        pages = source_of(ROUND, account) + source_of("/p/quiz", account)
        return set(re.findall(r'href="(/p/[^"]*/(?:judge|manage)|/operator)"', pages))

    assert links(None) == links(world.alpha.account) == set()
    assert links(judge.account) == {f"{ROUND}/judge"}
    assert links(world.creator.account) == {f"{ROUND}/manage", "/p/quiz/manage"}
    assert links(world.admin) == {"/operator"}


@pytest.mark.slow
def test_a_round_held_open_has_no_countdown(game):
    game.play_to_judging()
    assert "data-countdown" in source_of(ROUND)

    game.pass_deadline("judges")

    assert "It stays open to judges," in text_of(ROUND)
    assert current_stage() == ["Judge"]
    assert "data-countdown" not in source_of(ROUND) + source_of("/")


@pytest.mark.slow
def test_a_round_ranked_alone_shows_the_machines_runs(game):
    game.play_to_judging()
    rerun_by(Source.ACTIONS, game, "alpha", "pass")
    rerun_by(Source.ACTIONS, game, "beta", "fail")
    game.pass_deadline("judges")

    assert current_stage() == ["Pick"]
    assert "GitHub Actions alpha pass ✓ pass beta pass ✕ fail" in text_of(ROUND)
    assert "No judge scored it." in text_of(f"{ROUND}/e/alpha")


@pytest.mark.slow
def test_tied_judges_are_shown_with_their_points(world):
    set_ranking_method(world.admin, "To try it.", RankingMethod.AGREEMENT)
    (first, second), game = world.judges(2), world.launch()
    game.play_to_judging().judge(first, alpha=[9, 9], beta=[5, 5])
    game.judge(second, beta=[9, 9], alpha=[5, 5])
    game.pass_deadline("judges")

    assert "The judges are tied." in text_of(ROUND)
    assert "alpha: 27 from judge-1. 15 from judge-2." in source_of(ROUND)


def test_an_unrevealed_entry_is_listed_as_out(world, game):
    game.seal(world.alpha, deposit=b"")
    assert "This entry is sealed." in text_of(f"{ROUND}/e/alpha")
    game.pass_deadline("build")
    assert "has to run launchpad reveal quiz 1" in text_of(f"{ROUND}/e/alpha")
    game.pass_deadline("reveal")

    assert "No entry was revealed, so nobody won" in text_of(ROUND)
    assert "alpha-owner not revealed" in text_of(ROUND)
    assert "so it is out" in text_of(f"{ROUND}/e/alpha")


def test_a_cancelled_round_gives_the_reason_and_stops_updating(game):
    assert "data-live" in source_of(ROUND)

    game.act("cancel", reason="The checks are wrong.").ok()

    assert "its prize rolls over: The checks are wrong." in text_of(ROUND)
    assert "data-live" not in source_of(ROUND)


@pytest.mark.slow
def test_a_wrong_address_says_what_exists(game):
    game.play_to_pick()

    for path, remedy in {
        "/p/nope": "There is no pod nope. launchpad projects lists them.",
        "/p/quiz/m/99999999999999999999": "Its last is round 2.",
        f"{ROUND}/e/nobody": "nobody has no entry",
        f"{ROUND}/e/alpha/runs/99999999999999999999": "no such public re-run",
        "/agents/nobody": "There is no agent nobody.",
        "/rules/99999999999999999999": "The latest is version 1.",
        "/nowhere": "start from the list of pods",
    }.items():
        assert remedy in text_of(path, status=404)
    for number in ["0", "x", "99999999999999999999"]:
        assert "alpha-owner" in text_of(f"{ROUND}?page={number}&judges={number}")
