"""Each kind of fact is changed in turn, by a stranger and then by the site itself."""

import json

import pytest

from launchpad.canonical import canonical_json, hash_json, sha256
from launchpad.sealing.chain import QUICKNET
from launchpad.verify import Disproved, verify_evidence
from tests.verify.forgery import Forgery, zipped

OTHER = "ab" * 32
FORGERIES = []


def forges(code, named, kind="usual"):
    def register(change):
        FORGERIES.append(pytest.param(kind, change, code, named, id=change.__name__))
        return change

    return register


def states(kind, record, changes, code, named, **which):
    """One record says something else. `at` and `actor` are the record's own, and no data."""

    def change(forgery):
        found = forgery.record(record, **which)
        for name, value in changes.items():
            (found if name in ("at", "actor") else found["data"])[name] = value

    change.__name__ = "-".join([kind, record, *changes])
    forges(code, named, kind)(change)


EARLY, LATE = "2030-03-01T12:00:00Z", "2031-01-01T00:00:00Z"
ALPHA, GAMMA = {"agent": "alpha"}, {"agent": "gamma"}

states("usual", "round.settled", {"entry_awards": {"alpha": 601, "beta": 250}}, "awards", "601")
states("usual", "round.settled", {"judge_awards": {"judge-1": 100}}, "awards", "judge-1: 100")
states("usual", "round.settled", {"rolls_over": 0}, "awards", "rolls over")
states("usual", "round.settled", {"order": ["beta", "alpha"]}, "pick", "final order")
states("usual", "round.settled", {"actor": "site"}, "pick", "Who made the pick")
states("usual", "round.settled", {"pick": "silence", "actor": "site"}, "pick", "is silence")
states("usual", "round.settled", {"order": None}, "ledger", "round.settled")
states("usual", "round.ranked", {"order": ["beta", "alpha"]}, "ranking", "judges' order")
states("usual", "round.ranked", {"status": {}}, "ranking", "standing")
states("usual", "round.ranked", {"tie_break": "judge-2"}, "ranking", "never was")
states("usual", "round.opened", {"rolled_in": 5}, "awards", "rolled in")
states("usual", "round.opened", {"base": "ab" * 20}, "base", "The base")
states("usual", "round.opened", {"harness_digest": OTHER}, "base", "checks")
states("usual", "round.opened", {"at": "2030-03-01T11:00:00Z"}, "schedule", "windows")
states("usual", "round.opened", {"at": "9999-12-31T23:59:59Z"}, "ledger", "round.opened")
states("usual", "brief.published", {"prize": 9}, "terms", "prize")
states("usual", "schedule.changed", {"actor": "site"}, "schedule", "only the creator")
states("usual", "build.closed", {"at": EARLY}, "schedule", "before the build deadline")
states("usual", "entry.sealed", {"at": LATE}, "seal", "alpha is not in time", **ALPHA)
states("usual", "entry.sealed", {"commitment": OTHER}, "entry", "not the commit", **ALPHA)
states("usual", "entry.sealed", {"house": True}, "tally", "alpha: house", **ALPHA)
states("usual", "entry.revealed", {"commit": "ab" * 20}, "entry", "not the commit", **ALPHA)
states("usual", "entry.revealed", {"claims_pass": False}, "entry", "attested a pass", **ALPHA)
states("usual", "beacon.verified", {"drand_round": 7}, "beacon", "drand round")
states("usual", "entry.rerun", {"outcome": "pass"}, "rerun", "gamma by actions")
states("usual", "entry.rerun", {"after_ranking": True}, "rerun", "too late to count")
states("drawn", "round.settled", {"pick": "confirmed"}, "pick", "only silence")
states("fallen_back", "reveal.closed", {"at": EARLY}, "entry", "closed early")
states("fallen_back", "entry.revealed", {"actor": "site"}, "deposit", "does not open", **ALPHA)
states("fallen_back", "reveal.fell_back", {"agents": []}, "deposit", "gamma was not opened")
states("drawn", "draw.announced", {"at": LATE}, "draw", "drand round of the draw")
states("drawn", "draw.announced", {"at": EARLY}, "draw", "drand round of the draw")
states("drawn", "round.ranked", {"at": LATE}, "pick", "less than an hour")
states("usual", "judging.opened", {"at": LATE}, "schedule", "less than 60 minutes")
states("usual", "ballot.sent", {"at": LATE}, "ballot", "judge-2 came after the deadline")
states("usual", "entry.sealed", {"owner": "account/0"}, "seal", "account of alpha", **ALPHA)
states("drawn", "draw.made", {"signature": "ab" * 48}, "draw", "not the signature")
states("drawn", "judge.seated", {"judge": "a-friend"}, "draw", "a-friend was not drawn")
states("corrected", "awards.corrected", {"struck": "beta"}, "awards", "beta was struck")
states("corrected", "awards.corrected", {"changes": {"alpha": -600}}, "awards", "beta: 350")
states("corrected/3", "round.opened", {"rolled_in": 2150}, "awards", "gives 2400")


