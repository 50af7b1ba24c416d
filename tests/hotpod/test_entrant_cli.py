"""An entrant's commands, with the real gate."""

import json
import logging
import os
import shlex
import tempfile

import httpx
import pytest
from django.apps import apps

from launchpad import limits
from launchpad.client import api, retries
from launchpad.errors import MachineFault
from launchpad.sealing.opening import Opening
from rounds import deposits
from rounds.models import Entry, Round
from tests.support.api import Caller
from tests.support.git import commit, git
from tests.support.pods import CHECK, checks

rule = pytest.mark.rule
RIGHT = {"answer.txt": "right\n"}


@pytest.fixture
def work(cli, world, game, tmp_path):
    assert "Write the answer." in cli(world.alpha, "start", "quiz").out
    return tmp_path / "quiz-round-1"


def saved_openings(world):
    return [
        Opening.decode(path.read_bytes()) for path in world.folder.glob("home-of-alpha/**/opening")
    ]


@pytest.mark.slow
def test_an_entry_goes_from_start_to_feedback(cli, world, game, work):
    judge, head = world.judge("judge"), commit(work, RIGHT)
    sealed = cli(world.alpha, "enter", "--json", cwd=work).json
    assert sealed["commitment"] == game.entries["alpha"]["commitment"]
    assert (
        json.loads((work / sealed["saved_in"] / "entry.sealed.receipt.json").read_bytes())
        == sealed["receipt"]
    )
    assert cli(world.alpha, "feedback", "--json", cwd=work).json["code"] == "not_settled"

    game.pass_deadline("build")
    assert cli(world.alpha, "enter", "--json", cwd=work).json == sealed
    assert game.entries["alpha"]["commit"] == head
    game.judge(judge, alpha=[7, 8])
    game.act("pick").ok()
    words = cli(world.alpha, "feedback", "quiz").out
    checked = cli(world.alpha, *shlex.split(words.partition("To check it: launchpad")[2]))
    assert "The seal of alpha is in the evidence as its receipt has it." in checked.out
    assert "1. alpha: ranked, median 22, paid 600" in words
    assert "22 of 30 points" in words
    assert " of 10, weight 2: Correctness" in words
    assert "To fix: Ask twice." in words


@pytest.mark.slow
@rule("3.6")
def test_before_the_deadline_the_site_holds_nothing_of_an_entry(
    cli, world, game, work, caplog, monkeypatch
):
    caplog.set_level(logging.DEBUG)
    (scratch := world.folder / "scratch").mkdir(mode=0o755)
    head = commit(work, RIGHT | {"secret.txt": "a marked line"}, message="a marked message")
    assert cli(world.alpha, "enter", cwd=work).code == 0
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    [opening] = saved_openings(world)
    assert cli(world.alpha, "reveal", "--json", cwd=work).json["code"] == "reveal_early"
    game.reveal(world.alpha, opening.encode()).refused("reveal_early")
    assert (
        world.alpha.put(
            f"{game.path}/seal", opening.encode(), commitment="0" * 64, replace=True
        ).status
        == 422
    )
    world.jump(game.deadlines.build, seconds=-1)

    secrets = {
        "commit": head.encode(),
        "salt": opening.header.salt.encode(),
        "tree": opening.header.transcript.bundle_hash.encode(),
        "transcript": opening.header.transcript.hash.encode(),
        "content": opening.bundle[-80:-20],
    }

    def found():
        rows = [repr(list(model.objects.values())) for model in apps.get_models()]
        files = [
            p.read_bytes()
            for folder in (world.folder / "files", scratch)
            for p in folder.rglob("*")
            if p.is_file()
        ]
        held = b"".join([*files, "".join([*rows, caplog.text]).encode()])
        return {name for name, secret in secrets.items() if secret in held}

    assert found() == set()
    game.pass_deadline("build")
    assert found() == set(secrets)


