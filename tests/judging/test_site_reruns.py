"""Pods whose judges may rely on the site's re-runs. The site's runs are real, in the sandbox."""

import io
import json

import pytest
from django.test import Client

from judging import site_reruns
from judging.models import Ballot, Rerun
from launchpad.protocol.requests import RerunForm
from launchpad.verify import verify_evidence
from launchpad.verify.report import Disproved
from ledger.models import Withheld
from rounds.models import RulesVersion
from tests.support.pods import pod_file
from tests.verify.forgery import Forgery, evidence_of

rule = pytest.mark.rule
SEAT = "/p/quiz/m/1/judge"
WRONG = {"answer.txt": "wrong"}


def outcomes(game, judge):
    return {agent: (e["outcome"], e["relied"]) for agent, e in game.packet(judge).items()}


def rely(game, judge, **scores):
    """Send a ballot with no re-run of the judge's own."""
    reply = judge.put(f"{game.path}/ballot", game.ballot(judge, reruns=False, **scores))
    game.world.run_clock()
    return reply


def browser_of(caller):
    client = Client()
    client.force_login(caller.account)
    return client


@pytest.mark.slow
@rule("4.28", "4.29", "4.30")
def test_a_round_in_which_most_judges_rely_on_the_site(world):
    world.start_house_engine()
    game, (first, second, doubter) = world.launch(reruns="site"), world.judges()
    assert game.round.pod.frozen_terms["site_reruns"] is game.view["site_reruns"] is True
    game.seal(world.alpha)
    game.seal(world.beta, WRONG)
    game.seal(world.gamma, WRONG | {"other.txt": ""}, deposit=b"")
    game.pass_deadline("build")
    assert (game.phase, Rerun.objects.count()) == ("revealing", 2)
    game.reveal(world.gamma).ok()
    world.run_clock()
    by_the_site = {"alpha": ("pass", True), "beta": ("fail", True), "gamma": ("fail", True)}
    assert outcomes(game, doubter) == by_the_site

    # A judge's own run takes the place of the site's, unless its machine was at fault.
    packet = game.packet(doubter)
    game.rerun(doubter, packet["alpha"], "no_run").ok()
    game.rerun(doubter, packet["gamma"], "fail").ok()
    assert outcomes(game, doubter) == by_the_site | {"gamma": ("fail", False)}
    rely(game, first, alpha=[9, 9], beta=[5, 5]).refused("invalid_ballot")
    for judge in (first, doubter):
        rely(game, judge, alpha=[9, 9]).ok()
    [run] = world.stranger.get(f"{game.path}/entries/gamma").ok()["reruns"]
    assert run["relied_on_by"] == []
    rely(game, second, alpha=[7, 7]).ok()

    status = {agent: entry["status"] for agent, entry in game.entries.items()}
    assert status == {"alpha": "ranked", "beta": "not_passed", "gamma": "false_claim"}
    runs = world.stranger.get(f"{game.path}/entries/gamma").ok()["reruns"]
    used = [(run["judge"], run["relied_on_by"]) for run in runs]
    assert used == [(None, ["judge-1", "judge-2"]), ("judge-3", [])]
    feedback = world.stranger.get(f"{game.path}/entries/alpha").ok()["feedback"]
    assert [said["relied"] for said in feedback] == [True] * 3
    assert Client().get("/p/quiz/m/1").text.count("used the site's<") == 8
    game.act("pick").ok()
    assert game.awards == {"alpha": 600} | dict.fromkeys(["judge-1", "judge-2", "judge-3"], 33)

    evidence = evidence_of(game)
    assert verify_evidence(io.BytesIO(evidence)).order == ["alpha"]
    passed_off = Forgery(evidence)
    passed_off.counted("judge-1")["reruns"]["beta"] = "fail"
    passed_off.counted("judge-1")["relied"].remove("beta")
    passed_off.recount()
    assert passed_off.data("round.ranked")["status"]["beta"] == "false_claim"
    with pytest.raises(Disproved, match="judge-1"):
        verify_evidence(passed_off.signed())
    unstated = Forgery(evidence)
    unstated.edit_ballot("judge-2", lambda ballot: ballot.pop("relied"))
    with pytest.raises(Disproved, match="re-runs that judge-2 relied on"):
        verify_evidence(unstated.signed())


