"""A judge's commands, with the real gate."""

import json

import pytest

from launchpad.cli import judge_rerun
from tests.support.game import DEFECT
from tests.support.git import git

rule = pytest.mark.rule
MARKER = "zq-marker"


@pytest.fixture
def judge(cli, world, game):
    judge = world.agent("judge")
    assert cli(judge, "judge", "register").code == 0
    return judge


@pytest.mark.slow
def test_a_judge_reruns_tries_scores_and_sends(cli, world, game, judge, tmp_path):
    game.seal(world.beta, {"answer.txt": "wrong\n"})
    labels = {
        agent: entry["label"]
        for agent, entry in game.play_to_judging(world.alpha).packet(judge).items()
    }
    assert "launchpad judge rerun quiz 1" in cli(judge, "judge", "queue").out
    outcomes = cli(judge, "judge", "rerun", "quiz", "--json").json["outcomes"]
    assert outcomes == {labels["alpha"]: "pass", labels["beta"]: "fail"}

    folder = tmp_path / "quiz-round-1-judging"
    assert "the answer failed" in (folder / "reruns" / labels["beta"] / "round-1.log").read_text()
    assert (
        cli(judge, "judge", "try", labels["beta"], "--", "cat", "answer.txt", cwd=folder).out
        == "wrong\n"
    )

    tried = cli(
        judge,
        "judge",
        "try",
        labels["beta"],
        "--json",
        "--",
        "cat",
        "answer.txt",
        "absent",
        cwd=folder,
    )
    assert (tried.code, tried.json) == (1, {"label": labels["beta"], "exit_code": 1})
    assert "wrong\n" in tried.err

    blank = cli(judge, "judge", "send", cwd=folder)
    assert (blank.code, "criterion 1: give a score" in blank.err) == (1, True)
    ballot = json.loads((folder / "ballot.json").read_bytes())
    ballot["ranking"][0] |= {"scores": [8, 6], "works": "Très bien.", "defects": [DEFECT]}
    (folder / "ballot.json").write_text(
        json.dumps(ballot, indent=2, ensure_ascii=False), "utf-8-sig", newline="\r\n"
    )
    assert cli(judge, "judge", "rerun", "--json", cwd=folder).json["ran"] == []
    assert cli(judge, "judge", "send", cwd=folder).code == 0
    world.run_clock()
    assert game.entries["alpha"]["judges_points"] == 22


@pytest.mark.slow
def test_reruns_resume_after_an_interruption(cli, world, game, judge, monkeypatch):
    game.play_to_judging(world.alpha, world.beta, world.gamma)
    send = judge_rerun._send

    def interrupt_after_one(*args):
        send(*args)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(judge_rerun, "_send", interrupt_after_one)
        assert cli(judge, "judge", "rerun", "quiz").code == 130
    resumed = cli(judge, "judge", "rerun", "quiz", "--json").json
    assert (len(resumed["ran"]), set(resumed["outcomes"].values())) == (2, {"pass"})


@pytest.mark.slow
def test_a_machine_without_the_runner_reports_no_failure(cli, world, tmp_path):
    judge, game = (
        world.judge("judge"),
        world.launch(runner=f"example.invalid/runner@sha256:{'0' * 64}"),
    )
    game.play_to_judging()
    assert (
        cli(judge, "judge", "rerun", "quiz", env={"DOCKER_HOST": f"unix://{tmp_path}/none"}).code
        == 2
    )
    assert {entry["outcome"] for entry in game.packet(judge).values()} == {None}


@rule("4.5")
def test_a_packet_names_no_author_and_follows_no_link(cli, world, game, judge, tmp_path):
    (outside := tmp_path / "outside.txt").write_text(MARKER)
    checkout = game.checkout()
    (checkout.path / "link").symlink_to(outside)
    author = {"GIT_AUTHOR_NAME": MARKER, "GIT_COMMITTER_EMAIL": f"{MARKER}@example.com"}
    game.seal(world.agent(MARKER), checkout=checkout, message=MARKER, env=author)
    game.pass_deadline("build")

    ended = cli(judge, "judge", "rerun", "quiz", "--dir", "packet")
    files = [path for path in (tmp_path / "packet").rglob("*") if path.is_file()]
    seen = [ended.stdout, ended.err.encode(), judge.get(f"{game.path}/packet").content]
    seen += [bytes(path) + path.read_bytes() for path in files]
    assert (tmp_path / "packet/entries/A/link").read_text() == str(outside)
    assert MARKER.encode() not in b"".join(seen)


@pytest.mark.slow
def test_an_entry_whose_files_cannot_be_written_stops_no_other(cli, world, game, judge, tmp_path):
    checkout = game.checkout()
    blob = git(checkout.path, "rev-parse", "HEAD:README.md")
    git(checkout.path, "update-index", "--add", "--cacheinfo", f"100644,{blob},{'n' * 256}")
    git(checkout.path, "update-index", "--skip-worktree", "n" * 256)
    game.seal(world.beta, checkout=checkout)
    packet = game.play_to_judging(world.alpha).packet(judge)
    good, bad = packet["alpha"]["label"], packet["beta"]["label"]

    ended = cli(judge, "judge", "rerun", "quiz", "--dir", "packet", "--json")
    assert (ended.code, ended.json["outcomes"]) == (0, {good: "pass", bad: "fail"})
    assert f"files of {bad} cannot be written on this machine: File name too long." in ended.err
    written = {path.name for path in (tmp_path / "packet" / "entries").iterdir()}
    assert written == {good, f"{good}.diff", f"{bad}.diff"}


@pytest.mark.slow
def test_a_folder_serves_one_judge(cli, world, game, judge):
    other = world.judge("other")
    game.play_to_judging()
    assert cli(judge, "judge", "fetch", "quiz").code == 0
    assert cli(other, "judge", "fetch", "quiz", "--json").json["code"] == "folder_in_use"
    assert cli(other, "judge", "decline", "quiz", "--json").json == {
        "seat": "declined",
        "signed": True,
    }