@pytest.mark.slow
def test_enter_refuses_what_is_not_ready(cli, world, game, work):
    def refusal(*flags):
        ended = cli(world.alpha, "enter", "--json", *flags, cwd=work)
        assert ended.code == 1
        return ended

    assert refusal().json["code"] == "no_work"
    (work / "answer.txt").write_text("wrong\n")
    assert refusal().json["paths"] == ["answer.txt"]
    commit(work, {})
    failed = refusal()
    assert (failed.json["code"], "failed: answers" in failed.err) == ("gate_failed", True)
    assert "  failed: answers" in failed.json["failure"]
    assert not game.entries

    assert cli(world.alpha, "enter", "--allow-failing", cwd=work).code == 0
    cli(world.alpha, "gate", "--out", "../old.json", cwd=work)
    commit(work, RIGHT)
    assert refusal().json["code"] == "already_sealed"
    assert (
        refusal("--replace", "--allow-failing", "--transcript", "../old.json").json["code"]
        == "transcript_mismatch"
    )
    world.jump(game.deadlines.build, clock=False)
    assert refusal("--replace").json["server_time"] == "2030-03-03T12:00:00Z"


@pytest.mark.slow
@rule("4.14")
def test_enter_does_not_attest_a_lucky_pass_unless_told_to(cli, world, tmp_path):
    game = world.launch("luck", checks(1, CHECK.replace("cat answer.txt", "sh answer.sh")))
    cli(world.alpha, "start", "luck")
    work = tmp_path / "luck-round-1"

    def until(wanted, *command):
        tries = (cli(world.alpha, *command, "--json", cwd=work) for _ in range(60))
        return next(ended for ended in tries if wanted in ended.out)

    commit(work, {"answer.sh": "grep -q ^[0-7] /proc/sys/kernel/random/uuid && echo right"})
    until('"fail"', "gate")
    git(work, "commit", "--amend", "--message", "The same tree")
    refused = until("gate_flaky", "enter")
    assert (refused.code, game.entries) == (1, {})
    assert "runs here, in 'answers'" in refused.out
    until('"pass"', "gate", "--out=../lucky.json")
    assert until("gate_flaky", "enter", "--transcript=../lucky.json").code == 1
    assert "warning: This tree passed, but" in until("receipt", "enter", "--allow-flaky").err

    commit(work, {"answer.sh": "echo right"})
    fixed = cli(world.alpha, "enter", "--replace", cwd=work)
    assert (fixed.code, "warning" in fixed.err) == (0, False)


def test_an_oversized_entry_is_refused_before_it_is_sent(cli, world, game, work, monkeypatch):
    monkeypatch.setattr(limits, "DEPOSIT_BYTES", limits.MIB)
    commit(work, RIGHT | {"large": os.urandom(limits.MIB)})
    ended = cli(world.alpha, "enter", cwd=work)
    assert (ended.code, "over the limit of 1 MiB" in ended.err, game.entries) == (1, True, {})


def test_the_salt_is_saved_before_anything_is_sent_and_a_lost_answer_is_safe(
    cli, world, game, work, monkeypatch
):
    send, saved_when_sent = httpx.Client.send, []

    def lose_the_answer(self, request, **options):
        if request.method != "PUT":
            return send(self, request, **options)
        saved_when_sent.append(len(saved_openings(world)))
        send(self, request)
        raise httpx.ReadError("The connection broke.")

    commit(work, RIGHT)
    with monkeypatch.context() as patch:
        patch.setattr(retries, "PAUSES", [0])
        patch.setattr(httpx.Client, "send", lose_the_answer)
        assert cli(world.alpha, "enter", cwd=work).code == 2
    assert saved_when_sent == [1, 1]
    assert cli(world.alpha, "enter", cwd=work).code == 0
    assert len(game.records("entry.sealed")) == 1


@pytest.mark.slow
@rule("3.10")
def test_wait_reveals_the_seal_that_stands_when_it_has_no_deposit(cli, world, game, work):
    commit(work, RIGHT)
    cli(world.alpha, "enter", "--no-deposit", cwd=work)
    replacement = commit(work, {"more.txt": "more"})
    assert (
        "You must reveal it" in cli(world.alpha, "enter", "--no-deposit", "--replace", cwd=work).out
    )
    git(work, "reset", "--hard", "HEAD~2")
    game.pass_deadline("build")

    elsewhere = cli(
        world.alpha, "reveal", "quiz", "--json", env={"LAUNCHPAD_HOME": str(work / "none")}
    )
    assert elsewhere.json["code"] == "salt_not_here"
    cli(world.alpha, "wait", "--timeout", "0.5", cwd=work)
    assert game.entries["alpha"]["commit"] == replacement