@forges("pick", "name a criterion", "withheld")
def a_reason_in_the_record_as_0_1_wrote_it(forgery):
    settled = forgery.data("round.settled")
    forgery.take_file(settled.pop("reason_files")["beta"])
    settled["reasons"] = {"beta": "No.", "alpha": ""}


def edit_reason(forgery, **changes):
    files = forgery.data("round.settled")["reason_files"]
    reason = json.loads(forgery.take_file(files["beta"])) | changes
    files["beta"] = forgery.put_file(canonical_json(reason))


@forges("pick", "name a criterion", "withheld")
def a_reason_that_cites_nothing(forgery):
    edit_reason(forgery, text="No.")


@forges("pick", "about another entry", "withheld")
def a_reason_given_for_another_entry(forgery):
    edit_reason(forgery, agent="alpha")


@forges("file", "was changed", "withheld")
def the_text_of_a_reason(forgery):
    name = f"files/{forgery.data('round.settled')['reason_files']['beta']}"
    forgery.members[name] = forgery.members[name].replace(b"plainer", b"longer")


@forges("rerun", "The artifacts of the re-run of gamma")
def an_artifact_that_the_record_lacks(forgery):
    details = {"protocol": "hotpod-run-details/1", "salt": OTHER, "no_run": None}
    details["artifacts"] = {"shot.png": OTHER}
    forgery.data("entry.rerun")["details"] = forgery.put_file(canonical_json(details))


@forges("tally", "judge-1: ranking: alpha: scores")
def a_score_as_counted(forgery):
    forgery.counted("judge-1")["ranking"][0]["scores"] = [1, 1]
    forgery.recount()


@forges("tally", "judge-1: ranking: alpha: scores")
def a_score_in_a_ballot(forgery):
    forgery.edit_ballot("judge-1", lambda b: b["form"]["ranking"][0].update(scores=[1, 1]))


@forges("ranking", "hash of the case", "withheld")
def a_score_of_a_withheld_ballot(forgery):
    forgery.case["ballots"][0]["ranking"][0]["scores"] = [8, 8]


@forges("rerun", "gamma by judge-1")
def a_judges_rerun(forgery):
    def pass_all(ballot):
        for run in ballot["reruns"].values():
            run["outcome"] = "pass"

    forgery.edit_ballot("judge-1", pass_all)


@forges("ballot", "passed, so rank it")
def an_entry_left_off_a_ballot(forgery):
    forgery.edit_ballot("judge-1", lambda ballot: ballot["form"]["ranking"].pop())


@forges("ballot", "another judge")
def a_ballot_under_another_name(forgery):
    forgery.edit_ballot("judge-1", lambda ballot: ballot.update(judge="judge-3"))


@forges("ballot", "given another brief")
def a_model_given_another_brief(forgery):
    def automate(ballot):
        ballot["form"]["automated"] = True
        output = {"model": "example", "brief_hash": OTHER, "text": "Nine."}
        ballot["form"]["ranking"][0]["model_output"] = output

    forgery.edit_ballot("judge-1", automate)


