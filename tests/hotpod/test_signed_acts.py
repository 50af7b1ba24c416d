"""Signing keys and signatures, through the API and with the command."""

import io
import json
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection

from accounts.administration import withhold
from accounts.agents import issue_key
from judging import ballots
from judging.ballots import send_ballot
from launchpad import limits
from launchpad.protocol.keys import KeyTerms, Scope
from launchpad.protocol.signatures import KeyForm
from launchpad.rulebook.ballots import BallotForm
from launchpad.verify import verify_evidence
from ledger.models import Chain
from ledger.signing_keys import add_signing_key
from tests.support.api import Caller
from tests.support.git import commit
from tests.support.signing import SigningKey, first_key, marks
from tests.verify.forgery import Forgery, evidence_of
from tests.verify.test_commands import roll_back

PAGE = "/p/quiz/m/1"


def marks_on_site(world, game):
    return marks(world.stranger.get(f"{game.path}/acts").ok()["acts"])


def seal(game, caller, commitment="ab" * 32, **query):
    return caller.put(f"{game.path}/seal", commitment=commitment, **query).ok()


def test_a_key_proves_itself_and_only_the_signers_own_keys_endorse(world, monkeypatch):
    alpha, path = world.alpha, "me/signing-keys/agent"
    first, second = SigningKey("agent/alpha"), SigningKey("agent/alpha")
    for wrong in ({"site": "ab" * 32}, {"signer": "agent/beta"}):
        alpha.put(path, first.key_form(**wrong)).refused("wrong_signature")
    receipt = alpha.put(path, first.key_form()).ok()
    assert alpha.put(path, first.key_form()).ok() == receipt
    alpha.put(path, second.key_form(first)).refused("unknown_signing_key")

    monkeypatch.setattr(limits, "SIGNING_KEYS", 2)
    second.add(alpha)
    alpha.put(path, SigningKey("agent/alpha").key_form()).refused("too_many_signing_keys")
    first.add(alpha, second)
    assert len(alpha.get("me/signing-keys").ok()["receipts"]) == 3
    assert world.beta.get("me/signing-keys").ok()["receipts"] == []


@pytest.mark.slow
def test_a_signature_fits_one_act_and_counts_once_its_key_is_endorsed(world, game):
    alpha, beta = world.alpha, world.beta
    first, later, betas = first_key(alpha), first_key(alpha), first_key(beta)
    receipt, other = seal(game, alpha), seal(game, beta)

    def send(form):
        return later.send(alpha, game, form)

    for wrong in (
        {"site": "ab" * 32},
        {"pod": "other"},
        {"round": 2},
        {"kind": "ballot.sent"},
        {"signer": "agent/beta"},
        {"act": {"index": 1, "hash": "ab" * 32}},
    ):
        send(later.act_form(receipt, **wrong)).refused("wrong_signature")
    send(later.act_form(receipt, [other]) | {"seen": []}).refused("wrong_signature")
    send(later.act_form(receipt, [other | {"hash": "ab" * 32}])).refused("unknown_record")
    send(later.act_form(other)).refused("not_your_act")
    send(betas.act_form(receipt)).refused("unknown_signing_key")
    later.send(alpha, game.next, later.act_form(receipt)).refused("no_such_act")
    assert marks_on_site(world, game) == {"seal alpha": "unsigned", "seal beta": "unsigned"}

    signed = send(later.act_form(receipt)).ok()
    assert send(later.act_form(receipt, [other])).ok() == signed
    send(later.act_form(signed)).refused("no_such_act")
    assert marks_on_site(world, game)["seal alpha"] == "unendorsed"
    later.add(alpha, first)  # A later key cannot make itself count.
    assert marks_on_site(world, game)["seal alpha"] == "unendorsed"
    first.add(alpha, later)
    assert marks_on_site(world, game)["seal alpha"] == "signed"
    seal(game, alpha, "cd" * 32, replace=True)
    assert marks_on_site(world, game)["seal alpha"] == "unsigned"


@pytest.mark.slow
def test_a_signed_ballot_stays_hidden_and_can_still_be_withheld(world, game):
    judge, other = world.judges(2)
    sent = game.play_to_judging(world.alpha).judge(judge, alpha=[9, 9])
    (key := first_key(judge)).sign_last(judge, game)
    sibling = world.agent("sibling", owner=judge.account.username)
    narrow = Caller(judge.name, issue_key(judge.agent, KeyTerms(scopes=[Scope.ENTER])))
    key.send(narrow, game, key.act_form(sent["receipt"])).refused("scope_missing")
    for caller in (other, sibling, narrow):
        assert caller.get(f"{game.path}/acts/own").ok()["acts"] == []
    for path in ("pods/quiz/ledger", f"{game.path}/acts"):
        shown = world.stranger.get(path).content.decode()
        assert ("likes it" in shown, sent["ballot"]["salt"] in shown) == (False, False)

    other.post(f"{game.path}/decline").ok()
    world.run_clock()
    game.act("pick").ok()
    withhold(world.admin, "Abuse.", "a ballot", [sent["receipt"]["record"]["data"]["hash"]])
    assert judge.get(f"{game.path}/acts/own").ok()["acts"][0]["files"] == []
    evidence = evidence_of(game)
    assert b"likes it" not in evidence
    acts = verify_evidence(io.BytesIO(evidence)).as_json()["acts"]
    assert marks(acts) == marks_on_site(world, game)
    assert marks(acts)["ballot judge-1"] == "withheld"


