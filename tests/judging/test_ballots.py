import base64
import json
from urllib.parse import urlsplit

import pytest

from accounts.administration import withhold
from judging.labels import _label
from judging.models import Ballot
from launchpad import limits
from launchpad.canonical import hash_json

rule = pytest.mark.rule
MARKS = {"alpha": [9, 9], "beta": [5, 5]}


@pytest.fixture
def judge(world, game):
    judge = world.judge("judge")
    game.play_to_judging()
    return judge


@rule("4.6")
def test_the_site_derives_a_reruns_outcome_from_its_transcript(game, judge):
    packet = game.packet(judge)
    for outcome in ("fail", "differs", "no_run", "pass"):
        assert game.rerun(judge, packet["alpha"], outcome).ok() == {"outcome": outcome}
    for_beta = packet["beta"] | {"label": packet["alpha"]["label"]}
    game.rerun(judge, for_beta).refused("transcript_mismatch", "4.6")
    judge.put(f"{game.path}/packet/A/rerun", {}).refused("invalid_document")
    game.rerun(judge, packet["alpha"], artifacts={"../up": ""}).refused("invalid_document")
    assert game.packet(judge)["alpha"]["outcome"] == "pass"


@pytest.mark.slow
@rule("7.2")
def test_a_reruns_logs_and_artifacts_are_published_with_its_ballot(world, game, judge):
    ballot = game.ballot(judge, **MARKS)
    log = {"round": 1, "name": "round-1", "reason": "", "text": "all well"}
    picture = bytes(range(256))
    artifacts = {"round-1/shot.png": base64.b64encode(picture).decode()}
    game.rerun(judge, game.packet(judge)["alpha"], logs=[log], artifacts=artifacts).ok()
    judge.put(f"{game.path}/ballot", ballot).ok()
    world.run_clock()

    [rerun] = world.stranger.get(f"{game.path}/entries/alpha").ok()["reruns"]
    files = {
        name: world.stranger.get(url.partition("/api/v1/")[2]).content
        for name, url in rerun["files"].items()
    }
    assert json.loads(files["logs.json"]) == [log]
    assert files["artifacts/round-1/shot.png"] == picture


@pytest.mark.slow
@rule("4.7")
def test_an_invalid_ballot_names_its_fault_and_loses_nothing(game, judge):
    def refusal(ranking, **more):
        reply = judge.put(f"{game.path}/ballot", {"ranking": ranking, **more})
        assert reply.status == 422
        assert "re-runs are kept" in reply.json["remedy"]
        return reply.json["detail"]

    assert "has not been re-run" in refusal([])
    alpha, beta = game.ballot(judge, **MARKS)["ranking"]
    assert f"{beta['label']} passed, so rank it or give a reason" in refusal([alpha])
    assert "named twice" in refusal([alpha, beta, alpha])
    assert "no entry Z" in refusal([alpha, beta, beta | {"label": "Z"}])
    assert "1 scores for 2 criteria" in refusal([alpha | {"scores": [9]}, beta])
    for score in (0, 11, 5.5, "5", True, None):
        assert f"entry {alpha['label']}, criterion 2: give a score from 1 to 10" in refusal(
            [alpha | {"scores": [9, score]}, beta]
        )
    for works in (" ", "a\0b", "x" * (limits.FEEDBACK_CHARACTERS + 1)):
        assert f"entry {beta['label']}, works: " in refusal([alpha, beta | {"works": works}])
    assert "item 2 of ranking: " in refusal([alpha, 7])
    assert "entry B, reason: say why" in refusal([], left_out=[{"label": "B", "reason": ""}])
    assert "; and 10 more" in refusal([alpha | {"scores": [None] * 20}])
    assert "nothing_to_fix" in refusal([alpha | {"defects": []}, beta])
    assert "defect 1, expected: say what was expected" in refusal(
        [alpha | {"defects": [{"steps": "a", "observed": "b"}]}, beta]
    )
    game.rerun(judge, game.packet(judge)["beta"], "differs").ok()
    assert "cannot be ranked, as its re-run is differs" in refusal([alpha, beta])

    judge.put(
        f"{game.path}/ballot", {"ranking": [alpha | {"defects": [], "nothing_to_fix": True}]}
    ).ok()


@pytest.mark.slow
@rule("4.27", "4.8", "7.4")
def test_a_models_output_is_shown_as_text_and_only_with_its_ballot(world, game, judge, client):
    slow, ballot = world.judge("slow"), game.ballot(judge, **MARKS)
    output = {"model": "example-model", "brief_hash": "0" * 64, "text": "<b>zq-output</b>"}
    ballot["ranking"][0]["model_output"] = output
    path, entry_page = f"{game.path}/ballot", urlsplit(game.entries["alpha"]["url"]).path
    assert "marked automated" in judge.put(path, ballot).refused("invalid_document")["detail"]
    judge.put(path, ballot | {"automated": True}).refused("brief_mismatch", "4.27")
    output["brief_hash"] = game.view["brief"]["hash"]
    judge.put(path, ballot | {"automated": True}).ok()

    def shown():
        pages = client.get(entry_page).text, client.get(game.round.get_absolute_url()).text
        assert "<b>zq" not in "".join(pages)
        return [
            "&lt;b&gt;zq-output" in pages[0],
            f"{entry_page}#model-outputs" in pages[1],
            b"<b>zq-output" in world.stranger.get(f"{game.path}/entries/alpha").content,
        ]

    assert not any(shown())
    game.judge(slow, **MARKS)
    assert all(shown())
    withhold(world.admin, "Abuse.", "its words", [Ballot.objects.get(automated=True).hash])
    assert not any(shown())