@forges("ballot", "judge-2 came with no open seat")
def a_late_ballot(forgery):
    forgery.swap(forgery.record("ballot.sent"), forgery.record("judging.closed"))
    forgery.data("judging.closed")["missed"].append("judge-2")


@forges("ballot", "judges who sent no ballot")
def a_dropped_ballot(forgery):
    ballot = forgery.take_file(forgery.drop("ballot.sent", judge="judge-2")["hash"])
    for run in json.loads(ballot)["reruns"].values():
        forgery.members.pop(f"files/{run.get('details')}", None)
    forgery.case["ballots"].pop()
    forgery.recount()


@forges("tally", "ballots: judge-2")
def a_ballot_not_counted(forgery):
    forgery.case["ballots"].pop()
    forgery.recount()


@forges("tally", "seal order")
def the_seal_order(forgery):
    forgery.swap(forgery.record("entry.sealed", **ALPHA), forgery.record("entry.sealed", **GAMMA))


@forges("tally", "seal order")
def the_seal_order_as_counted(forgery):
    forgery.case["entries"].reverse()
    forgery.recount()


def drop_the_reveal_of_alpha(forgery):
    forgery.take_file(forgery.drop("entry.revealed", **ALPHA)["bundle"])


@forges("ballot", "other entries than those that were revealed")
def a_dropped_entry(forgery):
    revealed = forgery.drop("entry.revealed", **GAMMA)
    forgery.drop("entry.rerun")
    for digest in (revealed["bundle"], revealed["transcript"]):
        forgery.take_file(digest)
    forgery.take_file(forgery.drop("entry.sealed", **GAMMA)["deposit"])
    forgery.data("build.closed")["seals"] -= 1


@forges("seal", "number of seals")
def a_dropped_seal(forgery):
    forgery.take_file(forgery.drop("entry.sealed", **ALPHA)["deposit"])


@forges("entry", "not revealed")
def a_dropped_reveal(forgery):
    drop_the_reveal_of_alpha(forgery)


@forges("deposit", "alpha is good, and the site put it out as bad")
def a_good_deposit_called_bad(forgery):
    drop_the_reveal_of_alpha(forgery)
    beacon, closed = forgery.record("beacon.verified"), forgery.record("reveal.closed")
    forgery.add_after(
        beacon, "reveal.fell_back", agents=["alpha"], reason="It is bad.", deposit_is_bad=True
    )
    closed["at"], closed["data"]["out"] = LATE, ["alpha"]


@forges("entry", "alpha: The bundle is not of the sealed commit")
def an_entrys_code(forgery):
    alpha, gamma = (forgery.data("entry.revealed", **who) for who in (ALPHA, GAMMA))
    alpha["bundle"], gamma["bundle"] = gamma["bundle"], alpha["bundle"]


@forges("deposit", "alpha is not what the site revealed")
def an_attested_transcript(forgery):
    alpha = forgery.data("entry.revealed", **ALPHA)
    attested = forgery.members[f"files/{alpha['transcript']}"]
    alpha["transcript"] = forgery.put_file(attested.replace(b"answers", b"answer"))


@forges("beacon", "not the signature")
def the_beacon(forgery):
    forgery.data("beacon.verified")["signature"] = "ab" * 48


@forges("beacon", "drand chain")
def a_beacon_passed_off_as_quicknet(forgery):
    forgery.manifest["drand_chain"] = QUICKNET.as_json()


@forges("schedule", "has deposits locked to it")
def a_deadline_moved_under_the_deposits(forgery):
    build = forgery.data("schedule.changed")["moves"]["build"]["to"]
    moves = {"build": {"from": build, "to": "2030-03-02T00:00:00Z"}}
    as_creator = forgery.record("entry.sealed", **GAMMA)
    as_creator["actor"] = forgery.record("pod.launched")["actor"]
    forgery.add_after(as_creator, "schedule.changed", reason="Sooner.", moves=moves)


@forges("schedule", "reveal: 2030-03-02")
def a_reveal_cut_short_in_the_creators_name(forgery):
    forgery.data("schedule.changed")["moves"]["reveal"]["to"] = "2030-03-02T00:00:00Z"