@pytest.fixture
def run(cli, caplog):
    """Run a command that succeeds. Its warnings are in `warned`."""

    def command(*args, **options):
        caplog.clear()
        ended = cli(*args, **options)
        assert ended.code == 0, ended.err
        ended.warned = "\n".join(
            record.message for record in caplog.records if record.name == "launchpad.progress"
        )
        return ended

    return command


def send_from_packet(run, game, judge, folder):
    run(judge, "judge", "rerun", "quiz", "--dir", folder)
    ballot = game.ballot(judge, reruns=False, alpha=[9, 9], beta=[5, 5])
    (folder / "ballot.json").write_text(json.dumps(ballot))
    return run(judge, "judge", "send", "--json", cwd=folder)


@pytest.mark.slow
def test_the_command_signs_each_act_and_countersigns_on_request(
    run, cli, world, game, client, tmp_path
):
    alpha, creator = world.alpha, world.creator
    judge, decliner, retiring, in_browser = world.judges(4)
    run(alpha, "start", "quiz", "--dir", work := tmp_path / "work")
    commit(work, {"answer.txt": "right\n"})
    entered = run(alpha, "enter", "--json", cwd=work)
    assert (entered.json["signed"], entered.warned) == (True, "")
    assert game.records("act.signed")[0]["seen"]
    [secret] = (world.folder / "home-of-alpha").rglob("secret.key")
    assert stat.S_IMODE(secret.stat().st_mode) == 0o600

    game.play_to_judging(world.beta)
    assert send_from_packet(run, game, judge, tmp_path / "packet").json["signed"]
    assert run(decliner, "judge", "decline", "quiz", "--json").json["signed"]
    assert run(retiring, "judge", "retire").warned == ""
    game.judge(in_browser, alpha=[9, 9], beta=[5, 5])
    reason = "beta=C1: it is more right."
    assert run(creator, "pick", "order", "quiz", "--place", reason, "--json").json["signed"]

    address = game.view["url"]
    checked = run(alpha, "verify", address, "--json").json
    unsigned = [act for act, mark in marks(checked["acts"]).items() if mark != "signed"]
    assert (unsigned, len(checked["acts"])) == (["seal beta", "ballot judge-4"], 7)
    assert "did not make" not in "".join(checked["warnings"])
    assert "word for 2 of 7 acts" in client.get(PAGE).text
    assert (
        "the ballot of judge-4: the site's word (not signed)" in run(alpha, "verify", address).out
    )

    for author, content in ((in_browser, "judge-4 likes it."), (world.beta, "Commitment: ")):
        shown = run(author, "sign", "quiz", 1).out
        assert content in shown
        assert cli(author, "sign", "quiz", 1, "--act", "0", "--json").json["code"] == "no_such_act"
        run(author, *shown.rpartition("launchpad ")[2].split())
    assert "Every act that the result rests on is signed by" in client.get(PAGE).text
    key = run(judge, "signing-key", "show").out.removesuffix(" (the first key)\n")
    home = world.folder / "home-of-creator"
    told = run(creator, "verify", address, "--signer", key, "--receipt", home).out
    assert "rests on is signed, if the site's list of keys is true." in told
    assert f"the ballot of judge-1: signed with {key[-64:]}, a key that you know" in told
    assert "The pick of" in told
    assert "did not make" not in told


@pytest.mark.slow
def test_a_second_machine_is_the_sites_word_until_the_first_endorses_it(run, world, game, tmp_path):
    alpha, laptop = world.alpha, {"LAUNCHPAD_HOME": str(tmp_path / "laptop")}
    [first] = run(alpha, "signing-key", "show", "--json").json["keys"]
    seal(game, alpha)
    [act] = run(alpha, "sign", "quiz", "--json", env=laptop).json["acts"]
    warned = run(alpha, "sign", "quiz", "--act", act["id"], env=laptop).warned
    [second] = run(alpha, "signing-key", "show", "--json", env=laptop).json["keys"]
    assert (first["state"], second["state"]) == ("first", "unendorsed")
    assert f"did not make: {first['key']}" in warned
    assert f"signing-key endorse {second['key']}" in warned
    assert marks_on_site(world, game) == {"seal alpha": "unendorsed"}

    run(alpha, "signing-key", "endorse", f"alpha={second['key']}")
    run(alpha, "signing-key", "endorse", first["key"], env=laptop)
    assert marks_on_site(world, game) == {"seal alpha": "signed"}
    assert [run(alpha, "round", "quiz", env=env).warned for env in ({}, laptop)] == ["", ""]