@pytest.mark.slow
@rule("4.7", "4.11")
def test_an_entry_may_be_left_out_with_a_public_reason(world, game, judge):
    alpha, beta = game.ballot(judge, **MARKS)["ranking"]
    left_out = [{"label": beta["label"], "reason": "It does not start."}]
    judge.put(f"{game.path}/ballot", {"ranking": [alpha], "left_out": left_out}).ok()
    world.run_clock()
    entry = world.stranger.get(f"{game.path}/entries/beta").ok()
    assert (entry["status"], entry["feedback"][0]["left_out_reason"]) == (
        "unranked",
        "It does not start.",
    )


@rule("4.7", "4.8")
def test_a_sent_ballot_is_final_and_the_ledger_holds_its_salted_hash(world, game, judge):
    world.judge("slow")
    ballot, path = game.ballot(judge, **MARKS), f"{game.path}/ballot"
    sent = judge.put(path, ballot).ok()
    assert game.records("ballot.sent") == [
        {"round": 1, "judge": "judge", "house": False, "hash": hash_json(sent["ballot"])}
    ]
    assert len(bytes.fromhex(sent["ballot"]["salt"])) == 32

    assert judge.put(path, ballot).ok() == sent
    judge.put(path, {"ranking": ballot["ranking"][::-1]}).refused("ballot_final", "4.7")
    game.rerun(judge, game.packet(judge)["alpha"], "fail").refused("ballot_final", "4.7")


@rule("4.5")
def test_each_judge_has_an_order_of_its_own_that_stays_put(world, game):
    judges = world.judges(6)
    game.play_to_judging(*(world.agent(f"entrant-{n}") for n in range(5)))
    orders = [tuple(game.packet(judge)) for judge in judges]
    assert len(set(orders)) > 1
    assert tuple(game.packet(judges[0])) == orders[0]
    assert [_label(position) for position in (0, 25, 26, 27, 701, 702)] == [
        "A",
        "Z",
        "AA",
        "AB",
        "ZZ",
        "AAA",
    ]


@pytest.mark.slow
@rule("4.16")
def test_flags_from_most_judges_disqualify(world, game):
    first, second, third = world.judges()
    game.play_to_judging()
    game.judge(first, flagged=["alpha", "beta"], **MARKS)
    game.judge(second, flagged=["alpha"], **MARKS)
    game.judge(third, **MARKS)
    assert {agent: e["status"] for agent, e in game.entries.items()} == {
        "beta": "ranked",
        "alpha": "disqualified",
    }


@pytest.mark.slow
@rule("4.1")
def test_an_entry_that_attested_a_failure_cannot_pass_and_claimed_nothing(world, game):
    first, second = world.judges(2)
    game.seal(world.beta, attests="fail")
    game.play_to_judging(world.alpha)
    game.judge(first, alpha=[5, 5], beta="fail")
    game.judge(second, alpha=[5, 5], beta="fail")
    assert game.entries["beta"]["status"] == "not_passed"


@pytest.mark.slow
@rule("4.13", "4.14")
def test_only_the_first_actions_run_counts_and_none_after_the_ranking(world, game, judge):
    game.actions_ran("beta", "fail")
    game.actions_ran("beta", "pass")
    game.judge(judge, alpha="fail", beta="fail")
    game.actions_ran("alpha", "fail")
    game.act("pick").ok()
    assert {agent: e["status"] for agent, e in game.entries.items()} == {
        "alpha": "not_passed",
        "beta": "false_claim",
    }
    reruns = world.stranger.get(f"{game.path}/entries/alpha").ok()["reruns"]
    assert [(run["source"], run["after_ranking"]) for run in reruns] == [
        ("judge", False),
        ("actions", True),
    ]


@rule("4.7")
def test_a_judge_whose_machine_ran_nothing_cannot_put_every_entry_out(game, judge):
    ballot = game.ballot(judge, alpha="no_run", beta="no_run")
    judge.put(f"{game.path}/ballot", ballot).refused("nothing_was_run", "4.7")


@rule("2.3")
def test_the_weights_are_those_that_were_published(world, game, judge, monkeypatch):
    monkeypatch.setattr("launchpad.rulebook.case.weight_of", lambda criterion: 9)
    game.judge(judge, **MARKS)
    assert game.entries["alpha"]["judges_points"] == 2 * 9 + 9