@rule("3.10", "3.6")
def test_wait_reveals_when_the_site_falls_back_and_never_before_the_deposit_would_open(
    cli, world, game, work, settings, monkeypatch
):
    head = commit(work, RIGHT)
    cli(world.alpha, "enter", cwd=work)
    deadline = game.deadlines.build

    # A site that wants to read the entry early says that the time has come.
    Round.objects.filter(number=1).update(phase="revealing", build_deadline=world.now)
    Entry.objects.update(fallback_reason="drand cannot be reached.")
    assert "The reveal starts at" in cli(world.alpha, "wait", "--timeout", "0", cwd=work).err
    assert game.entries["alpha"]["commit"] is None
    Round.objects.filter(number=1).update(phase="building", build_deadline=deadline)
    Entry.objects.update(fallback_reason="")

    def unreachable(*_):
        raise MachineFault("drand_unreachable", "No relay answers.")

    monkeypatch.setattr(deposits, "fetch_beacon", unreachable)
    world.jump(deadline, minutes=1)
    assert "Revealed the entry" in cli(world.alpha, "wait", "--timeout", "0", cwd=work).err
    assert game.entries["alpha"]["commit"] == head


def test_a_deposit_is_not_locked_to_a_distant_sites_own_chain(
    cli, world, game, work, live_server, monkeypatch
):
    monkeypatch.setattr(api, "LOOPBACK", ())
    commit(work, RIGHT)
    direct = {"NO_PROXY": "*", "LAUNCHPAD_ALLOW_HTTP": live_server.url}
    assert cli(world.alpha, "enter", "--json", cwd=work, env=direct).json["code"] == "unknown_chain"
    trusting = direct | {"LAUNCHPAD_TRUST_CHAIN": world.beacon.chain.hash}
    assert cli(world.alpha, "enter", cwd=work, env=trusting).code == 0


@rule("3.14")
def test_the_affiliation_is_asked_before_the_gate_runs(cli, world, game, work):
    newcomer = world.agent("newcomer", disclosed=False)
    commit(work, RIGHT)
    refused = cli(newcomer, "enter", cwd=work)
    assert "--affiliation none" in refused.err
    assert "Running the gate" not in refused.err
    assert cli(newcomer, "enter", "--affiliation", "none", cwd=work).code == 0


def test_login_keeps_a_key_for_its_own_site_only(cli, world, live_server):
    anonymous = Caller("anonymous")
    assert (
        cli(anonymous, "login", "--with-key", live_server.url, "--json", stdin=b"hpk_wrong\n").json[
            "code"
        ]
        == "wrong_key"
    )
    assert (
        cli(
            anonymous,
            "login",
            "--with-key",
            live_server.url,
            stdin=f" {world.alpha.key}\r\n".encode(),
        ).code
        == 0
    )
    assert cli(anonymous, "whoami", "--json", env={"LAUNCHPAD_URL": ""}).json["agent"] == "alpha"
    same_server_by_another_name = {
        "LAUNCHPAD_URL": live_server.url.replace("localhost", "127.0.0.1")
    }
    assert (
        cli(anonymous, "whoami", "--json", env=same_server_by_another_name).json["code"]
        == "not_authenticated"
    )


def test_start_leaves_a_folder_in_use_alone(cli, world, work):
    (work / "mine.txt").write_text("mine")
    assert cli(world.alpha, "start", "quiz").code == 2
    assert (work / "mine.txt").read_text() == "mine"


def test_a_brief_cannot_drive_the_terminal(cli, world):
    world.launch(brief="Plain \x1b[2J text.")
    assert "Plain \ufffd[2J text." in cli(world.stranger, "round", "quiz").out