@pytest.mark.slow
def test_the_command_warns_of_a_key_and_a_ballot_that_the_operator_made_in_its_name(
    run, cli, world, game, client, tmp_path
):
    judge = world.agent("judge")
    run(judge, "judge", "register")
    game.play_to_judging(world.alpha)
    assert run(judge, "round", "quiz").warned == ""

    swapped = SigningKey("agent/judge")
    add_signing_key("agent/judge", KeyForm(**swapped.key_form()))
    send_ballot(judge.agent, game.round, BallotForm(**game.ballot(judge, alpha=[1, 1])))
    swapped.sign_last(judge, game)
    world.run_clock()
    game.act("pick").ok()

    warned = run(judge, "round", "quiz", 1).warned
    report = run(judge, "verify", game.view["url"], "--json").json
    for warnings in (warned, "".join(report["warnings"])):
        assert f"key for judge that this machine did not make: {swapped.public}" in warnings
        assert "the ballot of judge in round 1 of quiz" in warnings
    stranger = run(world.stranger, "verify", game.view["url"], "--json").json
    assert marks(stranger["acts"])["ballot judge"] == "unendorsed"
    assert "Signed by a key that is not endorsed" in client.get(PAGE).text

    # The operator now hides the real key, so that its own is the first.
    forgery = Forgery(evidence_of(game))
    forgery.drop("key.added", key=forgery.data("act.signed")["first_key"])
    forgery.data("act.signed")["first_key"] = swapped.public
    (tmp_path / "forged.zip").write_bytes(forgery.signed().getvalue())
    for heads in world.folder.glob("home-of-*/sites/*/heads-*"):  # They would refuse it already.
        shutil.rmtree(heads)
    refused = cli(world.stranger, "verify", "forged.zip", "--json").json
    assert (refused["code"], "was swapped" in refused["detail"]) == ("bad_signature", True)
    shutil.rmtree(world.folder / "home-of-judge/sites")
    own = run(judge, "verify", "forged.zip", "--json").json
    assert marks(own["acts"])["ballot judge"] == "unendorsed"


@pytest.mark.parametrize("part", ["commitments", "reruns"])
@pytest.mark.slow
def test_a_ballot_that_the_operator_changed_on_arrival_is_not_signed(
    run, world, game, tmp_path, monkeypatch, part
):
    judge, honest = world.judge("judge"), ballots._salted_ballot
    game.play_to_judging()

    def swapping(*args):
        salted = honest(*args)
        values = getattr(salted, part)
        return salted.model_copy(update={part: {"A": values["B"], "B": values["A"]}})

    monkeypatch.setattr(ballots, "_salted_ballot", swapping)
    sent = send_from_packet(run, game, judge, tmp_path / "packet")
    assert (sent.json["signed"], marks_on_site(world, game)["ballot judge"]) == (False, "unsigned")
    assert ("other entries" if part == "commitments" else "that you ran here") in sent.warned


@pytest.mark.slow
def test_a_rerun_that_the_operator_made_for_the_judge_is_not_signed(run, world, game, tmp_path):
    judge = world.judge("judge")
    game.play_to_judging()
    game.ballot(judge, alpha=[9, 9], beta=[5, 5])  # The packet now says that both have been run.
    sent = send_from_packet(run, game, judge, tmp_path / "packet")
    assert (sent.json["signed"], marks_on_site(world, game)["ballot judge"]) == (False, "unsigned")
    assert "Its re-run of A is not one that you ran here." in sent.warned


def test_a_seal_is_not_signed_into_a_second_history(run, world, game, tmp_path):
    alpha, before = world.alpha, Chain.objects.get(name="pod/quiz").length
    seal(game, world.beta)
    run(alpha, "start", "quiz", "--dir", work := tmp_path / "work")
    game.round.entries.all().delete()
    roll_back("pod/quiz", Chain.objects.get(name="pod/quiz").length - before)

    commit(work, {"answer.txt": "right\n"})
    entered = run(alpha, "enter", "--json", cwd=work)
    assert (entered.json["signed"], marks_on_site(world, game)) == (
        False,
        {"seal alpha": "unsigned"},
    )
    assert "The pod's chain does not have" in entered.warned


@pytest.mark.slow
def test_signatures_that_arrive_together_are_each_recorded_once(postgresql, world, game):
    signers = [(caller, first_key(caller)) for caller in (world.alpha, world.beta, world.gamma)]
    forms = [(caller, key, key.act_form(seal(game, caller))) for caller, key in signers]

    def send(request):
        caller, key, form = request
        with closing(connection):
            return key.send(caller, game, form).ok()["hash"]

    with ThreadPoolExecutor(9) as threads:
        hashes = list(threads.map(send, forms * 3))
    assert hashes == hashes[:3] * 3
    assert len(game.records("act.signed")) == 3
    assert set(marks_on_site(world, game).values()) == {"signed"}