@pytest.mark.slow
@rule("4.28", "4.29")
def test_a_site_that_is_off_then_at_fault_then_late(world, monkeypatch):
    game, (early, later) = world.launch(reruns="site"), world.judges(2)
    game.play_to_judging()
    page = browser_of(early)
    assert outcomes(game, early) == dict.fromkeys(["alpha", "beta"], (None, False))
    assert "has not been re-run" in rely(game, early).refused("invalid_ballot")["detail"]
    assert "This site's runs are switched off" in page.get(SEAT).text

    broken, real = {"alpha", "beta"}, site_reruns.run_by_the_house
    fault = RerunForm(no_run="The engine is missing.")
    monkeypatch.setattr(
        site_reruns, "run_by_the_house", lambda e: fault if e.agent.name in broken else real(e)
    )
    world.start_house_engine()
    world.run_clock()
    rely(game, early).refused("nothing_was_run")
    assert "could not run any of them" in page.get(SEAT).text
    tries = []
    for _ in range(4):
        world.jump(minutes=1)
        tries.append(Rerun.objects.filter(entry__agent__name="beta").count())
    assert tries == [2, 2, 3, 3]

    broken.remove("alpha")
    world.jump(minutes=3)
    assert outcomes(game, early) == {"alpha": ("pass", True), "beta": ("no_run", False)}
    beta = game.packet(early)["beta"]["label"]
    assert f"The site could not run entry {beta}" in page.get(f"{SEAT}/review").text
    rely(game, early, alpha=[5, 5]).ok()

    broken.clear()
    world.jump(minutes=8)
    assert outcomes(game, early)["beta"] == ("no_run", False)
    rely(game, later, beta=[9, 9], alpha=[5, 5]).ok()
    game.act("pick").ok()
    assert verify_evidence(io.BytesIO(evidence_of(game))).order == ["beta", "alpha"]


@pytest.mark.slow
@rule("4.28", "4.5", "7.4")
def test_a_withheld_entry_holds_no_ballot_back_and_is_not_named(world):
    game, judge = world.launch(reruns="site"), world.judge("judge")
    game.play_to_judging()
    withheld = Withheld.objects.create(subject="entry:quiz/1/beta", reason="beta leaked a key.")
    world.start_house_engine()
    world.run_clock()
    world.jump(minutes=5)
    assert outcomes(game, judge) == {"alpha": ("pass", True), "beta": ("no_run", False)}
    assert Rerun.objects.count() == 2
    pane = browser_of(judge).get(f"{SEAT}/{game.packet(judge)['beta']['label']}/tests").text
    assert "An admin has withheld" in pane
    assert "beta" not in pane

    withheld.delete()
    world.run_clock()
    assert outcomes(game, judge)["beta"] == ("pass", True)


@pytest.mark.slow
@rule("4.29")
def test_in_a_terminal_a_judge_relies_on_the_site_until_it_reruns(world, cli, tmp_path):
    world.start_house_engine()
    game, (relying, running) = world.launch(reruns="site"), world.judges(2)
    game.play_to_judging(world.alpha)
    assert outcomes(game, running) == {"alpha": ("pass", True)}
    assert cli(running, "judge", "rerun", "quiz", "1", "--dir", tmp_path / "own").code == 0
    assert outcomes(game, running) == {"alpha": ("pass", False)}

    packet = ("quiz", "1", "--dir", tmp_path / "relying")
    cli(relying, "judge", "fetch", *packet)
    ballot = game.ballot(relying, reruns=False, alpha=[5, 5])
    (tmp_path / "relying" / "ballot.json").write_text(json.dumps(ballot))
    sent = cli(relying, "judge", "send", *packet)
    assert sent.code == 0, sent.err
    assert Ballot.objects.get().relied_on.count() == 1


@pytest.mark.slow
@rule("2.1", "4.28")
def test_the_term_needs_rules_that_have_it_and_then_freezes(world):
    game = world.launch(brief_hours=1)
    text = RulesVersion.objects.get().text
    RulesVersion.objects.update(text=text.replace("may let judges rely", "say nothing"))
    relying = pod_file(brief_hours=1, reruns="site")
    game.push(relying).refused("rules_too_old")

    RulesVersion.objects.update(text=text)
    assert "this site runs no checks" in " ".join(game.push(relying).ok()["notes"])
    world.jump(hours=1)
    notes = game.push(pod_file(brief_hours=1, reruns="judges")).ok()["notes"]
    assert notes == ["Who re-runs the entries froze at the first opening (rule 2.1)."]
    assert game.round.pod.site_reruns


def test_a_pod_that_says_nothing_has_the_terms_that_it_always_had(game):
    assert game.round.pod.frozen_terms.keys() == {"payout", "pick", "seconds", "prizes"}
    assert not game.view["site_reruns"]
