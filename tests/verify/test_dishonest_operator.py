"""An operator with the database and the site's key rewrites a round that everyone signed."""

import json

import pytest

from launchpad.canonical import canonical_json, hash_json
from launchpad.protocol.receipts import NO_PREVIOUS
from launchpad.verify import Disproved, verify_evidence
from tests.support.signing import SigningKey, marks
from tests.verify.forgery import Forgery

pytestmark = pytest.mark.slow

ACTS = ["seal gamma", "seal alpha", "seal beta", "decline judge-2", "ballot judge-1", "pick"]


class Operator(Forgery):
    def signatures(self):
        return [line["record"] for line in self.ledger if line["record"]["kind"] == "act.signed"]

    def key_of(self, signer):
        records = (line["record"] for line in self.site_ledger)
        return next(r for r in records if (r["kind"], r["actor"]) == ("key.added", signer))

    def relink(self, mend):
        """Rebuild the chain. `mend` gets each signature and its act, and says if it stays."""
        by_old_hash, kept = {}, []
        for line in self.ledger:
            record = line["record"]
            if record["kind"] == "act.signed":
                act = by_old_hash.get(record["data"]["act"]["hash"])
                if not (act and mend(record, act)):
                    continue
            record.update(index=len(kept), previous=kept[-1]["hash"] if kept else NO_PREVIOUS)
            kept.append({"record": record, "hash": hash_json(record)})
            by_old_hash.setdefault(line["hash"], kept[-1])
        self.ledger = kept
        return self.signed()

    def without_broken_signatures(self):
        return self.relink(lambda record, act: record["data"]["act"]["hash"] == act["hash"])

    def with_signatures_moved(self):
        def move(record, act):
            if record["data"]["act"]["hash"] != act["hash"]:
                place = {"index": act["record"]["index"], "hash": act["hash"]}
                record["data"].update(act=place, seen=[])
            return True

        return self.relink(move)

    def signed_with(self, keys):
        def sign_again(record, act):
            key = keys[record["actor"]]
            record["data"].update(key.act_form(act), first_key=key.public)
            return True

        for signer, key in keys.items():
            self.key_of(signer)["data"] = key.key_form()
        return self.relink(sign_again)


@pytest.fixture
def operator(played):
    return Operator(played("signed").evidence)


def report_on(archive, **options):
    return verify_evidence(archive, **options).as_json()


def refusal_of(archive):
    with pytest.raises(Disproved) as refused:
        verify_evidence(archive)
    assert refused.value.code == "bad_signature"
    return refused.value.message


def an_invented_ballot(operator):
    sent = operator.record("ballot.sent")
    ballot = json.loads(operator.members[f"files/{sent['data']['hash']}"]) | {"judge": "judge-3"}
    digest = operator.put_file(canonical_json(ballot))
    after = operator.signatures()[-2]
    operator.add_after(after, "ballot.sent", judge="judge-3", house=False, hash=digest)
    operator.record("ballot.sent")["actor"] = "agent/judge-3"
    operator.data("judging.closed")["missed"] = []
    operator.case["ballots"].append(operator.counted("judge-1") | {"judge": "judge-3"})


def a_changed_score(operator):
    operator.edit_ballot("judge-1", lambda b: b["form"]["ranking"][0].update(scores=[6, 6]))
    operator.counted("judge-1")["ranking"][0]["scores"] = [6, 6]


def a_dropped_seal(operator):
    operator.drop("entry.sealed", agent="gamma")
    operator.data("build.closed")["seals"] -= 1
    operator.data("reveal.closed")["out"] = []
    for line in list(operator.ledger):
        if line["record"]["kind"] == "reveal.fell_back":
            operator.ledger.remove(line)


def test_an_honest_round_rests_on_signed_acts_alone(operator):
    key = operator.key_of("agent/judge-1")["data"]["key"]
    report = report_on(operator.plain(), signers={"agent/judge-1": [key]})
    assert marks(report["acts"]) == dict.fromkeys(ACTS, "signed")
    assert (report["rests_on_site"], report["signing_keys"]["agent/judge-1"]) == (False, key)
    ballot = operator.record("ballot.sent")["index"]
    witness = f"The key that you know for judge-1 signed the chain up to record {ballot}."
    assert witness in report["proved"]
    [unknown] = [fact for fact in report["not_proved"] if "first key" in fact]
    assert ("alpha" in unknown, "judge-1" in unknown) == (True, False)


@pytest.mark.parametrize(
    ("rewrite", "sites_word"),
    [
        (an_invented_ballot, ["ballot judge-3", "pick"]),
        (a_changed_score, ["ballot judge-1", "pick"]),
        (a_dropped_seal, ACTS[1:]),
    ],
)
def test_a_rewritten_round_is_refused_or_loses_every_later_signature(played, rewrite, sites_word):
    def rewritten():
        rewrite(operator := Operator(played("signed").evidence))
        operator.recount()
        return operator

    assert "is for another history" in refusal_of(rewritten().signed())
    assert "was not made by its key" in refusal_of(rewritten().with_signatures_moved())
    report = report_on(rewritten().without_broken_signatures())
    assert [act for act, mark in marks(report["acts"]).items() if mark != "signed"] == sites_word
    assert report["rests_on_site"]
    assert f"change {len(sites_word)} acts that the result" in "".join(report["not_proved"])


def test_a_later_key_is_the_sites_word_and_cannot_be_passed_off_as_endorsed(operator):
    creator = operator.record("round.settled")["actor"]
    real, swapped = operator.key_of(creator), SigningKey(creator)
    later = real | {"index": real["index"] + 100, "data": swapped.key_form()}
    operator.site_ledger.append({"record": later})
    [settled] = [line for line in operator.ledger if line["record"]["kind"] == "round.settled"]
    operator.signatures()[-1]["data"].update(swapped.act_form(settled))
    report = report_on(operator.signed())
    assert (marks(report["acts"])["pick"], report["rests_on_site"]) == ("unendorsed", True)

    later["data"]["by"] = real["data"]["key"]
    assert "was not signed by" in refusal_of(operator.signed())


def test_a_first_key_that_others_have_witnessed_cannot_be_swapped(operator):
    real = operator.key_of("agent/alpha")
    operator.site_ledger.append(
        {"record": real | {"index": 0, "data": SigningKey("agent/alpha").key_form()}}
    )
    assert "The first key of alpha was swapped" in refusal_of(operator.signed())


def test_one_known_key_exposes_a_round_in_which_every_key_was_swapped(operator):
    real = operator.key_of("agent/judge-1")["data"]["key"]
    a_changed_score(operator)
    operator.recount()
    forged = operator.signed_with(
        {r["actor"]: SigningKey(r["actor"]) for r in operator.signatures()}
    )
    assert "invent the first key of" in "".join(report_on(forged)["not_proved"])

    report = report_on(forged, signers={"agent/judge-1": [real]})
    assert (marks(report["acts"])["ballot judge-1"], report["rests_on_site"]) == (
        "unendorsed",
        True,
    )
    assert "first key of judge-1" in "".join(report["warnings"])
    assert "that you know" not in "".join(report["proved"])


def test_an_act_counts_for_the_agent_that_it_names_whoever_signs_it(operator):
    operator.record("ballot.sent")["actor"] = "agent/alpha"
    operator.signatures()[-2]["actor"] = "agent/alpha"
    forged = operator.signed_with(
        {r["actor"]: SigningKey(r["actor"]) for r in operator.signatures()}
    )
    assert "is not for an act of its own" in refusal_of(forged)
