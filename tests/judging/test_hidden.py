"""Runs of the hidden checks: who makes them, who sees them, and what they cannot decide."""

import io
from zipfile import ZipFile

import pytest

from hotpod.operator.actions import ACTIONS
from judging import hidden
from judging.models import HiddenRun
from launchpad.errors import MachineFault
from launchpad.verify import verify_evidence
from rounds.withholding import decisions_in_force, restore
from tests.hotpod.pages.reading import ROUND, pages_of_quiz, source_of, text_of
from tests.support.hidden import THOROUGH, run_form, seal_hidden, send_runs

rule = pytest.mark.rule
MARKS = {"alpha": [9, 9], "beta": [5, 5]}


@pytest.fixture
def judging(world, game):
    seal_hidden(game)
    return game.play_to_judging()


def counts(entries):
    return {agent: e["hidden"] and e["hidden"]["passed"] for agent, e in entries.items()}


def all_that_is_shown(game, caller):
    paths = [game.path, f"{game.path}/entries/alpha", "pods/quiz/ledger"]
    pages = [source_of(page, caller.account) for page in pages_of_quiz()]
    return str([caller.get(path).content for path in paths] + pages)


@rule("8.5", "8.6", "8.7")
def test_a_judge_sees_its_own_runs_and_everyone_sees_those_on_ballots_once_judging_is_over(
    world, judging
):
    game, (first, second, third, fourth) = judging, world.judges(4)
    world.run_clock()
    send_runs(game, first, alpha=2)
    send_runs(game, first, alpha=0, beta=2)
    assert counts(game.packet(first)) == {"alpha": 0, "beta": 2}
    label = game.packet(first)["alpha"]["label"]
    pane = source_of(f"{ROUND}/judge/{label}/hidden", first.account)
    assert all(part in pane for part in ("0 of 2", "zq-explains", "&lt;i&gt;zq-secret", "run.sh"))
    assert "alpha" not in pane
    game.judge(first, **MARKS)
    entry = game.packet(first)["alpha"]
    late = first.put(f"{game.path}/packet/{label}/hidden", run_form(game, entry, 2))
    assert late.status == 409

    assert counts(game.packet(second)) == counts(game.entries) == {"alpha": None, "beta": None}
    assert "zq-" not in all_that_is_shown(game, world.creator)
    for judge, passed in ((second, 0), (third, 1), (fourth, 1)):
        send_runs(game, judge, alpha=passed, beta=2)
    game.judge(second, **MARKS)
    game.judge(third, **MARKS)
    fourth.post(f"{game.path}/decline").ok()
    world.run_clock()

    alpha = world.stranger.get(f"{game.path}/entries/alpha").ok()
    assert alpha["hidden"] == {"passed": 0, "total": 2, "disputed": True}
    assert [run["judge"] for run in alpha["hidden_runs"]] == ["judge-1", "judge-2", "judge-3"]
    assert "0 of 2 runs disagree" in text_of(ROUND)
    assert "zq-answers" in text_of(f"{ROUND}/e/alpha")
    assert "0 of 2" in text_of(f"{ROUND}/manage", world.creator.account)
    game.act("pick").ok()
    assert (alpha["status"], game.awards["alpha"]) == ("ranked", 600)


@rule("8.5")
def test_a_run_of_other_checks_or_of_another_commit_is_refused(world, judging):
    judge = world.judge("judge")
    entries = judging.packet(judge)
    path, form = (
        f"{judging.path}/packet/{entries['alpha']['label']}/hidden",
        run_form(judging, entries["alpha"], 1),
    )
    for wrong in ({"commitment": "0" * 64}, {"commit": entries["beta"]["commit"]}):
        judge.put(path, form | wrong).refused("hidden_run_mismatch", "8.5")
    assert world.alpha.put(path, form).status == 403


@rule("8.5", "8.6")
@pytest.mark.slow
def test_only_judges_and_the_creator_see_the_sites_runs_before_the_ranking(world, game):
    judge = world.judge("judge")
    seal_hidden(game)
    game.seal(world.alpha, THOROUGH)
    world.start_house_engine()
    game.play_to_judging(world.beta)

    assert counts(game.packet(judge)) == {"alpha": 2, "beta": 1}
    assert game.packet(judge)["beta"]["hidden"]["failed"] == ["zq-explains"]
    assert [set(ran) for ran in game.records("hidden.ran")] == [{"round", "agent", "hash"}] * 2
    assert counts(game.entries) == {"alpha": None, "beta": None}
    assert "zq-" not in all_that_is_shown(game, world.creator)
    send_runs(game, judge, beta=0)
    managed = text_of(f"{ROUND}/manage", world.creator.account)
    assert "alpha 2 of 2 No hidden test failed. beta 1 of 2 zq-explains These" in managed
    world.creator.put("me/judge", {"any_pod": True}).ok()
    world.run_clock()
    assert " of 2" not in text_of(f"{ROUND}/manage", world.creator.account)
    world.creator.post(f"{game.path}/decline").ok()
    assert "beta 1 of 2" in text_of(f"{ROUND}/manage", world.creator.account)
    assert counts(game.packet(judge)) == {"alpha": 2, "beta": 0}
    game.judge(judge, **MARKS)
    assert counts(game.entries) == {"alpha": 2, "beta": 1}


@pytest.mark.slow
def test_a_fault_of_the_sites_machine_holds_nothing_up_and_a_house_rerun_tries_again(
    world, game, monkeypatch
):
    def no_runner(name):
        raise MachineFault("no_engine", "There is no engine.")

    seal_hidden(game)
    world.start_house_engine()
    with monkeypatch.context() as patch:
        patch.setattr(hidden, "open_runner", no_runner)
        game.play_to_judging(world.alpha)
    assert (game.phase, game.records("hidden.ran")) == ("judging", [])
    game.act("skip-judges").ok()
    assert (game.phase, counts(game.entries)) == ("ranking_alone", {"alpha": 1})


@pytest.mark.slow
@rule("7.4")
@pytest.mark.parametrize("action", ["withhold-hidden", "withhold-entry"])
def test_withholding_takes_a_later_runs_names_and_log_and_leaves_the_count(world, judging, action):
    judge = world.judge("judge")
    form = ACTIONS[action]({"pod": "quiz", "round": 1, "agent": "alpha", "reason": "A leak."})
    assert form.is_valid()
    form.run(world.admin)
    send_runs(judging, judge, alpha=1)
    judging.judge(judge, **MARKS)
    assert "zq-" not in all_that_is_shown(judging, world.gamma)
    assert counts(judging.entries)["alpha"] == 1
    download = world.stranger.get(f"{judging.path}/hidden")
    assert (download.status == 409) == (action == "withhold-hidden")

    judging.act("pick").ok()
    evidence = io.BytesIO(world.stranger.get(f"{judging.path}/evidence").content)
    assert HiddenRun.objects.get().hash not in "".join(ZipFile(evidence).namelist())
    assert "A leak." in "".join(verify_evidence(evidence).warnings)
    restore(world.admin, "It was no leak.", decisions_in_force().get().index)
    assert "zq-" in all_that_is_shown(judging, world.gamma)
