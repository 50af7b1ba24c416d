"""A site that rewrites everything to agree is caught by what it signed before."""

import json

import pytest

from accounts.administration import withhold
from launchpad.errors import WrongUsage
from launchpad.verify import verify_evidence
from tests.verify.forgery import Forgery, evidence_of


@pytest.fixture
def verify(launchpad, tmp_path):
    def command(archive, *receipts):
        (tmp_path / "evidence.zip").write_bytes(archive.getvalue())
        for number, receipt in enumerate(receipts):
            # As an editor on Windows would save it.
            text = json.dumps(receipt, indent=2)
            (tmp_path / f"{number}.json").write_text(text, "utf-8-sig", newline="\r\n")
        flags = [f"--receipt={number}.json" for number in range(len(receipts))]
        return launchpad("verify", "evidence.zip", *flags, "--json")

    return command


def receipts_of(round, name):
    return [r.as_json() for r in round.receipts if r.record.actor == f"agent/{name}"]


def a_lowered_score(forgery):
    forgery.edit_ballot("judge-1", lambda b: b["form"]["ranking"][0].update(scores=[6, 6]))
    forgery.counted("judge-1")["ranking"][0]["scores"] = [6, 6]


def a_ballot_that_never_came(forgery):
    ballot = json.loads(forgery.take_file(forgery.drop("ballot.sent", judge="judge-2")["hash"]))
    for details in filter(None, (run.get("details") for run in ballot["reruns"].values())):
        forgery.take_file(details)
    forgery.data("judging.closed")["missed"].append("judge-2")
    forgery.case["ballots"].pop()


def a_seal_moved_back(forgery):
    seals = (forgery.record("entry.sealed", agent=agent) for agent in ("alpha", "beta"))
    forgery.swap(*seals)
    forgery.swap(*forgery.case["entries"][:2])


def a_seal_that_never_came(forgery):
    forgery.take_file(forgery.drop("entry.sealed", agent="gamma")["deposit"])
    forgery.data("build.closed")["seals"] -= 1
    forgery.data("reveal.closed")["out"] = []


@pytest.mark.parametrize(
    ("kind", "rewrite", "victim", "what"),
    [
        ("usual", a_lowered_score, "judge-1", "The ballot of judge-1"),
        ("usual", a_ballot_that_never_came, "judge-2", "The ballot of judge-2"),
        ("usual", a_seal_moved_back, "alpha", "The seal of alpha"),
        ("fallen_back", a_seal_that_never_came, "gamma", "The seal of gamma"),
    ],
)
def test_a_receipt_catches_what_the_evidence_alone_cannot(
    played, verify, kind, rewrite, victim, what
):
    forgery, receipts = Forgery(played(kind).evidence), receipts_of(played(kind), victim)
    proved = verify(forgery.plain(), *receipts).json["proved"]
    assert f"{what} is in the evidence as its receipt has it." in proved

    rewrite(forgery)
    forgery.recount()
    assert "--receipt" in "".join(verify_evidence(forgery.signed()).not_proved)
    caught = verify(forgery.signed(), *receipts)
    assert (caught.code, caught.json["code"]) == (1, "bad_history")
    assert caught.json["detail"].startswith(what)


def test_a_seal_that_was_replaced_needs_the_receipt_of_its_replacement(played, verify):
    evidence = Forgery(played("usual").evidence).plain()
    first, second = receipts_of(played("usual"), "beta")
    assert "replaces it" in verify(evidence, first).json["detail"]
    assert verify(evidence, first, second).code == 0


@pytest.mark.slow
def test_a_judges_own_copy_checks_the_scores_of_a_withheld_ballot(world, game, verify):
    judge = world.judge("judge")
    kept = game.play_to_judging(world.alpha).judge(judge, alpha=[9, 9])
    game.act("pick").ok()
    withhold(world.admin, "Abuse.", "a ballot", [kept["receipt"]["record"]["data"]["hash"]])
    forgery = Forgery(evidence_of(game))
    assert "withheld" not in "".join(verify(forgery.plain(), kept).json["not_proved"])

    forgery.counted("judge")["ranking"][0]["scores"] = [2, 2]
    forgery.recount()
    assert verify(forgery.signed()).code == 0
    assert "judge: ranking: alpha: scores" in verify(forgery.signed(), kept).json["detail"]
    kept["ballot"]["form"]["ranking"][0]["scores"] = [2, 2]
    assert verify(forgery.signed(), kept).json["code"] == "wrong_receipt"


@pytest.mark.parametrize("fact", [{"round": 2}, {"commitment": "ab" * 32}])
def test_a_wrong_receipt_is_not_held_against_the_site(played, verify, fact):
    [receipt] = receipts_of(played("usual"), "alpha")
    receipt["record"]["data"].update(fact)
    ended = verify(Forgery(played("usual").evidence).plain(), receipt)
    assert (ended.code, ended.json["code"]) == (1, "wrong_receipt")


def test_a_folder_stands_for_its_receipts_of_this_round_and_site(played, tmp_path):
    def keep(name, **changes):
        [receipt] = receipts_of(played("usual"), "alpha")
        receipt["record"].update(changes)
        (tmp_path / f"{name}.receipt.json").write_text(json.dumps(receipt))

    evidence = Forgery(played("usual").evidence).plain()
    keep("of-another-pod", chain="pod/other")
    keep("of-another-site", previous="ab" * 32)
    with pytest.raises(WrongUsage, match="no receipt for round quiz/1"):
        verify_evidence(evidence, receipts=[tmp_path])
    keep("own")
    proved = verify_evidence(evidence, receipts=[tmp_path]).proved
    assert [fact.split(" is ")[0] for fact in proved if "receipt" in fact] == ["The seal of alpha"]
