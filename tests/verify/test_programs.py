"""A failure with another interpreter is no false claim, on the site and in `verify` alike."""

import io
import json
import platform
import re

import pytest

from judging.models import Rerun
from launchpad.gate.runners.local import LocalRunner
from launchpad.sealing.opening import Opening
from launchpad.verify import Disproved, verify_evidence
from rounds.models import RulesVersion
from tests.hotpod.pages.reading import text_of
from tests.support.git import commit
from tests.support.pods import CHECK, checks
from tests.verify.forgery import Forgery, evidence_of, members_of

pytestmark = pytest.mark.rule("4.14")
NEW, OLD = {"python3": "3.99.1"}, {"python3": "3.11.2"}


def seal_with(game, programs):
    work = game.work(game.world.alpha)
    game.send_seal(game.world.alpha, work, game.lock(work.altered(programs=programs))).ok()


def play(game, attested, *reruns, actions=None):
    seal_with(game, attested)
    judges = [game.world.judge(f"judge-{number}") for number in range(len(reruns))]
    game.pass_deadline("build")
    if actions:
        game.actions_ran("alpha", actions)
    for judge, (outcome, programs) in zip(judges, reruns, strict=True):
        game.rerun(judge, game.packet(judge)["alpha"], outcome, programs=programs).ok()
        game.judge(judge, reruns=False, alpha=[5, 5] if outcome == "pass" else outcome)
    game.act("pick").ok()
    return evidence_of(game)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("attested", "reruns", "actions", "status"),
    [
        (NEW, [("fail", OLD), ("fail", OLD)], None, "not_passed"),
        (NEW, [("fail", NEW), ("fail", {})], "fail", "not_passed"),
        (NEW, [("fail", OLD), ("fail", OLD), ("pass", NEW)], None, "not_passed"),
        (NEW, [("fail", NEW), ("fail", NEW | {"make": "present"})], None, "false_claim"),
        ({}, [("fail", OLD), ("fail", {})], None, "false_claim"),
    ],
)
def test_only_failures_with_the_attested_programs_make_a_false_claim(
    game, attested, reruns, actions, status
):
    evidence = play(game, attested, *reruns, actions=actions)
    verify_evidence(io.BytesIO(evidence))
    assert game.entries["alpha"]["status"] == status
    assert (b"excused" in members_of(evidence)["tally.json"]) == (status == "not_passed")


def test_a_round_briefed_under_earlier_rules_keeps_them(game):
    rules = RulesVersion.objects.get()
    RulesVersion.objects.update(text=rules.text.partition("In the local runner, an entry")[0])
    assert not game.view["brief"]["compares_programs"]
    play(game, NEW, ("fail", OLD), ("fail", OLD))
    assert game.entries["alpha"]["status"] == "false_claim"


@pytest.mark.slow
def test_an_operator_cannot_drop_what_an_entry_attested(game):
    forgery = Forgery(play(game, NEW, ("fail", OLD), ("fail", OLD)))
    del forgery.data("entry.revealed")["programs"]
    with pytest.raises(Disproved, match="programs that alpha attested"):
        verify_evidence(forgery.signed())


@pytest.mark.slow
def test_verify_does_not_hold_its_own_interpreter_against_a_winner(world):
    game = world.launch(files=checks(1, "python3 -c 'import of_a_later_version' || exit\n" + CHECK))
    report = verify_evidence(io.BytesIO(play(game, NEW, ("pass", NEW))), rerun=True)
    assert "attested with (python3 3.99.1)" in json.dumps(report.as_json())


@pytest.mark.slow
def test_the_commands_state_their_interpreters(cli, world, monkeypatch):
    game = world.launch(files=checks(1, f"python3 -V\n{CHECK}"))
    folder = game.checkout()
    head = commit(folder.path, {"answer.txt": "wrong"})
    (passed := world.folder / "passed.json").write_bytes(
        game.transcript(head, folder.tree_id(head)).canonical()
    )
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(LocalRunner, "version_of", lambda *_: "Python 3.99.1")
        options = ["--transcript", passed, "--affiliation", "none"]
        assert cli(world.alpha, "enter", "quiz", 1, *options, cwd=folder.path).code == 0
    [saved] = world.folder.glob("home-of-alpha/**/opening")
    assert Opening.decode(saved.read_bytes()).header.programs == NEW
    judges = [world.judge("one"), world.judge("two")]
    game.pass_deadline("build")
    for judge in judges:
        cli(judge, "judge", "rerun", "quiz", 1, "--dir", world.folder / judge.name)
        game.judge(judge, reruns=False, alpha="fail")
    assert game.entries["alpha"]["status"] == "not_passed"
    page = text_of(f"/p/quiz/m/1/e/alpha/runs/{Rerun.objects.exclude(seat=None)[0].pk}")
    assert "does not count toward a false claim" in page
    assert re.findall(r"python3 ([\d.]+)", page)[:2] == ["3.99.1", platform.python_version()]
