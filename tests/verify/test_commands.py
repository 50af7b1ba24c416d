"""`launchpad verify`, and what every command remembers of a site."""

import json
from pathlib import Path

import pytest
from django.db import connection

from hotpod.api import endpoint
from launchpad.client import pinned
from launchpad.errors import Refusal
from launchpad.gate.runners import local_sandbox_fault
from launchpad.home import pins
from launchpad.verify import verify_evidence
from ledger.guards import install_guards
from ledger.locking import lock_chain
from ledger.models import Chain
from tests.ledger.notes import Note
from tests.support.git import commit
from tests.support.machine import unavailable
from tests.verify.forgery import Forgery, evidence_of


def grow(chain, records):
    with lock_chain(chain) as chain:
        for _ in range(records):
            chain.record(Note())


def roll_back(name, records):
    """As an operator can, who owns the database and so its guards too."""
    chain = Chain.objects.get(name=name)
    chain.length -= records
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DROP TRIGGER ledger_refuses_delete")
        else:
            cursor.execute("DROP TRIGGER ledger_only_grows ON ledger_record")
    chain.records.filter(index__gte=chain.length)._raw_delete("default")
    install_guards("default")
    chain.head = chain.records.last().hash
    chain.save()


@pytest.mark.slow
def test_a_round_is_verified_from_any_of_its_addresses(cli, world, game, live_server, tmp_path):
    judge = world.judge("judge")
    game.play_to_judging(world.alpha)
    ballot, packet = game.ballot(judge, alpha=[7, 7]), tmp_path / "packet"
    assert cli(judge, "judge", "fetch", "quiz", "--dir", packet).code == 0
    (packet / "ballot.json").write_text(json.dumps(ballot))
    kept = cli(judge, "judge", "send", "--json", cwd=packet).json["saved_in"]
    page = f"{live_server.url}/p/quiz/m/1"
    assert cli(judge, "verify", page, "--json").json["code"] == "wrong_phase"
    world.run_clock()
    game.act("pick").ok()

    told = cli(judge, "verify", page, "--receipt", kept).out
    assert "The ballot of judge is in the evidence as its receipt has it." in told
    assert "The key is the one that this machine remembers" in told
    assert "1. alpha: 600" in told
    for address in (f"{page}/e/alpha#top", f"{live_server.url}/api/v1/{game.path}/evidence"):
        assert cli(world.stranger, "verify", address, "--json").json["order"] == ["alpha"]

    # A file from the same site, with a history other than the one that this machine has seen.
    forgery = Forgery(evidence_of(game))
    forgery.data("pod.launched")["github"] = 1
    (tmp_path / "other.zip").write_bytes(forgery.signed().getvalue())
    assert cli(judge, "verify", "other.zip", "--json").json["code"] == "history_rewritten"
    assert cli(world.beta, "verify", "other.zip").code == 0


@pytest.mark.parametrize(
    ("source", "code"), [("none.zip", "no_such_file"), ("http://127.0.0.1:1/p/quiz", "bad_url")]
)
def test_what_names_no_round_is_wrong_usage(launchpad, source, code):
    ended = launchpad("verify", source, "--json")
    assert (ended.code, ended.json["code"]) == (2, code)


@pytest.mark.slow
def test_rerun_holds_the_result_to_the_real_gate(played, launchpad, tmp_path):
    if fault := local_sandbox_fault():
        unavailable(fault.message)
    (tmp_path / "usual.zip").write_bytes(played("usual").evidence)
    assert "agrees with the result on 3 entries" in launchpad("verify", "usual.zip", "--rerun").out


@pytest.mark.slow
def test_rerun_catches_a_judge_who_passed_a_failing_entry(world, game, launchpad, tmp_path):
    if fault := local_sandbox_fault():
        unavailable(fault.message)
    careless = world.judge("careless")
    game.seal(world.alpha, {"answer.txt": "wrong\n"})
    game.pass_deadline("build")
    game.judge(careless, alpha=[9, 9])
    game.act("pick").ok()
    (tmp_path / "evidence.zip").write_bytes(evidence_of(game))
    assert launchpad("verify", "evidence.zip").code == 0
    ended = launchpad("verify", "evidence.zip", "--rerun")
    assert ended.code == 1
    assert "alpha passed in the round, and its re-run here is fail" in ended.err


