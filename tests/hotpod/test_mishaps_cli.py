"""Commands that overlap, are interrupted, lose an answer, or meet a history they cannot send."""

import os
import subprocess

import pytest

from launchpad import limits
from launchpad.cli import enter
from launchpad.client.entrant import Entrant
from launchpad.errors import MachineFault
from launchpad.git import worktree
from launchpad.sealing import timelock
from tests.support.git import IDENTITY, commit, git, make_repo
from tests.support.pods import checks, pod_file

pytestmark = pytest.mark.slow
RIGHT = {"answer.txt": "right\n"}


def during(monkeypatch, owner, name, other):
    """Run `other` at the start of the next call of a function, as an overlapping command would."""
    real = getattr(owner, name)

    def overlapped(*args, **options):
        monkeypatch.setattr(owner, name, real)
        other()
        return real(*args, **options)

    monkeypatch.setattr(owner, name, overlapped)


def test_an_entrant_gets_over_each_mishap(cli, world, game, tmp_path, monkeypatch):
    work = tmp_path / "quiz-round-1"

    def run(*args):
        return cli(world.alpha, *args, "--json", cwd=work if args[0] != "start" else tmp_path)

    def interrupt():
        raise KeyboardInterrupt

    during(monkeypatch, worktree, "files_under_lfs", interrupt)
    assert run("start", "quiz").code == 130
    make_repo(work / f"{worktree.UNFINISHED}killed", RIGHT)
    assert run("start", "quiz").code == 0
    assert {path.name for path in work.iterdir()} == {".git", ".launchpad", "README.md"}
    assert run("start", "quiz").json["code"] == "folder_in_use"

    commit(work, {"video.mp4": os.urandom(20_000)})
    commit(work, RIGHT | {"video.mp4": None})
    for limit in ("FILE_BYTES", "DEPOSIT_BYTES"):
        with monkeypatch.context() as patch:
            patch.setattr(limits, limit, 10_000)
            refused = run("enter")
        assert (refused.json["code"], "video.mp4" in refused.out) == ("too_large", True)
        assert "Running the gate" not in refused.err

    sealed = []
    during(monkeypatch, enter, "run_gate", lambda: sealed.append(run("enter", "--no-deposit").json))
    assert run("enter", "--no-deposit").json["code"] == "already_sealed"
    assert [run("enter", "--no-deposit").json] == sealed

    # Both lock the same opening, and each deposit has other bytes.
    during(monkeypatch, timelock, "encrypt", lambda: sealed.append(run("enter", "--replace").json))
    assert run("enter", "--replace").json == sealed[-1] == run("enter").json
    kept = work / run("enter", "--replace", "--no-deposit").json["saved_in"]

    def lose_the_answer():
        raise MachineFault("site_unreachable", "The answer was lost.")

    game.pass_deadline("build")
    during(monkeypatch, Entrant, "_save_receipt", lose_the_answer)
    assert run("reveal").code == 2
    assert run("reveal").json["receipt"]["record"]["kind"] == "entry.revealed"
    (kept / "entry.revealed.receipt.json").unlink()
    world.run_clock()
    assert run("wait", "--until=revealed").code == 0
    assert (kept / "entry.revealed.receipt.json").exists()


def test_a_sha256_repository_is_told_how_to_make_a_copy_that_works(cli, world, tmp_path):
    git(tmp_path, "init", "--quiet", "--object-format=sha256", "--initial-branch=main", "own")
    commit(own := tmp_path / "own", pod_file() | checks(1))

    for command in (
        ["pod", "launch"],
        ["pod", "check"],
        ["pod", "init", "--round=2"],
        ["gate"],
        ["enter"],
    ):
        problem = cli(world.creator, *command, "--json", cwd=own).json
        assert problem["code"] == "sha256_repository", command

    subprocess.run(problem["remedy"].split("`")[1], shell=True, cwd=own, env=os.environ | IDENTITY)
    git(tmp_path / "copy", "checkout", "main")
    assert cli(world.creator, "pod", "launch", cwd=tmp_path / "copy").code == 0


def test_a_shallow_clone_is_refused_before_anything_is_sent(cli, world, tmp_path):
    commit(make_repo(tmp_path / "full", pod_file()).path, RIGHT)
    git(tmp_path, "clone", "--depth=1", (tmp_path / "full").as_uri(), "shallow")

    assert "is a shallow clone" in cli(world.creator, "pod", "launch", "shallow").err