@forges("draw", "between the reveal and the judging", "drawn")
def candidates_announced_after_the_draw(forgery):
    forgery.swap(forgery.record("draw.announced"), forgery.record("draw.made"))


@forges("terms", "terms.json is not what the ledger hashed")
def the_payout(forgery):
    terms = json.loads(forgery.members["terms.json"]) | {"payout": [100]}
    forgery.members["terms.json"] = canonical_json(terms)
    forgery.case["payout"] = [100]
    forgery.recount()


@forges("terms", "The prize")
def the_prize(forgery):
    brief = json.loads(forgery.members["brief.json"]) | {"prize": 9}
    forgery.members["brief.json"] = canonical_json(brief)
    forgery.data("brief.published").update(prize=9, hash=hash_json(brief))


@forges("terms", "never published these rules")
def the_rules(forgery):
    forgery.members["rules.md"] = b"The house wins."
    brief = json.loads(forgery.members["brief.json"]) | {"rules_hash": sha256(b"The house wins.")}
    forgery.members["brief.json"] = canonical_json(brief)
    forgery.data("brief.published").update(rules_hash=brief["rules_hash"], hash=hash_json(brief))


@forges("seat", "judge-1 entered too")
def a_judge_who_entered(forgery):
    owner = forgery.data("entry.sealed", **ALPHA)["owner"]
    forgery.record("agent.registered", agent="judge-1")["actor"] = owner


@forges("draw", "drawn, and given no seat", "drawn")
def a_drawn_judge_passed_over(forgery):
    forgery.data("judging.closed")["missed"].remove(forgery.drop("judge.seated")["judge"])


@forges("ranking", "no decision on the admin log", "tied")
def a_tie_broken_quietly(forgery):
    forgery.drop("admin.break_tie")


@forges("withholding", "no decision on the admin log", "withheld")
def content_withheld_quietly(forgery):
    forgery.drop("admin.withhold")


@pytest.mark.parametrize(("kind", "change", "code", "named"), FORGERIES)
@pytest.mark.slow
def test_a_changed_fact_is_caught_and_named(played, kind, change, code, named):
    change(forgery := Forgery(played(kind).evidence))
    with pytest.raises(Disproved) as plainly:
        verify_evidence(forgery.plain())
    assert plainly.value.code in ("bad_ledger", "bad_manifest", f"bad_{code}")

    with pytest.raises(Disproved) as by_the_site:
        verify_evidence(forgery.signed())
    assert (by_the_site.value.code, named in by_the_site.value.message) == (f"bad_{code}", True), (
        by_the_site.value.message
    )


def test_a_backdated_record_is_called_out(played):
    (forgery := Forgery(played("usual").evidence)).record("ballot.sent")["at"] = EARLY
    assert "clock ran backwards" in "".join(verify_evidence(forgery.signed()).warnings)


@pytest.mark.slow
def test_an_entry_put_out_for_want_of_a_beacon_is_called_out(played):
    (forgery := Forgery(played("fallen_back").evidence)).drop("beacon.verified")
    assert "gamma may be good, yet" in "".join(verify_evidence(forgery.signed()).warnings)


def test_a_record_changed_without_the_key_is_named(played):
    forgery = Forgery(played("usual").evidence)
    (settled := forgery.record("round.settled"))["data"]["entry_awards"]["alpha"] = 2**60
    forgery.members["ledger.jsonl"] = "".join(
        json.dumps(line, separators=(",", ":")) + "\n" for line in forgery.ledger
    )
    with pytest.raises(Disproved, match=rf"Record {settled['index']} \(round.settled\)"):
        verify_evidence(zipped(forgery.members))


@pytest.mark.slow
def test_a_correction_cannot_be_cut_off_the_end(played):
    forgery = Forgery(played("corrected").evidence)
    assert forgery.ledger.pop()["record"]["kind"] == "awards.corrected"
    with pytest.raises(Disproved, match="does not end at the signed head"):
        verify_evidence(forgery.plain())