def test_a_new_key_stops_every_command_until_the_site_is_forgotten(
    cli, world, game, settings, live_server, tmp_path
):
    game.pass_deadline("build")
    (tmp_path / "old.zip").write_bytes(evidence_of(game))
    assert cli(world.alpha, "whoami").code == 0
    settings.SIGNING_KEY = "ab" * 32
    for command in (["whoami"], ["reveal", "quiz"], ["verify", f"{live_server.url}/p/quiz/m/1"]):
        refused = cli(world.alpha, *command, "--json").json
        assert refused["code"] == "site_key_changed"

    _, *way_on = refused["remedy"].split("`")[1].split()
    assert cli(world.alpha, *way_on).code == 0
    assert cli(world.alpha, "whoami").code == 0
    assert cli(world.alpha, "verify", "old.zip", "--json").json["code"] == "site_key_changed"


def test_a_key_known_from_one_site_does_not_vouch_for_another_address(played):
    evidence = (forgery := Forgery(played("usual").evidence)).plain()
    site = forgery.manifest["site"]
    elsewhere = pins.Pin(url="https://other.example", key=site["key"])
    doubts = verify_evidence(evidence, pins=[elsewhere]).not_proved
    assert f"That the key is that of {site['url']}" in "".join(doubts)
    with pytest.raises(Refusal, match="Its key was abab"):
        verify_evidence(evidence, pins=[elsewhere, pins.Pin(url=site["url"], key="ab" * 32)])


@pytest.mark.slow
def test_a_history_that_grows_is_followed_and_one_that_is_rewritten_is_noticed(
    cli, world, game, live_server, monkeypatch
):
    assert pinned.RECORDS_A_PAGE == endpoint.PAGE_SIZE
    monkeypatch.setattr(pinned, "RECORDS_A_PAGE", 3)
    monkeypatch.setattr(endpoint, "PAGE_SIZE", 3)

    def look():
        return cli(world.alpha, "round", "quiz", "--json").json.get("code")

    def heads():
        paths = world.folder.glob("home-of-alpha/sites/*/heads-pod*/*")
        return [json.loads(path.read_bytes())["record"]["index"] for path in paths]

    assert (look(), heads()) == (None, [3])
    grow("pod/quiz", 20)
    assert (look(), heads()) == (None, [17])
    assert (look(), heads()) == (None, [23])

    for chain, added in (("pod/quiz", 0), ("pod/quiz", 4), ("site", 1)):
        roll_back(chain, 1)
        world.jump(seconds=1)
        grow(chain, added)
        assert [look(), look()] == ["history_rewritten"] * 2
        kept = cli(world.alpha, "verify", "--forget", live_server.url, "--json").json["kept_in"]
        assert (len(list(Path(kept).glob("heads-*/*"))), look()) == (2, None)


@pytest.mark.slow
def test_a_seal_that_the_site_drops_is_noticed_and_can_be_sent_again(cli, world, game, tmp_path):
    cli(world.alpha, "start", "quiz")
    commit(work := tmp_path / "quiz-round-1", {"answer.txt": "right\n"})
    assert cli(world.alpha, "enter", cwd=work).code == 0
    game.round.entries.all().delete()
    roll_back("pod/quiz", 2)  # The seal and its signature.

    waited = cli(world.alpha, "wait", "--timeout", "0", "--json", cwd=work)
    assert ("(entry.sealed, " in waited.err, waited.json["code"]) == (True, "timed_out")
    assert cli(world.alpha, "enter", cwd=work).code == 0
    assert list(game.entries) == ["alpha"]


@pytest.mark.slow
@pytest.mark.rule("6.2")
def test_the_result_gives_a_struck_entry_no_place(played, launchpad, tmp_path):
    (tmp_path / "evidence.zip").write_bytes(played("corrected").evidence)
    told = launchpad("verify", "evidence.zip").out
    assert "Result:\n  1. beta: 600\n  struck, with no place: alpha\n" in told
    report = launchpad("verify", "evidence.zip", "--json").json
    assert (report["order"], report["struck"]) == (["alpha", "beta"], ["alpha"])
